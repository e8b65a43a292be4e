"""Times several runtimes in turns, so that a noisy machine slows them alike."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")

# A runtime's threads spin for a while after a pass, and would take the next one's cores.
REST = 0.25


@dataclass
class Laps:
    seconds: list[float] = field(default_factory=list)
    answers: list[Any] = field(default_factory=list)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(
    contestants: Mapping[str, Callable[[T], Any]], inputs: Sequence[T], turn: int
) -> dict[str, Laps]:
    """Runs each contestant on the next `turn` inputs, until all have run on every input."""
    laps = {name: Laps() for name in contestants}
    for start in range(0, len(inputs), turn):
        for name, contestant in contestants.items():
            time.sleep(REST)
            for own in inputs[start : start + turn]:
                began = time.perf_counter()
                laps[name].answers.append(contestant(own))
                laps[name].seconds.append(time.perf_counter() - began)
    return laps
