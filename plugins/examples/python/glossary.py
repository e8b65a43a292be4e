"""A lexicon from a JSON file of {"word": ["synonym", ...]}, as a process of its own.

pip install -r plugins/examples/python/requirements.txt
lexent plugin check --source words.json -- python plugins/examples/python/glossary.py
"""

import json
import struct
import sys
from pathlib import Path
from types import ModuleType

import grpc
from google.protobuf.message import DecodeError

# The messages are compiled from their .proto files at start. The client's package has the same
# name as theirs, and would hide it.
PROTO = Path(__file__).resolve().parents[3] / "proto"
sys.path.append(str(PROTO))
sys.modules["lexent"] = ModuleType("lexent")
sys.modules["lexent"].__path__ = [str(PROTO / "lexent")]
plugin = grpc.protos("lexent/plugin/v1/plugin.proto")
lexicon = grpc.protos("lexent/plugin/v1/lexicon.proto")

HEADER = struct.Struct("<IB")
OPEN = 1
OK, INVALID, UNSUPPORTED = 0, 1, 3

synonyms: dict[str, list[str]] = {}


def open_resource(message: bytes) -> tuple[int, bytes]:
    for path in plugin.OpenRequest.FromString(message).paths:
        try:
            synonyms.update(json.loads(Path(path).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            return INVALID, f"{path}: {error}; give a JSON object of lists".encode()
    return OK, b""


def call(message: bytes) -> tuple[int, bytes]:
    request = plugin.Request.FromString(message)
    match request.WhichOneof("kind"):
        case "describe" if request.describe.settings:
            return INVALID, b"this plugin takes no settings; remove them"
        case "describe":
            reply = plugin.DescribeResponse(capabilities=[plugin.CAPABILITY_LEXICON])
        case "look_up":
            usages = ([lexicon.Usage()] * (lemma in synonyms) for lemma in request.look_up.lemmas)
            reply = lexicon.LookUpResponse(entries=[{"usages": own} for own in usages])
        case "relate":
            words = synonyms.get(request.relate.lemma, [])
            links = [{"lemma": word, "relation": lexicon.RELATION_SYNONYM} for word in words]
            reply = lexicon.RelateResponse(neighbors=links)
        case _:
            return UNSUPPORTED, b"this plugin is only a lexicon"
    return OK, reply.SerializeToString()


def main() -> None:
    while header := sys.stdin.buffer.read(HEADER.size):
        length, operation = HEADER.unpack(header)
        message = sys.stdin.buffer.read(length)
        try:
            status, reply = open_resource(message) if operation == OPEN else call(message)
        except DecodeError:
            status, reply = INVALID, b"the request is malformed"
        sys.stdout.buffer.write(HEADER.pack(len(reply), status) + reply)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
