"""Start-up, memory, and how both grow with the input."""

import json
import random
import re
import shlex
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from bench.inputs import Inputs
from bench.peers import PAIR_MODEL
from bench.programs import RELEASED, of_models
from bench.report import Report
from bench.turns import in_turns
from harness import ROOT, Server, shell
from lexent import Client, requests

PIPELINE = f"""
import transformers
transformers.pipeline("text-classification", "{PAIR_MODEL}", dtype="float32")(
    {{"text": "A poodle sleeps.", "text_pair": "A dog sleeps."}})
"""


def start(_: Inputs, report: Report) -> None:
    def serve(_: int) -> None:
        with Server() as server:
            Client(server.address).entail("A poodle sleeps.", "A dog sleeps.")
            server.process.kill()

    def run(command: str) -> Callable[[int], str]:
        return lambda _: shell(command, ROOT, HF_HUB_OFFLINE="1")

    contestants: dict[str, Callable[[int], object]] = {
        "`lexent serve`, and a call": serve,
        "`lexent entail`": run("lexent entail 'A poodle sleeps.' 'A dog sleeps.'"),
        "`lexent substitute`": run("lexent substitute 'A [big] room.'"),
        "transformers, offline": run(shlex.join([sys.executable, "-c", PIPELINE])),
    }
    report.table("From the start to the first answer", "Median of five")
    for name, laps in in_turns(contestants, range(5), 1).items():
        report.row(name, f"{median(laps.seconds):.2f} s")


def memory(inputs: Inputs, report: Report) -> None:
    """Measures resident memory, mapped files included. Both languages get the English inputs."""
    report.table("A server, after 200 calls of each kind in bulk", "Resident")
    ours, *released = inputs.programs()
    setups: dict[str, tuple[Callable[[], Server], list[str]]] = {"English": (ours.serve, ["en"])}
    setups |= {f"English, {RELEASED}": (own.serve, ["en"]) for own in released}
    if not inputs.quick:
        setups |= {
            "English and Italian": (ours.serve, ["en", "it"]),
            "English with no models": (
                partial(ours.serve, *of_models("disabled=true", "en")),
                ["en"],
            ),
        }
    megabytes = {}
    for name, (serve, languages) in setups.items():
        with serve() as server:
            client = Client(server.address)
            for language in languages:
                items = (
                    requests.substitute("".join(item), item[1], language=language)
                    for item in inputs.items()[::8][:200]
                )
                list(client.substitute_all(items))
                list(
                    client.entail_all(
                        requests.entail(*pair, language=language) for pair in inputs.pairs()[:200]
                    )
                )
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            megabytes[name] = int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6
            report.row(name, f"{megabytes[name]:,.0f} MB")
    if released:
        ratio = megabytes[f"English, {RELEASED}"] / megabytes["English"]
        report.ratio("Resident memory in English", RELEASED, ratio)


def growth(inputs: Inputs, report: Report) -> None:
    def text(words: int) -> str:
        return json.dumps({"text": " ".join(inputs.lines(words)), "hypothesis": "A dog sleeps."})

    def batch(lines: int) -> str:
        items = random.Random(0).choices(inputs.items(), k=lines)
        return "\n".join(
            json.dumps(
                {
                    "text": "".join(item),
                    "target": {"start": len(item[0]), "end": len(item[0] + item[1])},
                }
            )
            for item in items
        )

    def lexicon(lines: int) -> str:
        rng = random.Random(0)
        words = ["".join(rng.choices("abcdefghijklmnop", k=8)) for _ in range(lines)]
        return "\n".join(",".join([word, *rng.choices(words, k=7)]) for word in words)

    def corpus(words: int) -> str:
        return "\n".join(inputs.lines(words))

    own = "--set languages.x.resources.t"
    jobs: dict[str, tuple[Callable[[int], str], int, str]] = {
        "`entail`, words of text": (text, 20_000, "entail --batch input"),
        "`substitute --method lexicon --batch`, lines": (
            batch,
            10_000,
            "substitute --method lexicon --batch input",
        ),
        "Building a thesaurus, entries": (
            lexicon,
            50_000,
            f"pull --lang x --set home=home {own}.plugin=thesaurus {own}.source=input",
        ),
        "`build ngram`, words": (corpus, 200_000, "build ngram input --output built"),
        "`build lsa`, words": (corpus, 200_000, "build lsa input --output built"),
    }
    report.table("Ten times the input", "From", "Time", "Peak memory, MB")
    for name, (make, size, command) in jobs.items():
        contestants = {str(own): partial(_run, command, make(own)) for own in (size, 10 * size)}
        laps = in_turns(contestants, range(3), 1).values()
        (short, small), (long, large) = (sorted(own.answers)[1] for own in laps)
        report.row(name, f"{size:,}", f"{long / short:.1f}×", f"{small:.0f} to {large:.0f}")


def _run(command: str, content: str, _: int) -> tuple[float, float]:
    """The seconds and the peak megabytes of a command on a file."""
    # A process starts with the peak of its parent, so a small parent measures it.
    measure = (
        "import resource as r, subprocess as s, sys, time; start = time.perf_counter();"
        "s.run(sys.argv[1:], stdout=s.DEVNULL, check=True);"
        "print(time.perf_counter() - start, r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input").write_text(content)
        output = shell(f"{shlex.join([sys.executable, '-c', measure])} lexent {command}", folder)
    seconds, kibibytes = map(float, output.split())
    return seconds, kibibytes * 1024 / 1e6
