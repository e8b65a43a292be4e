"""Times work in bulk."""

import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from bench.inputs import Inputs, place
from bench.report import Report
from bench.turns import in_turns
from harness import shell
from lexent import Client, LexentError, requests
from lexent.v1.lexent_pb2 import SubstituteRequest


def cost(inputs: Inputs, report: Report) -> None:
    """What each job takes in bulk, on one core and on two."""
    pairs, items = inputs.pairs(), inputs.items()

    def substitutes(count: int, **options: Any) -> list[SubstituteRequest]:
        return [
            requests.substitute(*place(item), **options) for item in items[:: len(items) // count]
        ]

    jobs: dict[str, tuple[str, list[Any]]] = {
        "`Entail`": ("entail", [requests.entail(*pair) for pair in pairs[::2]]),
        "`Substitute`": ("substitute", substitutes(240)),
        "`Substitute`, one pass": ("substitute", substitutes(400, one_pass=True)),
        "`Expand`, two words": (
            "expand",
            [
                requests.expand(" ".join([*before.split()[-1:], word]))
                for before, word, _ in items[::4]
            ],
        ),
    }
    report.table("In bulk", "One core, ms", "Two cores, ms", "Gain")
    program = inputs.programs()[0]
    with program.serve("threads=1", cores=1) as one, program.serve() as two:
        for name, (call, batch) in jobs.items():
            contestants = {
                str(cores): partial(drain, getattr(Client(own.address), f"{call}_all"))
                for cores, own in [(1, one), (2, two)]
            }
            in_turns(contestants, [batch[:4]], 1)
            laps = in_turns(contestants, [batch[at::4] for at in range(4)], 1)
            slow, fast = (1000 * sum(own.seconds) / len(batch) for own in laps.values())
            report.row(name, f"{slow:.1f}", f"{fast:.1f}", f"{slow / fast:.2f}×")


def augment(inputs: Inputs, report: Report) -> None:
    """Times the whole command, with its start."""
    words = " ".join(inputs.lines(500_000)).replace('"', "").split()
    programs, half = inputs.programs(), inputs.sample_size // 2
    report.table("`augment`: rows of 20 words an hour", *(program.name for program in programs))

    def run(command: str, rows: range) -> None:
        with tempfile.TemporaryDirectory() as folder:
            lines = "".join(f'"{" ".join(words[20 * at : 20 * at + 20])}"\n' for at in rows)
            Path(folder, "rows.csv").write_text(f"text\n{lines}")
            shell(f"{command} rows.csv --column text --output more.csv", folder)

    levels = (
        {"checked": half}
        if inputs.quick
        else {"no-model": 10_000, "one-pass": half, "checked": half}
    )
    for level, count in levels.items():
        contestants = {
            own.name: partial(run, f"{own.command('augment')} --level {level}") for own in programs
        }
        laps = in_turns(contestants, [range(count), range(count, 2 * count)], 1)
        seconds = {name: sum(own.seconds) for name, own in laps.items()}
        rates = (f"{round(3600 * 2 * count / own, -2):,.0f}" for own in seconds.values())
        report.row(f"`{level}`", *rates)
        for name in list(seconds)[1:]:
            report.ratio(f"`augment`, `{level}`", name, seconds[name] / seconds["lexent"])


def drain(call: Callable[[Any], Iterable[Any]], batch: Iterable[Any]) -> None:
    for outcome in call(batch):
        if isinstance(outcome, LexentError):
            raise outcome
