"""The F-score of macro precision and recall, and the table that sets it beside the other three averages."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from metrics_core.engine import Axis, Cell, Constant, Quantity, Same, Symbol
from metrics_core.inputs.options import read_zero_division
from metrics_core.locales import Phrase
from metrics_core.metrics.labels.averaging import Ratios
from metrics_core.metrics.labels.counting import Counting
from metrics_core.metrics.labels.formulas import BETA, LARGEST_BETA, harmonic_mean, precision_recall_f
from metrics_core.render.steps import Marked, Step, StepColumn, StepTable, ToPlaces, heading

F_OF_MEANS = Symbol("f_of_means", "F1", suffix="macroPR", is_ratio=True)
_AVERAGES = ("macro", "weighted", "micro", "macro_pr")
_PLACES = 4


def f_of_means(p: Quantity, r: Quantity, beta: float | None) -> Quantity:
    if beta is None:
        return harmonic_mean(p, r).named(F_OF_MEANS)
    score = Same(r) if beta > LARGEST_BETA else harmonic_mean(p, r, Constant(beta).named(BETA))
    return score.named(replace(F_OF_MEANS, text="Fβ"))


def comparison_steps(
    counting: Counting, zero_division: str | float, score: Quantity, beta: float | None = None
) -> Iterator[Step]:
    """Precision, recall and F under each average, if the call took one over classes. `score` is marked."""
    outcomes, on_zero = counting.outcomes, read_zero_division(zero_division)
    if counting.average not in _AVERAGES or outcomes.tp.shape == (1,):
        return
    pool = counting.scored if counting.average == "micro" else outcomes.pooled()
    by_class, pooled = [
        Ratios(precision_recall_f(counts, on_zero, beta), counts, counting.weights, zero_division)
        for counts in (outcomes, pool)
    ]
    macro = by_class.averaged("macro")
    lines = [
        macro,
        by_class.averaged("weighted"),
        pooled.each,
        [*macro[:2], f_of_means(macro[0], macro[1], beta)],
    ]

    def scores(place: int, title: object) -> StepColumn:
        def entry(line: int) -> object:
            quantity = lines[line][place]
            is_asked = _AVERAGES[line] == counting.average and quantity.symbol == score.symbol
            cell = Cell(score if is_asked else quantity, {})
            # Decimals, since fractions are hard to compare.
            shown = ToPlaces(cell, _PLACES) if math.isfinite(cell.quantity.exact({})) else cell
            return Marked(shown) if is_asked else shown

        return StepColumn(title, entry)

    f = Phrase(f"outcomes.averages.{'f1' if beta is None else 'fbeta'}")
    columns = [
        StepColumn(
            Phrase("outcomes.averages.average"),
            lambda line: Phrase(f"outcomes.averages.{_AVERAGES[line]}", f=f),
        ),
        *map(scores, range(3), (heading("precision"), heading("recall"), f)),
    ]
    is_whole = not counting.data.is_multilabel and sorted(counting.wanted or counting.seen) == sorted(
        counting.seen
    )
    has_gaps = not all(each.bottom.values().all() for each in by_class.each)
    yield Step(
        "outcomes.averages",
        StepTable(Axis("average", "", len(lines)), None, columns),
        Phrase("outcomes.averages.which", f=f),
        *([Phrase("outcomes.averages.accuracy")] if is_whole else []),
        *([Phrase("outcomes.averages.zero")] if has_gaps else []),
    )
