"""Bringing a table: the upload and paste controls, the preview, and what was read as what."""

from __future__ import annotations

from collections.abc import Mapping

from metrics_core.locales import Code, Phrase, plain
from metrics_core.metrics.records import SPECIAL_KINDS
from metrics_core.tables.limits import LARGEST_FILE, LONGEST_PASTE, MOST_ROWS
from metrics_core.tables.reading import ENCODINGS
from metrics_core.tables.roles.role import KINDS
from metrics_core.tables.roles.shapes import SUMMARIES
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.page import Context
from metrics_ui.table.adjustments import VALUE_KINDS
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.classes import scored_class
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import description
from metrics_ui.table.problems import Problem

_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 40
_CLASSES_OFFERED = 100


def table_title(dataset: Dataset, lang: str) -> str:
    """A title that tells one of the learner's tables from another."""
    origin: object = dataset.name or Phrase("data.pasted")
    if dataset.origin != "imported":
        page = Phrase(f"{dataset.edited_on}.title") if dataset.edited_on in TABLE_PAGES else None
        origin = Phrase("data.typed_on", page=page) if page else Phrase("data.yours")
    if counts := dataset.counts:
        shape = {"rows": len(counts.classes), "columns": len(counts.predicted)}
        return plain(Phrase("data.titled.matrix", origin=origin, **shape), lang)
    rows = len(dataset.table)
    if dataset.origin == "typed":
        rows -= int(dataset.table.columns[0].blanks().sum())
    return plain(Phrase("data.titled.rows", origin=origin, rows=f"{rows:,}"), lang)


def column_uses(state: MetricState) -> dict[int, Phrase]:
    """The columns of the latest table that a metric takes for something other than their role."""
    shown, latest = state.editor.shown, state.editor.data.latest
    view, inputs = shown.view, shown.view.metric.inputs
    if shown.question or latest is None or latest.id != view.dataset.id or latest.kind in SPECIAL_KINDS:
        return {}
    has_no_truth = inputs.true == "x" or inputs.kind in SUMMARIES
    uses = {}
    for source, (argument, _) in zip(view.sources, view.titles, strict=False):
        if isinstance(source, int) and source < len(latest.roles):
            role = "group" if source in view.third_sources and not inputs.second_prediction else None
            role = role or view.dataset.roles[source].kind
            if has_no_truth:
                uses[source] = Phrase("data.use.here", name=Code(argument))
            elif role != latest.roles[source].kind:
                uses[source] = Phrase("data.use.here", name=Phrase(f"data.kind.{role}"))
    return uses


def importer_html(context: Context, question: Problem | None, uses: Mapping[int, Phrase] = {}) -> str:
    """`uses` say what the page makes of a column, where its role does not."""
    importer = context.importer
    if not importer.is_open:
        return ""
    dataset = importer.data.latest
    shown = range(0)
    if dataset and dataset.origin == "imported" and not dataset.counts and dataset.kind not in SPECIAL_KINDS:
        shown = range(min(len(dataset.roles), _PREVIEW_COLUMNS))
    heads = [dataset.table.columns[n].head(_PREVIEW_ROWS) for n in shown] if dataset else []
    return render(
        "importer",
        context.lang,
        importer=importer,
        host=context.host,
        problem=importer.complaint or question,
        dataset=dataset,
        table_title=table_title,
        scored_class=scored_class,
        kinds=KINDS,
        uses=uses,
        value_kinds=VALUE_KINDS,
        encodings=ENCODINGS,
        shown=shown,
        preview=list(zip(*heads, strict=True)),
        classes=dataset.classes[:_CLASSES_OFFERED] if dataset else [],
        largest_file=LARGEST_FILE,
        longest_paste=LONGEST_PASTE,
        most_rows=f"{MOST_ROWS:,}",
    )


def source_html(
    state: MetricState, is_importing: bool = False, storage_warning: str = "", is_home: bool = False
) -> str:
    """The line above a metric's page that says how it is using the learner's data, or why it is not."""
    shown = state.editor.shown
    dataset, latest = shown.view.dataset, state.editor.data.latest
    said = [] if shown.question else description(shown.view)
    if not shown.question and not is_importing:
        said += dataset.table.notes
    unfit = None if is_home else shown.unfit
    question = None if is_importing else shown.question
    if state.is_projecting and not question:
        return ""
    if not (said or unfit or question) and not storage_warning and len(dataset.models) < 2:
        return ""
    return render(
        "source",
        state.lang,
        dataset=dataset,
        said=said,
        has_threshold=any(sentence.key == "data.match.threshold" for sentence in said),
        unfit=unfit,
        latest=latest,
        question=question,
        can_forget=question and not state.editor.data.loss,
        is_shown=not shown.question,
        model=shown.view.model,
        table_title=table_title,
        storage_warning=storage_warning,
    )
