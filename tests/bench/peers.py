"""The same models in transformers and ONNX Runtime, at their best settings for two cores."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnxruntime
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic

from bench.inputs import Item, Pair
from harness import ROOT

PAIR_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MASKED_MODEL = "FacebookAI/roberta-base"
THREADS = 2

torch.set_num_threads(THREADS)
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
warnings.simplefilter("ignore")


class Peer:
    """`runtime` is "transformers" or "ONNX Runtime", and `precision` "f32", "bf16" or "int8"."""

    def __init__(self, name: str, masked: bool, runtime: str, precision: str) -> None:
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
        kind: Any = (
            transformers.AutoModelForMaskedLM
            if masked
            else transformers.AutoModelForSequenceClassification
        )
        dtype = torch.bfloat16 if precision == "bf16" else torch.float32
        model = kind.from_pretrained(name, dtype=dtype).eval()
        self.labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
        self.logits = (
            _torch(model, precision) if runtime == "transformers" else _onnx(model, name, precision)
        )

    def classify(self, pairs: Sequence[Pair], batch: int = 1) -> list[Any]:
        """The probabilities of each pair. Batches are sorted by length, so that little is padded."""
        order = sorted(range(len(pairs)), key=lambda at: len("".join(pairs[at])))
        answers: dict[int, Any] = {}
        for start in range(0, len(order), batch):
            places = order[start : start + batch]
            texts, claims = zip(*(pairs[at] for at in places), strict=True)
            inputs = self.tokenizer(list(texts), list(claims), padding=True, return_tensors="np")
            answers.update(zip(places, _softmax(self.logits(inputs)), strict=True))
        return [answers[at] for at in range(len(pairs))]

    def fill(self, item: Item) -> Any:
        """The probability of each token in place of the target."""
        inputs = self.tokenizer(item[0] + self.tokenizer.mask_token + item[2], return_tensors="np")
        gap = inputs["input_ids"][0].tolist().index(self.tokenizer.mask_token_id)
        return _softmax(self.logits(inputs)[0, gap])


def _softmax(logits: Any) -> Any:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def _torch(model: Any, precision: str) -> Callable[[Any], Any]:
    if precision == "int8":
        quantization: Any = torch.ao.quantization
        model = quantization.quantize_dynamic(model, {torch.nn.Linear})

    def logits(inputs: Any) -> Any:
        with torch.inference_mode():
            tensors = {name: torch.from_numpy(value) for name, value in inputs.items()}
            return model(**tensors).logits.float().numpy()

    return logits


def _onnx(model: Any, name: str, precision: str) -> Callable[[Any], Any]:
    names = ["input_ids", "attention_mask"]
    exact = ROOT / "target/bench" / f"{name.replace('/', '--')}.onnx"
    if not exact.exists():
        example = torch.ones(2, 16, dtype=torch.long)
        axes = {name: {0: "batch", 1: "tokens"} for name in names}
        torch.onnx.export(
            model, (example, example), exact, input_names=names, dynamic_axes=axes, dynamo=False
        )
    path = exact.with_suffix(".int8.onnx") if precision == "int8" else exact
    if not path.exists():
        quantize_dynamic(exact, path)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(path, options)
    return lambda inputs: session.run(None, {name: inputs[name] for name in names})[0]
