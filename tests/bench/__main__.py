"""Measures lexent beside transformers and ONNX Runtime, on two cores."""

import argparse
import os
from pathlib import Path

from bench import agreement, clients, footprint, speed
from bench.inputs import Inputs
from bench.report import Report
from harness import ENVIRONMENT, ROOT, shell

JOBS = {
    "entail": speed.entail,
    "substitute": speed.substitute,
    "check": speed.check,
    "kernel": speed.kernel,
    "cost": speed.cost,
    "start": footprint.start,
    "memory": footprint.memory,
    "growth": footprint.growth,
    "clients": clients.bulk,
    "agreement": agreement.compare,
}

parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
parser.add_argument("pairs", type=Path, help="the XML of the RTE-3 test set")
parser.add_argument("items", type=Path, help="the XML of the SemEval-2007 test set")
parser.add_argument("corpus", type=Path, help="two million words of English, plain or in gzip")
parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
parser.add_argument("--sample", type=int, default=200, help="how many inputs the peers get")
parser.add_argument("--models", nargs="+", metavar="HEAD=NAME", help="those of `agreement`")
parser.add_argument("--output", type=Path, default=ROOT / "target/bench")
options = parser.parse_args()

os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
os.environ.update(ENVIRONMENT)
shell("lexent pull --lang en,it", ROOT)
inputs = Inputs(options.pairs, options.items, options.corpus, options.sample, options.models)
report = Report(options.output)
for job in options.only:
    JOBS[job](inputs, report)
    report.write()
