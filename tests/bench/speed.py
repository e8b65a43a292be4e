"""Times requests through gRPC, and the same models' passes in other runtimes."""

import re
import tempfile
import urllib.request
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import fmean, median, quantiles
from typing import Any

from bench.inputs import Inputs, Item, Pair
from bench.peers import MASKED_MODEL, PAIR_MODEL, Peer
from bench.report import Report
from bench.turns import in_turns, timed
from harness import ROOT, Server, shell
from lexent import Client, LexentError, requests
from lexent.v1.lexent_pb2 import SubstituteRequest

MODES = [
    ("transformers", "f32"),
    ("ONNX Runtime", "f32"),
    ("transformers", "bf16"),
    ("transformers", "int8"),
    ("ONNX Runtime", "int8"),
]
EXACT = "transformers f32"
SMALL = "languages.en.preset=en-small"


def entail(inputs: Inputs, report: Report) -> None:
    pairs = inputs.sample(inputs.pairs())
    peers = {" ".join(mode): Peer(PAIR_MODEL, False, *mode) for mode in MODES}
    with Server() as server, Server(SMALL) as small:
        ours = {"lexent": Client(server.address), "lexent, en-small": Client(small.address)}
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
        neural = [ours["lexent"].entail(*pair, method="neural").label - 1 for pair in pairs]

    tops = {name: [shares.argmax() for shares in single[name].answers] for name in peers}
    tops["lexent"] = neural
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
            name, *(_beside(own[name], own["lexent"]) for own in times), _agreement(tops, name)
        )
    report.row("lexent, outside the encoder", outside, "", "")


def substitute(inputs: Inputs, report: Report) -> None:
    items = inputs.sample(inputs.items())
    peers = {" ".join(mode): Peer(MASKED_MODEL, True, *mode) for mode in MODES}
    with Server() as server, Server() as other, Server(SMALL) as small:

        def ask(server: Server, one_pass: bool) -> Callable[[Item], Any]:
            client = Client(server.address)
            return lambda item: client.substitute(*_place(item), one_pass=one_pass)

        contestants: dict[str, Callable[[Item], Any]] = {
            "lexent": ask(server, False),
            "lexent, one pass": ask(other, True),
            "lexent, en-small": ask(small, False),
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
    tops = {name: laps[name].answers for name in peers}
    for name in laps:
        report.row(
            name,
            *(_beside(own[name], own["lexent"]) for own in (medians, tails)),
            _agreement(tops, name),
        )
    report.row("lexent, outside the encoder", outside, "", "")


def check(inputs: Inputs, report: Report) -> None:
    peer, pairs = Peer(PAIR_MODEL, False, "transformers", "f32"), inputs.pairs()

    def case(start: int) -> tuple[list[str], str]:
        source = " ".join(" ".join(text for text, _ in pairs[start : start + 200]).split()[:3000])
        return [claim.rstrip(".") + "." for _, claim in pairs[start : start + 64 : 8]], source

    def every_window(case: tuple[list[str], str]) -> None:
        # Short windows with no overlap are the cheapest way to read it all.
        tokens = peer.tokenizer(case[1], add_special_tokens=False)["input_ids"]
        windows = [
            peer.tokenizer.decode(tokens[at : at + 256]) for at in range(0, len(tokens), 256)
        ]
        peer.classify([(window, claim) for claim in case[0] for window in windows], batch=4)

    with Server() as server:
        client = Client(server.address)
        client.entail(*pairs[0])
        laps = in_turns(
            {"lexent": lambda own: client.check(" ".join(own[0]), [own[1]]), EXACT: every_window},
            [case(0), case(300)],
            1,
        )
    times = {name: 1000 * fmean(own.seconds) for name, own in laps.items()}
    report.panels["Check, 8 claims on 3,000 words: ms"] = times
    report.table("`Check`, eight claims against 3,000 words", "Mean")
    for name, own in times.items():
        report.row(name, _beside(own, times["lexent"]))


def kernel(_: Inputs, report: Report) -> None:
    report.table("Kernel, on one core", "Peak, GOP/s", "At 128 rows", "Share")
    for line in shell("target/release/examples/kernel", ROOT).splitlines():
        name, peak, own = line.split()
        report.row(f"`{name}`", peak, own, f"{int(own) / int(peak):.0%}")


def cost(inputs: Inputs, report: Report) -> None:
    """What each job takes in bulk, on one core and on two."""
    pairs, items = inputs.pairs(), inputs.items()

    def substitutes(count: int, **options: Any) -> list[SubstituteRequest]:
        return [
            requests.substitute(*_place(item), **options) for item in items[:: len(items) // count]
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
    with Server("threads=1", cores=1) as one, Server() as two:
        for name, (call, batch) in jobs.items():
            contestants = {
                str(cores): partial(_drain, getattr(Client(own.address), f"{call}_all"))
                for cores, own in [(1, one), (2, two)]
            }
            in_turns(contestants, [batch[:4]], 1)
            laps = in_turns(contestants, [batch[at::4] for at in range(4)], 1)
            slow, fast = (1000 * sum(own.seconds) / len(batch) for own in laps.values())
            report.row(name, f"{slow:.1f}", f"{fast:.1f}", f"{slow / fast:.2f}×")

    words = " ".join(inputs.lines(500_000)).replace('"', "").split()
    report.table("`augment`, rows of 20 words", "Rows an hour")
    for level, count in [("no-model", 20_000), ("one-pass", 200), ("checked", 100)]:
        with tempfile.TemporaryDirectory() as folder:
            rows = "".join(f'"{" ".join(words[20 * at : 20 * at + 20])}"\n' for at in range(count))
            Path(folder, "rows.csv").write_text(f"text\n{rows}")
            command = f"lexent augment rows.csv --column text --output more.csv --level {level}"
            report.row(
                f"`{level}`",
                f"{round(3600 * count / timed(partial(shell, command, folder)), -2):,.0f}",
            )


def _place(item: Item) -> tuple[str, tuple[int, int]]:
    return "".join(item), (len(item[0]), len(item[0]) + len(item[1]))


def _drain(call: Callable[[Any], Iterable[Any]], batch: Iterable[Any]) -> None:
    for outcome in call(batch):
        if isinstance(outcome, LexentError):
            raise outcome


def _entail_all(client: Client, pairs: list[Pair]) -> None:
    _drain(client.entail_all, (requests.entail(*pair) for pair in pairs))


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


def _beside(milliseconds: float, ours: float) -> str:
    return f"{milliseconds:,.0f} ms" + (
        "" if milliseconds == ours else f" ({milliseconds / ours:.2f}×)"
    )


def _agreement(tops: dict[str, list[Any]], name: str) -> str:
    if name not in tops or name == EXACT:
        return ""
    return f"{fmean(a == b for a, b in zip(tops[name], tops[EXACT], strict=True)):.1%}"
