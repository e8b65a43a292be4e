"""Times `Check`, beside a pair model that reads each sentence with all of its sources."""

import math
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from statistics import fmean

from bench.inputs import Answer, Inputs
from bench.peers import PAIR_MODEL, Peer, modes
from bench.report import Report, beside
from bench.turns import in_turns, timed
from lexent import Client

# The tokens of a source in one pass. They leave room for a sentence in the model's window.
WINDOW = 448


def answers(inputs: Inputs, report: Report) -> None:
    """An answer takes the peer some seconds, so there are a tenth as many as of other inputs."""
    cases = inputs.sample(inputs.answers(), max(inputs.sample_size // 10, 1))
    title = "`Check` of a RAGTruth answer"
    times = _compare(inputs, report, title, cases)
    report.panels["Check, a RAGTruth answer: ms"] = times
    for name in list(times)[1:]:
        report.ratio(title, name, times[name] / times["lexent"])


def long_source(inputs: Inputs, report: Report) -> None:
    pairs = inputs.pairs()

    def case(start: int) -> Answer:
        source = " ".join(" ".join(text for text, _ in pairs[start : start + 200]).split()[:3000])
        claims = (claim.rstrip(".") + "." for _, claim in pairs[start : start + 64 : 8])
        return Answer("", " ".join(claims), [source])

    _compare(inputs, report, "`Check`, eight claims against 3,000 words", [case(0), case(300)])


def _compare(inputs: Inputs, report: Report, title: str, cases: list[Answer]) -> dict[str, float]:
    """Gives each system's mean milliseconds. lexent comes first."""
    contestants: dict[str, Callable[[Answer], object]] = {}
    with ExitStack() as servers:
        for program in inputs.programs():
            client = Client(servers.enter_context(program.serve()).address)
            client.check("A dog sleeps.", ["A poodle sleeps."])
            contestants[program.name] = partial(_check, client)
        name, peer = _fastest_peer(inputs)
        laps = in_turns({**contestants, name: partial(_read_all, peer)}, cases, 2)
    times = {name: 1000 * fmean(own.seconds) for name, own in laps.items()}
    report.table(title, "Mean")
    for name, own in times.items():
        report.row(name, beside(own, times["lexent"]))
    return times


def _check(client: Client, case: Answer) -> None:
    client.check(case.text, case.sources, question=case.question)


def _fastest_peer(inputs: Inputs) -> tuple[str, Peer]:
    """The runtimes' own int8 is left out, since `entail` shows that it changes most labels."""
    text = " ".join(" ".join(text for text, _ in inputs.pairs()[:20]).split()[:300])
    trial = [(text, "A dog sleeps.")]
    peers = {
        " ".join(mode): Peer(PAIR_MODEL, False, *mode)
        for mode in modes(inputs)
        if mode[1] != "int8"
    }
    return min(
        peers.items(), key=lambda own: min(timed(partial(own[1].classify, trial)) for _ in range(3))
    )


def _read_all(peer: Peer, case: Answer) -> None:
    """Windows with no overlap are the cheapest way to read it all."""
    tokens = peer.tokenizer("\n".join(case.sources), add_special_tokens=False)["input_ids"]
    # Windows of one length leave no short rest, and less attention than full ones.
    size = math.ceil(len(tokens) / math.ceil(len(tokens) / WINDOW))
    windows = [peer.tokenizer.decode(tokens[at : at + size]) for at in range(0, len(tokens), size)]
    sentences = [own for own in re.split(r"(?<=[.!?])\s+|\n", case.text) if len(own.split()) > 1]
    peer.classify([(window, sentence) for sentence in sentences for window in windows])
