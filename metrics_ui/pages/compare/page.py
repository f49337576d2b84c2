"""Every metric that fits the data, for several models or groups side by side."""

from __future__ import annotations

from functools import partial

from metrics_core.charts.marks import short
from metrics_core.locales import LISTED_ITEMS, Listing, Phrase
from metrics_core.registry import METRICS
from metrics_core.render.numerals import score_text
from metrics_ui.pages.compare.comparison import Lead
from metrics_ui.pages.compare.examples import EXAMPLES
from metrics_ui.pages.compare.state import PAGE, CompareState
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.source_html import importer_html, table_title
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.table.adjustments import VALUE_KINDS
from metrics_ui.table.questions import may_be


def _listings(lead: Lead) -> tuple[Lead, Listing, Listing]:
    titles = [Phrase(f"{metric.name}.title") for metric in lead.metrics[:LISTED_ITEMS]]
    rows = [line.row + 1 for line in lead.lines]
    return lead, Listing("plain", titles, len(lead.metrics)), Listing("row", rows, len(rows))


def compare_heading_html(page: CompareState, is_importing: bool, lang: str) -> str:
    return render(
        "compare_heading",
        lang,
        data=page.data,
        dataset=page.dataset,
        is_importing=is_importing,
        examples=EXAMPLES,
        table_title=table_title,
    )


def compare_html(page: CompareState, is_importing: bool, lang: str) -> str:
    dataset, comparison = page.dataset, page.comparison
    stops, threshold = page.thresholds if comparison else [], dataset.selection.threshold
    resting = (0.5 if stops[:1] == [0] else 0) if threshold is None else threshold
    return render(
        "compare",
        lang,
        page=page,
        dataset=dataset,
        # The importer shows it while it is open.
        question=None if is_importing else page.question,
        comparison=comparison,
        metrics=METRICS,
        value_kinds=[k for k in VALUE_KINDS if k == dataset.kind or may_be(dataset, k)]
        if dataset.origin != "example"
        else [],
        score_text=score_text,
        short=short,
        stops=stops,
        stop=min(range(len(stops)), key=lambda n: abs(stops[n] - resting), default=0),
        leads=list(map(_listings, comparison.leads)) if comparison else [],
    )


class ComparePage(CompareState, Page):
    name = layout = PAGE
    title, description = "compare.title", "compare.meaning"
    events = frozenset(
        {"example", "own_data", "undo", "redo", "by", "costed", "threshold"}
        | {"take_literally", "respell", "remove_unreadable_rows"}
    )

    def regions(self, context: Context) -> Writers:
        return {
            "heading": partial(compare_heading_html, self, context.importer.is_open, context.lang),
            "importer": lambda: importer_html(context, self.question),
            "compare": partial(compare_html, self, context.importer.is_open, context.lang),
        }
