"""What each blank asks for, in words that are enough to answer it on paper."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import reduce

from metrics_core.engine import Data, Divide, Node
from metrics_core.engine.node import graph
from metrics_core.engine.notation import infix
from metrics_core.locales import Phrase, lookup
from metrics_core.metrics.regression.deviance import Deviances
from metrics_core.practice.conventions import two_classes
from metrics_core.practice.exercise import Exercise
from metrics_core.render.general import GeneralWriter
from metrics_core.render.steps import meaning_of

_DEVIANCES: dict[float, str] = {0: "normal", 1: "poisson", 2: "gamma"}


def questions(exercise: Exercise, weights_are_counts: bool = False) -> list[Phrase]:
    """The sentences over each group of blanks. A typed confusion matrix has its counts as weights."""
    inputs = [] if weights_are_counts else exercise.derivation.inputs
    weights = next((data for data in inputs if data.argument == "sample_weight"), None)
    return [_sentences(exercise, step, weights) for step in exercise.steps]


def paragraph(sentences: Iterable[Phrase]) -> Phrase:
    return reduce(lambda first, second: Phrase("blanks.joined", first=first, second=second), sentences)


def _has_words(table: str, key: str) -> bool:
    return key in lookup(f"blanks.{table}", "en")


def _sentences(exercise: Exercise, step: Node, weights: Data | None) -> Phrase:
    assert step.symbol
    id, subscripts = step.symbol.id, "_".join(axis.kind for axis in step.axes)
    classes = two_classes(exercise.derivation) if _has_words("named", id) else {}
    if classes and not weights:
        sentences = [Phrase(f"blanks.named.{id}", **classes)]
    elif weights and weights in graph(step) and _has_words("weighted", id):
        total = Phrase(f"blanks.weighted.{id}")
        sentences = [Phrase("quantities.combined.all", each=total) if step.symbol.suffix == "all" else total]
    else:
        sentences = [_meaning(exercise, step)]
        if weights and _reads(step, weights, exercise.steps) and step.symbol.suffix != "weighted":
            sentences.append(Phrase("blanks.by_weight"))
    if classes and weights:
        sentences.append(Phrase("blanks.rule.positive", name=classes["positive"]))
    is_by_class = _has_words("named", id) and subscripts == "class" and step.shape[0] > 1
    if is_by_class and exercise.derivation.metric != "balanced_accuracy_score":
        sentences.append(Phrase("blanks.each_class"))
    if _has_words("subscript", subscripts):
        sentences.append(Phrase(f"blanks.subscript.{subscripts}"))
    return paragraph(sentences)


def _reads(node: Node, source: Node, steps: Collection[Node]) -> bool:
    """Whether `node` uses `source` other than through an earlier step."""
    return any(
        operand is source or (operand not in steps and _reads(operand, source, steps))
        for operand in node.operands
    )


def _meaning(exercise: Exercise, step: Node) -> Phrase:
    assert step.symbol
    derivation, id = exercise.derivation, step.symbol.id
    if step.symbol.meaning:
        return _own_formula(step)
    parts = [part for part in exercise.steps if part.symbol and part.symbol.id == id and part is not step]
    if not step.axes and any(axis.kind == "output" for part in parts for axis in part.axes):
        has_weights = derivation.quantity("output_weight") is not None
        return Phrase("blanks.outputs_weighted" if has_weights else "blanks.outputs")
    if id == "deviance" and isinstance(derivation.basis, Deviances):
        return Phrase(f"blanks.deviance.{_DEVIANCES.get(derivation.basis.power.value, 'tweedie')}")
    general = meaning_of(step)
    is_only_row = step.symbol.suffix == "mean" and derivation.rows.size == 1
    if step.symbol.suffix == "mean" and not is_only_row and _has_words("ask", f"{id}_queries"):
        return _own_meaning(f"{id}_queries")
    if general.key.startswith("quantities.combined") and not is_only_row:
        return Phrase(general.key, each=_own_meaning(id))
    columns = "columns" if derivation.inputs[1].axes[1:] else "column"
    shape = "row" if step.axes == (derivation.rows,) else "each" if step.axes else "whole"
    behind = {node.symbol.id for node in graph(step) if node.symbol}
    cases = (
        derivation.metric,
        step.symbol.suffix,
        "binary" if {"tn", "outcome"} & behind else "weighted" if "penalty" in behind else "",
        columns,
        shape,
        "mean" if isinstance(step, Divide) else "total",
    )
    return _own_meaning(next((f"{id}_{case}" for case in cases if _has_words("ask", f"{id}_{case}")), id))


def _own_formula(step: Node) -> Phrase:
    """No textbook defines the quantities of a teacher's metric, so the question does."""
    assert step.symbol
    writer = GeneralWriter([axis for axis in step.axes if axis.kind == "class"], (), None)
    formula = infix("=", writer.name(step, {}), writer.formula(step, {}))
    return Phrase("custom.blank", meaning=step.symbol.meaning, formula=formula)


def _own_meaning(id: str) -> Phrase:
    return Phrase(f"blanks.ask.{id}" if _has_words("ask", id) else f"quantities.{id}")
