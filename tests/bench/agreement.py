"""Whether the encoder gives the answers of transformers in f32."""

import json
import subprocess
from pathlib import Path
from statistics import fmean

import numpy as np
from huggingface_hub import snapshot_download

from bench.inputs import Inputs
from bench.peers import MASKED_MODEL, PAIR_MODEL, THREADS, Peer
from bench.report import Report
from harness import ROOT

LABELS = ["entailment", "neutral", "contradiction"]


def compare(inputs: Inputs, report: Report) -> None:
    report.table("Model", "Same top answer", "Largest difference of a probability")
    for model in inputs.models or [f"masked={MASKED_MODEL}", f"pair={PAIR_MODEL}"]:
        head, name = model.split("=", 1)
        patterns = ["*.json", "*.txt", "model.safetensors"]
        folder = name if Path(name).is_dir() else snapshot_download(name, allow_patterns=patterns)
        peer = Peer(folder, head == "masked", "transformers", "f32")
        if head == "masked":
            items = inputs.sample(inputs.items())
            texts = [(before, after) for before, _, after in items]
            expected = np.array([peer.fill(item) for item in items])
        else:
            texts = inputs.sample(inputs.pairs())
            expected = np.zeros((len(texts), len(LABELS)))
            places = [
                LABELS.index(label if label in LABELS else "neutral") for label in peer.labels
            ]
            expected[:, places] = peer.classify(texts)

        probe = [str(ROOT / "target/release/examples/probe"), folder, head, "auto", str(THREADS)]
        lines = subprocess.check_output(probe, input="\n".join(map(json.dumps, texts)), text=True)
        actual = np.zeros_like(expected)
        for row, line in zip(actual, lines.splitlines(), strict=True):
            for place, probability in json.loads(line):
                row[place] = probability
        same = fmean(actual.argmax(1) == expected.argmax(1))
        report.row(f"`{name}`", f"{same:.1%}", f"{abs(actual - expected).max():.4f}")
