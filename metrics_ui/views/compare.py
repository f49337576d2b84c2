"""The Compare page."""

from __future__ import annotations

import math
from dataclasses import dataclass

from metrics_core.catalog import METRICS
from metrics_core.locales import LISTED_ITEMS, Listing, Phrase
from metrics_core.render.numerals import score_text
from metrics_ui.data.compare_page import ComparePage
from metrics_ui.data.comparison import Comparison, Result, costliest, has_costs
from metrics_ui.data.examples import EXAMPLES
from metrics_ui.pictures.marks import short
from metrics_ui.views.markup import render

_COSTED_FIRST = ("log_loss", "mean_squared_error", "f1_score")
_MOST_COSTED = 4


@dataclass(frozen=True, slots=True)
class RowLine:
    row: int
    true: str
    predicted: str
    cost: str


def _cells(result: Result, row: int) -> tuple[str, str]:
    """A row's truth and prediction as typed; of several scores, the true class's."""
    sheet = result.sheet
    assert sheet is not None
    true, predicted = [
        ", ".join(column[row] for column in side[:6]) for side in (sheet.true, sheet.predicted)
    ]
    if true in sheet.classes:
        predicted = f"{true}: {sheet.predicted[sheet.classes.index(true)][row]}"
    return true, predicted


def _lines(result: Result) -> list[RowLine]:
    costs = result.costs
    return (
        []
        if costs is None
        else [RowLine(row, *_cells(result, row), short(costs[row])) for row in costliest(costs)]
    )


def _setting(result: Result) -> str:
    options = result.sheet.options if result.sheet else {}
    is_averaged = result.metric.inputs.kind != "scores" or bool(result.sheet and result.sheet.classes)
    if options.get("average") == "binary" or ("pos_label" in options and not is_averaged):
        return f"pos_label={options['pos_label']}"
    return next(
        (
            f"{name}={options[name]}"
            for name in ("multi_class", "average", "k")
            if name in options and (name == "k" or is_averaged)
        ),
        "",
    )


def _sides(comparison: Comparison) -> list[dict[str, object]]:
    sides = comparison.disagreement or ()
    return [
        {
            "side": side,
            "other": other.contender,
            "metrics": Listing(
                "plain", [Phrase(f"{m.name}.title") for m in side.metrics[:LISTED_ITEMS]], len(side.metrics)
            ),
            "rows": Listing("row", [row + 1 for row in side.rows], len(side.rows)),
            "lines": [
                (row, *_cells(results[side.contender], row), _cells(results[other.contender], row)[1])
                for results in [comparison.results[side.metrics[0].name]]
                for row in side.rows
            ],
        }
        for side, other in zip(sides, reversed(sides), strict=True)
    ]


def compare_heading_html(page: ComparePage, lang: str) -> str:
    return render("compare_heading", lang, holder=page.holder, page=page, examples=EXAMPLES)


def compare_html(page: ComparePage, lang: str) -> str:
    holder, comparison, stops = page.holder, page.comparison, page.thresholds
    if comparison is None:
        return render("compare", lang, holder=holder, dataset=holder.dataset, comparison=None)
    results, threshold = comparison.results, holder.view.threshold
    costable = [
        name
        for name, row in results.items()
        if has_costs(METRICS[name]) and not all(math.isnan(r.value) for r in row)
    ]
    costed = next((name for name in (page.costed, *_COSTED_FIRST, *costable) if name in costable), "")
    resting = (0.5 if stops[:1] == [0] else 0) if threshold is None else threshold
    return render(
        "compare",
        lang,
        page=page,
        holder=holder,
        dataset=holder.dataset,
        comparison=comparison,
        metrics=METRICS,
        score_text=score_text,
        setting=_setting,
        stops=stops,
        stop=min(range(len(stops)), key=lambda n: abs(stops[n] - resting), default=0),
        sides=_sides(comparison),
        costable=costable,
        costed=costed,
        costly=[_lines(result) for result in results[costed][:_MOST_COSTED]] if costed else [],
    )
