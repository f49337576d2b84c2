"""The catalogue's records of entity F1, perplexity and pass@k."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from metrics_core.metrics.records import Example, Inputs, Metric, Option, Program
from metrics_core.metrics.text.entities import AVERAGES, MODES, entity_f1_score
from metrics_core.metrics.text.pass_at_k import pass_at_k
from metrics_core.metrics.text.perplexity import UNITS, perplexity


def _seqeval(options: Mapping[str, Any]) -> Program:
    imports, given = ["from seqeval.metrics import f1_score"], f'average="{options["average"]}"'
    if options["mode"]:
        imports.append("from seqeval.scheme import IOB2")
        given += ', mode="strict", scheme=IOB2'
    return Program(tuple(imports), (f"score = f1_score(y_true, y_pred, {given})",))


def _perplexity(options: Mapping[str, Any]) -> Program:
    power, logarithm = ("exp2", "log2") if options["unit"] == "bits" else ("exp", "log")
    lines = (
        "# With PyTorch's mean cross-entropy as the loss, this is torch.exp(loss).",
        f"score = np.{power}(-np.mean(np.{logarithm}(token_probs)))",
    )
    return Program(("import numpy as np",), lines)


def _pass_at_k(options: Mapping[str, Any]) -> Program:
    lines = (
        "# HumanEval's estimate_pass_at_k gives each problem's chance.",
        f"k = {options['k']}",
        "chances = [1 - comb(int(n - c), k) / comb(int(n), k) for n, c in zip(n_samples, n_correct)]",
        "score = sum(chances) / len(chances)",
    )
    return Program(("from math import comb",), lines)


def _tagged(id: str, *sentences: tuple[str, str, str], **options: Any) -> Example:
    """From each sentence's words, actual tags and predicted tags."""
    words, true, predicted = [[line.split() for line in side] for side in zip(*sentences, strict=True)]
    return Example(id, true, predicted, {"tokens": words, **options}, f"entities_{id}")


def _text(id: str, tokens: str, probabilities: list[float], **options: Any) -> Example:
    return Example(id, tokens.split(), probabilities, options, f"tokens_{id}")


METRICS = (
    Metric(
        entity_f1_score,
        Inputs("y_true", "y_pred", "tags", words="tokens"),
        (
            Option("average", "choice", AVERAGES, "entity_average"),
            Option("mode", "choice", MODES, "tag_mode"),
        ),
        (
            _tagged("starter", ("Marie Curie visited Paris", "B-PER I-PER O B-LOC", "B-PER O O B-LOC")),
            _tagged(
                "boundary",
                ("She joined New York University", "O O B-ORG I-ORG I-ORG", "O O B-ORG I-ORG O"),
                ("It is in America", "O O O B-LOC", "O O O B-LOC"),
            ),
            _tagged(
                "stray",
                ("Darwin sailed to South America", "B-PER O O B-LOC I-LOC", "B-PER O O I-LOC I-LOC"),
                mode="strict",
            ),
            _tagged(
                "rare_type",
                ("From Rome to Oslo", "O B-LOC O B-LOC", "O B-LOC O B-LOC"),
                ("UNESCO meets in Paris", "B-ORG O O B-LOC", "B-LOC O O B-LOC"),
                average="macro",
            ),
        ),
        pictures=("tokens.entities",),
        is_compared=False,
        program=_seqeval,
        has_slider=False,
    ),
    Metric(
        perplexity,
        Inputs("tokens", "token_probs", "tokens"),
        (Option("unit", "choice", UNITS, "information_unit"),),
        (
            _text("starter", "the cat sat", [0.5, 0.25, 0.125]),
            _text("bits", "the cat sat", [0.5, 0.25, 0.125], unit="bits"),
            _text("uniform", "3 1 4 1", [0.1, 0.1, 0.1, 0.1]),
            _text("surprise", "once upon a teapot", [0.8, 0.9, 0.9, 0.0001]),
        ),
        pictures=("tokens.losses", "tokens.probabilities"),
        higher_is_better=False,
        is_compared=False,
        program=_perplexity,
        has_slider=False,
    ),
    Metric(
        pass_at_k,
        Inputs("n_samples", "n_correct", "attempts"),
        (Option("k", "number", words="solutions_drawn", start=2),),
        (
            Example("starter", [5], [2], {"k": 2}),
            Example("first_try", [10, 10, 10], [8, 1, 0], {"k": 1}),
            Example("five_tries", [10, 10, 10], [8, 1, 0], {"k": 5}),
            Example("benchmark", [200, 200, 200], [40, 3, 0], {"k": 100}),
        ),
        pictures=("tokens.draws", "tokens.pass_curve"),
        is_compared=False,
        program=_pass_at_k,
        has_slider=False,
        variant="pass@{k}",
    ),
)
