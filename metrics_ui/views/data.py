"""Bringing a table: the upload and paste controls, the preview, and what was read as what."""

from __future__ import annotations

from metrics_core.tables.limits import LARGEST_FILE, LONGEST_PASTE, MOST_ROWS
from metrics_core.tables.roles import KINDS
from metrics_ui.data.holder import Holder
from metrics_ui.study.state import Study
from metrics_ui.views.markup import render

_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 40
_CLASSES_OFFERED = 100


def importer_html(holder: Holder, lang: str, upload: str) -> str:
    if not holder.is_open:
        return ""
    dataset = holder.dataset
    shown = range(min(len(dataset.roles), _PREVIEW_COLUMNS)) if dataset else range(0)
    return render(
        "importer",
        lang,
        holder=holder,
        dataset=dataset,
        upload=upload,
        kinds=KINDS,
        shown=shown,
        preview=list(zip(*[dataset.table.columns[n].head(_PREVIEW_ROWS) for n in shown], strict=True))
        if dataset
        else [],
        classes=(dataset.classes or [])[:_CLASSES_OFFERED] if dataset else [],
        largest_file=LARGEST_FILE,
        longest_paste=LONGEST_PASTE,
        most_rows=f"{MOST_ROWS:,}",
    )


def source_html(study: Study, holder: Holder) -> str:
    """The line above a metric's page that says how it is using the learner's data."""
    follower = study.follower
    matching = follower.matching(holder)
    if holder.dataset is None or study.is_projecting or not (matching or follower.unfit):
        return ""
    classes = (holder.dataset.classes or [])[:_CLASSES_OFFERED]
    return render(
        "source",
        study.lang,
        holder=holder,
        dataset=holder.dataset,
        matching=matching,
        unfit=follower.unfit,
        classes=classes,
    )
