#!/usr/bin/env python3
"""Turns a pack's `training/answers.jsonl` into labelled answers for `lexent train check`.

    scripts/corrupt_answers.py < packs/en/training/answers.jsonl > answers.jsonl

The answers there are model-labelled. Each has slots, written ⟦true words¦wrong words⟧, and marks a
sentence that makes no claim as ⟪sentence⟫. Each is written twice, so that every slot is true once
and wrong once.
"""

import json
import random
import re
import sys
from collections.abc import Iterator
from typing import Any

MARK = re.compile("⟦(?P<true>[^¦]*)¦(?P<wrong>[^⟧]*)⟧|⟪(?P<no_claim>[^⟫]*)⟫")
LAST_WORD = re.compile(r"\S+\s*$")


def span(text: str, start: int) -> dict[str, int]:
    """The span of `text` from `start` on. If words were only dropped, the word before the gap."""
    if not text[start:].strip() and (word := LAST_WORD.search(text)):
        start = word.start()
    return {"start": len(text) - len(text[start:].lstrip()), "end": len(text.rstrip())}


def fill(marked: str, is_wrong: Iterator[bool]) -> dict[str, Any]:
    answer, position = "", 0
    spans, no_claims = [], []
    for mark in MARK.finditer(marked):
        answer += marked[position : mark.start()]
        start, position = len(answer), mark.end()
        if mark["no_claim"] is not None:
            answer += mark["no_claim"]
            no_claims.append(span(answer, start))
        elif next(is_wrong):
            answer += mark["wrong"]
            spans.append(span(answer, start))
        else:
            answer += mark["true"]
    return {"answer": answer + marked[position:], "spans": spans, "no_claims": no_claims}


def main() -> None:
    for line in sys.stdin:
        item = json.loads(line)
        coin = random.Random(item["answer"])
        choices = [coin.random() < 0.5 for _ in range(item["answer"].count("⟦"))]
        for is_wrong in (choices, [not choice for choice in choices]):
            labelled = fill(item["answer"], iter(is_wrong))
            if labelled["answer"].strip():
                print(json.dumps(item | labelled, ensure_ascii=False))


if __name__ == "__main__":
    main()
