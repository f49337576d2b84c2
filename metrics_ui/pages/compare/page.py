"""Every metric that fits the data, for several models or groups side by side."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import SupportsFloat

from metrics_core.charts.drawing import drawing
from metrics_core.charts.marks import short
from metrics_core.charts.models import CURVES, tone_of
from metrics_core.charts.operating_point import level_text
from metrics_core.locales import LISTED_ITEMS, Label, Listing, Phrase
from metrics_core.metrics.uncertainty.significance import ALPHA
from metrics_core.registry import METRICS
from metrics_core.render.numerals import score_text
from metrics_ui.pages.compare.comparison import Lead
from metrics_ui.pages.compare.evidence import PAGE, spread_of
from metrics_ui.pages.compare.examples import EXAMPLES
from metrics_ui.pages.compare.fold_scores import TESTS
from metrics_ui.pages.compare.state import CompareState
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.figures_html import caption_html
from metrics_ui.pages.metric.source_html import importer_html, table_title
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.table.adjustments import VALUE_KINDS
from metrics_ui.table.questions import may_be


def _listings(lead: Lead) -> tuple[Lead, Listing, Listing]:
    titles = [Phrase(f"{metric.name}.title") for metric in lead.metrics[:LISTED_ITEMS]]
    rows = [line.row + 1 for line in lead.lines]
    return lead, Listing("plain", titles, len(lead.metrics)), Listing("row", rows, len(rows))


def compare_heading_html(page: CompareState, is_importing: bool, lang: str) -> str:
    dataset = page.dataset
    kinds = [kind for kind in VALUE_KINDS if kind == dataset.kind or may_be(dataset, kind)]
    return render(
        "compare_heading",
        lang,
        page=page,
        data=page.data,
        dataset=dataset,
        is_importing=is_importing,
        examples=EXAMPLES,
        table_title=table_title,
        # The importer shows it while it is open.
        question=None if is_importing else page.question,
        comparison=page.comparison,
        value_kinds=[] if dataset.origin == "example" else kinds,
    )


def threshold_html(page: CompareState, lang: str) -> str:
    stops, level, typed = page.thresholds if page.comparison else [], page.level, page.typed_level
    if not stops or level is None:
        return ""
    return render(
        "compare_threshold",
        lang,
        level=level_text(level) if typed.text is None else typed.text,
        problem=typed.problem,
        is_set=page.dataset.selection.threshold is not None,
        stop=min(range(len(stops)), key=lambda n: abs(stops[n] - level)),
        last_stop=len(stops) - 1,
    )


def models_html(page: CompareState, lang: str) -> str:
    comparison = page.comparison
    if not comparison or not comparison.curves:
        return ""
    models = [(page.name_of(n, lang), tone_of(n), *worked) for n, worked in comparison.curves.items()]
    return render("compare_models", lang, models=models)


def _spread_text(results: Sequence[SupportsFloat]) -> str:
    spread = spread_of(results)
    return " ± ".join(map(score_text, spread)) if spread else "—"


def compare_html(page: CompareState, lang: str) -> str:
    if folds := page.folds:
        return render(
            "compare_folds",
            lang,
            folds=folds,
            tests=TESTS,
            alpha=ALPHA,
            spread_text=_spread_text,
            score_text=score_text,
        )
    comparison = page.comparison
    return render(
        "compare",
        lang,
        dataset=page.dataset,
        comparison=comparison,
        metrics=METRICS,
        score_text=score_text,
        short=short,
        spread_text=_spread_text,
        label=lambda number: Label(page.name_of(number, lang)),
        leads=list(map(_listings, comparison.leads)) if comparison else [],
    )


class ComparePage(CompareState, Page):
    name = layout = PAGE
    title, description = "compare.title", "compare.meaning"
    events = frozenset(
        {"example", "own_data", "undo", "redo", "by", "costed", "tested", "threshold", "type_threshold"}
        | {"take_literally", "respell", "remove_unreadable_rows"}
    )

    def regions(self, context: Context) -> Writers:
        return {
            "heading": partial(compare_heading_html, self, context.importer.is_open, context.lang),
            "importer": lambda: importer_html(context, self.question, self._uses),
            "threshold": partial(threshold_html, self, context.lang),
            **{f"caption{n}": partial(self._caption, n) for n in range(len(CURVES))},
            "models": partial(models_html, self, context.lang),
            "compare": partial(compare_html, self, context.lang),
        }

    @property
    def _uses(self) -> dict[int, Phrase]:
        folds = self.folds
        is_latest = folds and folds.dataset is self.data.latest
        return dict.fromkeys(folds.scores, Phrase("data.use.fold_scores")) if folds and is_latest else {}

    def charts(self) -> Writers:
        return {f"picture{n}": partial(self._drawing, n) for n in range(len(CURVES))}

    def _caption(self, number: int) -> str:
        return caption_html(self.pictures[number], self.lang, number) if self.pictures else ""

    def _drawing(self, number: int) -> str:
        return drawing(self.pictures[number]) if self.pictures else ""
