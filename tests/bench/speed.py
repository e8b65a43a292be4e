"""Times requests through gRPC, and the same models' passes in other runtimes."""

import re
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from statistics import fmean, median, quantiles
from typing import Any

from bench.bulk import drain
from bench.inputs import Inputs, Item, Pair, place
from bench.peers import MASKED_MODEL, PAIR_MODEL, Peer, modes
from bench.report import Report, beside
from bench.turns import in_turns, timed
from harness import ROOT, Server, shell
from lexent import Client, requests

# A peer may be the yardstick if it gives the top answer of f32 for this share of the inputs.
FAITHFUL = 0.98


def entail(inputs: Inputs, report: Report) -> None:
    pairs = inputs.sample(inputs.pairs())
    peers = {" ".join(mode): Peer(PAIR_MODEL, False, *mode) for mode in modes(inputs)}
    with ExitStack() as stack:
        servers = _serve(inputs, stack, "pair_model")
        server, ours = (
            servers["lexent"],
            {name: Client(own.address) for name, own in servers.items()},
        )
        singly: dict[str, Callable[[Pair], Any]] = {
            **{
                name: partial(lambda own, pair: own.entail(*pair), own)
                for name, own in ours.items()
            },
            **{
                name: partial(lambda own, pair: own.classify([pair])[0], own)
                for name, own in peers.items()
            },
        }
        in_turns(singly, inputs.pairs()[1:4], 3)
        before = _seconds(server, "pair_model")
        single = in_turns(singly, pairs, 20)
        outside = _outside(before, _seconds(server, "pair_model"))

        together: dict[str, Callable[[list[Pair]], Any]] = {
            **{name: partial(_entail_all, own) for name, own in ours.items()},
            **{
                name: partial(own.classify, batch=_best_batch(own, pairs))
                for name, own in peers.items()
            },
        }
        bulk = in_turns(together, [pairs[::2], pairs[1::2]], 1)
        tops = {name: [shares.argmax() for shares in single[name].answers] for name in peers}
        tops["lexent"] = [ours["lexent"].entail(*pair, method="neural").label - 1 for pair in pairs]

    agreements = _agreements(tops)
    times = [
        {name: 1000 * sum(own.seconds) / len(pairs) for name, own in laps.items()}
        for laps in (single, bulk)
    ]
    report.panels |= {
        "Entail, one pair at a time: ms": times[0],
        "Entail in bulk: ms a pair": times[1],
    }
    report.table("`Entail`", "One at a time, mean", "In bulk", "Same label as f32")
    for name in single:
        report.row(
            name, *(beside(own[name], own["lexent"]) for own in times), _share(agreements, name)
        )
    report.row("lexent, outside the encoder", outside, "", "")
    for job, own in zip(["One `Entail`", "`Entail` in bulk"], times, strict=True):
        _compare_with_yardstick(report, job, own, agreements)


def substitute(inputs: Inputs, report: Report) -> None:
    items = inputs.sample(inputs.items())
    peers = {" ".join(mode): Peer(MASKED_MODEL, True, *mode) for mode in modes(inputs)}
    with ExitStack() as stack:
        servers = _serve(inputs, stack, "masked_model")
        server, other = servers["lexent"], stack.enter_context(inputs.programs()[0].serve())

        def ask(server: Server, one_pass: bool) -> Callable[[Item], Any]:
            client = Client(server.address)
            return lambda item: client.substitute(*place(item), one_pass=one_pass)

        contestants: dict[str, Callable[[Item], Any]] = {
            **{name: ask(own, False) for name, own in servers.items()},
            "lexent, one pass": ask(other, True),
            **{
                name: partial(lambda own, item: own.fill(item).argmax(), own)
                for name, own in peers.items()
            },
        }
        in_turns(contestants, inputs.items()[1:4], 3)
        before = _seconds(server, "masked_model")
        laps = in_turns(contestants, items, 20)
        outside = _outside(before, _seconds(server, "masked_model"))

    medians = {name: 1000 * median(own.seconds) for name, own in laps.items()}
    tails = {name: 1000 * quantiles(own.seconds, n=20)[-1] for name, own in laps.items()}
    report.panels["Substitute, beside one bare fill-mask pass: median ms"] = medians
    report.table("`Substitute`, or one fill-mask pass", "Median", "p95", "Same top token as f32")
    agreements = _agreements({name: laps[name].answers for name in peers})
    for name in laps:
        report.row(
            name,
            *(beside(own[name], own["lexent"]) for own in (medians, tails)),
            _share(agreements, name),
        )
    report.row("lexent, outside the encoder", outside, "", "")
    _compare_with_yardstick(report, "`Substitute`, beside one bare pass", medians, agreements)


def kernel(_: Inputs, report: Report) -> None:
    report.table("Kernel, on one core", "Peak, GOP/s", "At 128 rows", "Share")
    for line in shell("target/release/examples/kernel", ROOT).splitlines():
        name, precision, peak, own = line.split()
        report.row(f"`{name}`, {precision}", peak, own, f"{int(own) / int(peak):.0%}")


def _serve(inputs: Inputs, stack: ExitStack, model: str) -> dict[str, Server]:
    """Starts lexent in its default form, and in those that trade speed against answers."""
    forms = {
        "lexent": [],
        "lexent, exact": [f"languages.en.resources.{model}.settings.exact=true"],
        "lexent, en-small": ["languages.en.preset=en-small"],
    }
    program = inputs.programs()[0]
    return {
        name: stack.enter_context(program.serve(*forms[name]))
        for name in (["lexent"] if inputs.quick else forms)
    }


def _entail_all(client: Client, pairs: list[Pair]) -> None:
    drain(client.entail_all, (requests.entail(*pair) for pair in pairs))


def _best_batch(peer: Peer, pairs: list[Pair]) -> int:
    middle = sorted(pairs, key=lambda pair: len("".join(pair)))[len(pairs) // 2 - 16 :][:32]
    return min([4, 8, 16], key=lambda batch: timed(lambda: peer.classify(middle, batch)))


def _seconds(server: Server, model: str) -> tuple[float, float]:
    """The seconds that the server has spent so far on all calls, and in one model."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    page = opener.open(f"http://{server.address}/metrics").read().decode()
    series = ["call_seconds_sum", f'resource_seconds_total.*"{model}"']
    calls, busy = (sum(map(float, re.findall(rf"{own}.* (\S+)\n", page))) for own in series)
    return calls, busy


def _outside(before: tuple[float, float], after: tuple[float, float]) -> str:
    return f"{1 - (after[1] - before[1]) / (after[0] - before[0]):.1%}"


def _agreements(tops: dict[str, list[Any]]) -> dict[str, float]:
    """How often each system has the top answer of the first, which is in f32."""
    expected = next(iter(tops.values()))
    return {
        name: fmean(a == b for a, b in zip(own, expected, strict=True))
        for name, own in tops.items()
    }


def _compare_with_yardstick(
    report: Report, job: str, times: dict[str, float], agreements: dict[str, float]
) -> None:
    peers = [name for name, own in agreements.items() if own >= FAITHFUL and "lexent" not in name]
    fastest = min(peers, key=times.__getitem__)
    report.ratio(job, fastest, times[fastest] / times["lexent"])


def _share(agreements: dict[str, float], name: str) -> str:
    return f"{agreements[name]:.1%}" if name in agreements else ""
