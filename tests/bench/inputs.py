"""The real inputs on which lexent and the other runtimes are timed, and the options of a run."""

import gzip
import html
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO, TypeVar

from bench.programs import RELEASED, Program, of_models
from harness import ROOT

T = TypeVar("T")

Pair = tuple[str, str]

# The text before a target, the target, and the text after it.
Item = tuple[str, str, str]


@dataclass
class Answer:
    question: str
    text: str
    sources: list[str]


@dataclass
class Inputs:
    pairs_file: Path
    items_file: Path
    corpus_file: Path
    italian_file: Path
    answers_file: Path
    sample_size: int
    released: Path | None
    quick: bool
    avx2: bool
    models: list[str] | None

    def programs(self) -> list[Program]:
        """Today's program, and then the released one, if that was given."""
        kernel = of_models("settings.kernel=avx2", "en", "it") if self.avx2 else []
        programs = [Program("lexent", "lexent", kernel)]
        if self.released:
            home = f"home={ROOT / 'target/bench/released'}"
            programs.append(Program(RELEASED, str(self.released.resolve()), [home, *kernel]))
        return programs

    def pairs(self, language: str = "en") -> list[Pair]:
        xml = {"en": self.pairs_file, "it": self.italian_file}[language].read_text()
        found = re.findall(r"<t>(.*?)</t>\s*<h>(.*?)</h>", xml, re.DOTALL)
        return [
            (html.unescape(text).strip(), html.unescape(claim).strip()) for text, claim in found
        ]

    def answers(self) -> list[Answer]:
        with _open(self.answers_file) as file:
            rows = map(json.loads, file)
            return [Answer(row["question"], row["answer"], row["sources"]) for row in rows]

    def items(self) -> list[Item]:
        # The file is not well-formed XML.
        text = self.items_file.read_text(errors="replace")
        found = re.findall(r"<context>(.*?)<head>(.*?)</head>(.*?)</context>", text, re.DOTALL)
        return [
            (html.unescape(before), word, html.unescape(after)) for before, word, after in found
        ]

    def lines(self, words: int) -> list[str]:
        """The first lines of the corpus, with at least this many words in all."""
        lines: list[str] = []
        with _open(self.corpus_file) as file:
            for line in file:
                lines.append(line.strip())
                if (words := words - len(line.split())) <= 0:
                    return lines
        raise SystemExit(f"{self.corpus_file} is {words} words too short")

    def sample(self, everything: list[T], size: int = 0) -> list[T]:
        size = size or self.sample_size
        return everything[:: max(len(everything) // size, 1)][:size]


def place(item: Item) -> tuple[str, tuple[int, int]]:
    """An item's text, and the span of its target."""
    return "".join(item), (len(item[0]), len(item[0]) + len(item[1]))


def longest_word(text: str) -> tuple[int, int]:
    """The span of the longest word in lower case, which is a fair target in any language."""
    words = re.finditer(r"\w+", text)
    return max(words, key=lambda word: (word[0].islower(), len(word[0]))).span()


def _open(path: Path) -> TextIO:
    return gzip.open(path, "rt") if path.suffix == ".gz" else path.open()
