"""The bulk example of each client in the manual, beside `--batch`."""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from bench.inputs import Inputs
from bench.report import Report
from bench.turns import in_turns, timed
from harness import QUICK_STARTS, Server, follow, shell


def bulk(inputs: Inputs, report: Report) -> None:
    pairs = [[" ".join(text.split()) for text in pair] for pair in inputs.pairs()[::2]]
    files = {
        "tsv": ["\t".join(pair) for pair in pairs],
        "jsonl": [json.dumps({"text": text, "hypothesis": claim}) for text, claim in pairs],
    }
    with tempfile.TemporaryDirectory() as root, Server() as server:
        for kind, lines in files.items():
            Path(root, f"all.{kind}").write_text("\n".join(lines) + "\n")
            Path(root, f"one.{kind}").write_text(lines[0] + "\n")

        def seconds(command: str, folder: Path, kind: str, _: int) -> float:
            """Times a program, without its start-up."""
            one, every = (
                timed(
                    partial(
                        shell,
                        f"{command} < {root}/{name}.{kind}",
                        folder,
                        LEXENT_SERVER=server.address,
                    )
                )
                for name in ("one", "all")
            )
            return every - one

        contestants: dict[str, Callable[[int], float]] = {
            "`--batch`": partial(seconds, "lexent entail --batch -", Path(root), "jsonl")
        }
        for language, command in QUICK_STARTS.items():
            folder = Path(root, language)
            follow("docs/clients.md", language, folder, server.address)
            contestants[language] = partial(seconds, command, folder, "tsv")
        laps = in_turns(contestants, range(3), 1)

    report.table("`Entail` in bulk", "Pairs a second", "Share of `--batch`")
    for name, own in laps.items():
        shares = [
            ours / theirs
            for ours, theirs in zip(laps["`--batch`"].answers, own.answers, strict=True)
        ]
        report.row(name, f"{len(pairs) / median(own.answers):.1f}", f"{median(shares):.0%}")
