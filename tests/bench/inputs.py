"""The real inputs on which lexent and the other runtimes are timed."""

import gzip
import html
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

Pair = tuple[str, str]

# The text before a target, the target, and the text after it.
Item = tuple[str, str, str]


@dataclass
class Inputs:
    pairs_file: Path
    items_file: Path
    corpus_file: Path
    sample_size: int
    models: list[str] | None

    def pairs(self) -> list[Pair]:
        found = re.findall(r"<t>(.*?)</t>\s*<h>(.*?)</h>", self.pairs_file.read_text(), re.DOTALL)
        return [
            (html.unescape(text).strip(), html.unescape(claim).strip()) for text, claim in found
        ]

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
        opener = gzip.open if self.corpus_file.suffix == ".gz" else open
        with opener(self.corpus_file, "rt") as file:
            for line in file:
                lines.append(line.strip())
                if (words := words - len(line.split())) <= 0:
                    return lines
        raise SystemExit(f"{self.corpus_file} is {words} words too short")

    def sample(self, everything: list[T]) -> list[T]:
        step = max(len(everything) // self.sample_size, 1)
        return everything[::step][: self.sample_size]
