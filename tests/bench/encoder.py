"""Compares the encoder with transformers in f32: the same answers, and the time of one pass.

Needs `torch` and `transformers`. The two take turns on each input, so that a noisy machine slows
both alike. The exit status is non-zero if their answers differ.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import torch
import transformers
from huggingface_hub import snapshot_download

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_MODELS = [
    "masked=FacebookAI/roberta-base",
    "pair=MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
]
LABELS = ["entailment", "neutral", "contradiction"]
LENGTHS = [32, 64, 128]

# The texts on either side of a gap, or a text and a hypothesis.
Input = tuple[str, str]


@dataclass
class Pass:
    probabilities: dict[int, float]
    seconds: float

    def top(self) -> int:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    def distance(self, other: "Pass") -> float:
        ours, theirs = self.probabilities, other.probabilities
        return max(abs(ours.get(i, 0.0) - theirs.get(i, 0.0)) for i in ours | theirs)


class Lexent:
    def __init__(self, folder: str, head: str, kernel: str, threads: int) -> None:
        probe = ROOT / "target/release/examples/probe"
        self.process = subprocess.Popen(
            [str(probe), folder, head, kernel, str(threads)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, texts: Input) -> Pass:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(texts), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        return Pass(dict(reply["probabilities"]), reply["seconds"])

    def close(self) -> None:
        self.process.communicate()


class Transformers:
    def __init__(self, folder: str, head: str) -> None:
        self.masked = head == "masked"
        loader = (
            transformers.AutoModelForMaskedLM
            if self.masked
            else transformers.AutoModelForSequenceClassification
        )
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.model = loader.from_pretrained(folder, dtype=torch.float32).eval()

    def encode(self, texts: Input) -> transformers.BatchEncoding:
        if self.masked:
            return self.tokenizer(self.tokenizer.mask_token.join(texts), return_tensors="pt")
        return self.tokenizer(*texts, return_tensors="pt")

    def run(self, texts: Input) -> Pass:
        inputs = self.encode(texts)
        start = time.perf_counter()
        with torch.inference_mode():
            logits = self.model(**inputs).logits[0]
        seconds = time.perf_counter() - start
        if self.masked:
            gap = inputs["input_ids"][0].tolist().index(self.tokenizer.mask_token_id)
            return Pass(dict(enumerate(logits[gap].softmax(-1).tolist())), seconds)
        names = self.model.config.id2label
        shares = enumerate(logits.softmax(-1).tolist())
        return Pass({LABELS.index(names[i].lower()): share for i, share in shares}, seconds)


def with_gap(text: str, rng: random.Random) -> Input:
    word = rng.choice(list(re.finditer(r"(?<!\S)\w+", text)))
    return text[: word.start()], text[word.end() :]


def of_length(peer: Transformers, pairs: list[Input], tokens: int) -> Iterator[Input]:
    """Yields real text, cut so that the model gets exactly this many tokens."""
    for start, (_, hypothesis) in enumerate(pairs):
        words = " ".join(text for text, _ in pairs[start : start + 12]).split()
        for end in range(4, min(tokens, len(words))):
            if peer.masked:
                texts = (" ".join(words[:2]) + " ", " " + " ".join(words[3:end]))
            else:
                texts = (" ".join(words[:end]), hypothesis)
            if peer.encode(texts)["input_ids"].shape[1] == tokens:
                yield texts
                break


def compare(name: str, head: str, pairs: list[Input], options: argparse.Namespace) -> bool:
    patterns = ["*.json", "*.txt", "model.safetensors"]
    folder = name if Path(name).is_dir() else snapshot_download(name, allow_patterns=patterns)
    peer = Transformers(folder, head)
    rng = random.Random(0)
    sample = rng.sample(pairs, options.inputs)
    inputs = [with_gap(text, rng) for text, _ in sample] if peer.masked else sample
    expected = [peer.run(texts) for texts in inputs]

    agrees = True
    for kernel in options.kernels:
        ours = Lexent(folder, head, kernel, options.threads)
        actual = [ours.run(texts) for texts in inputs]
        same = statistics.mean(a.top() == e.top() for a, e in zip(actual, expected))
        distance = max(a.distance(e) for a, e in zip(actual, expected))
        agrees &= same >= 0.99 and distance <= 0.01
        cells = [name, kernel, f"{same:.1%}", f"{distance:.4f}"]
        for tokens in LENGTHS:
            times = []
            for _, texts in zip(range(options.turns), of_length(peer, pairs, tokens)):
                theirs = peer.run(texts).seconds
                # OpenMP's threads spin for a while after a pass, and would take our cores.
                time.sleep(0.25)
                times.append((ours.run(texts).seconds, theirs))
            mine, theirs = (statistics.median(column) * 1000 for column in zip(*times))
            cells.append(f"{mine:.0f} / {theirs:.0f} ({theirs / mine:.1f}x)")
        print("|", " | ".join(cells), "|", flush=True)
        ours.close()
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="an RTE XML file, for real sentences")
    parser.add_argument("--models", nargs="+", default=DEFAULT_MODELS, metavar="HEAD=NAME")
    parser.add_argument("--kernels", nargs="+", default=["auto"])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--inputs", type=int, default=200, help="inputs whose answers are compared")
    parser.add_argument("--turns", type=int, default=15, help="timed passes at each length")
    options = parser.parse_args()

    build = ["cargo", "build", "--release", "--example", "probe"]
    subprocess.run(build, cwd=ROOT, check=True)
    torch.set_num_threads(options.threads)
    elements = ElementTree.parse(options.pairs).iter("pair")
    pairs = [(e.findtext("t", "").strip(), e.findtext("h", "").strip()) for e in elements]

    lengths = " | ".join(f"{tokens} tokens, ms: ours / peer" for tokens in LENGTHS)
    print(f"| Model | Kernel | Same top answer | Largest difference | {lengths} |")
    print("|---" * (4 + len(LENGTHS)) + "|")
    models = [model.split("=", 1) for model in options.models]
    agreements = [compare(name, head, pairs, options) for head, name in models]
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main())
