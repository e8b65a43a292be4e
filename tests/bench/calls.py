"""Times every call through gRPC, HTTP and the command line, in two languages and two sizes."""

import http.client
import shlex
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from statistics import median
from typing import Any

from google.protobuf.json_format import MessageToJson

from bench.inputs import Inputs, Pair, longest_word
from bench.programs import Program
from bench.report import Report
from bench.turns import timed
from harness import ROOT, shell
from lexent import Client, requests

# Each figure is the median of so many inputs.
ROUNDS = 3

# How many times larger the large input is.
GROWTH = 10

# Two words of each language that its wordnet connects. The second also stands in for any word.
NOUNS = {"en": ("poodle", "animal"), "it": ("cane", "animale")}

# For each call: its command, and its arguments for a text, some claims about it, and two nouns.
CALLS: dict[str, tuple[str, Callable[[str, str, Pair], tuple[Any, ...]]]] = {
    "substitute": ("substitute", lambda text, _, __: (text, longest_word(text))),
    "suggest": ("suggest", lambda text, _, __: (text,)),
    "expand": ("expand", lambda _, claims, __: (claims,)),
    "paraphrase": ("paraphrase", lambda text, _, __: (text,)),
    "entail": ("entail", lambda text, claims, _: (text, claims.split("\n")[0])),
    "entail_word": ("entail-word", lambda text, _, nouns: (text, longest_word(text), nouns[1])),
    "check": ("check", lambda text, claims, _: (claims, [text])),
    "find_path": ("path", lambda _, __, nouns: nouns),
    "list_languages": ("languages", lambda *_: ()),
}

# The calls that read no text, and so have one size and no `--batch`.
FIXED = ["find_path", "list_languages"]


def every_call(inputs: Inputs, report: Report) -> None:
    report.table(
        f"Call, in ms for one text and for {GROWTH}",
        "Language",
        "gRPC",
        "HTTP",
        "The command, with its start",
    )
    program = inputs.programs()[0]
    with program.serve() as server, closing(http.client.HTTPConnection(server.address)) as web:
        client = Client(server.address)
        interfaces: list[Callable[..., object]] = [
            lambda name, arguments, options: getattr(client, name)(*arguments, **options),
            partial(_over_http, web),
            partial(_as_command, program),
        ]
        for name in CALLS:
            for language in ["en"] if name == "list_languages" else NOUNS:
                options = {} if name == "list_languages" else {"language": language}
                # No text comes twice, since the server caches some answers.
                take = partial(_arguments, name, language, iter(inputs.pairs(language)))
                interfaces[0](name, take(1), options)
                sizes = [1] if name in FIXED else [1, GROWTH]
                cells = [
                    " / ".join(_time(partial(ask, name), take, size, options) for size in sizes)
                    for ask in interfaces
                ]
                report.row(f"`{name.title().replace('_', '')}`", language, *cells)


def _time(
    ask: Callable[..., object], take: Callable[[int], Any], size: int, options: dict[str, str]
) -> str:
    seconds = median(timed(partial(ask, take(size), options)) for _ in range(ROUNDS))
    return f"{1000 * seconds:,.1f}"


def _arguments(name: str, language: str, pairs: Iterator[Pair], count: int) -> tuple[Any, ...]:
    texts, claims = zip(*(next(pairs) for _ in range(count)), strict=True)
    return CALLS[name][1](" ".join(texts), "\n".join(claims), NOUNS[language])


def _json(name: str, arguments: tuple[Any, ...], options: dict[str, str]) -> str:
    return MessageToJson(getattr(requests, name)(*arguments, **options), indent=None)


def _over_http(
    web: http.client.HTTPConnection, name: str, arguments: tuple[Any, ...], options: dict[str, str]
) -> None:
    route = f"/v1/{CALLS[name][0]}"
    if name == "list_languages":
        web.request("GET", route)
    else:
        body = _json(name, arguments, options).encode()
        web.request("POST", route, body, {"content-type": "application/json"})
    response = web.getresponse()
    answer = response.read()
    assert response.status == http.HTTPStatus.OK, answer


def _as_command(
    program: Program, name: str, arguments: tuple[Any, ...], options: dict[str, str]
) -> None:
    command = program.command(CALLS[name][0])
    if name in FIXED:
        flags = [f"--lang={language}" for language in options.values()]
        shell(f"{command} {shlex.join([*arguments, *flags])}", ROOT)
    else:
        shell(f"{command} --batch - <<< {shlex.quote(_json(name, arguments, options))}", ROOT)
