"""A metric's title and examples, and the panels for sharing and exporting."""

from __future__ import annotations

from typing import NamedTuple

from markupsafe import Markup

from metrics_core.locales import lookup
from metrics_core.tables.limits import LARGEST_FILE
from metrics_ui.formats import FORMATS
from metrics_ui.pages.markup import render, render_cached
from metrics_ui.pages.metric.source_html import table_title
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.page import Context
from metrics_ui.pages.sharing import shared_link

_IFRAME = Markup(
    '<iframe src="{}" width="700" height="450" title="{}" loading="lazy" style="max-width: 100%"></iframe>'
)


def _sharing(state: MetricState, context: Context) -> dict[str, object] | None:
    if state.panel != "share" or (state.is_private and not state.shares_upload) or state.token is None:
        return None
    iframe = _IFRAME.format(context.link(True), lookup(f"{state.metric.name}.title", state.lang))
    return shared_link(context.link(False), context.host) | {"iframe": str(iframe)}


def _panel_html(state: MetricState, context: Context) -> str:
    if not state.panel or state.editor.shown.question:
        return ""
    sharing = _sharing(state, context)
    return render(
        state.panel, state.lang, state=state, sharing=sharing, formats=FORMATS, largest_file=LARGEST_FILE
    )


class _ListedTable(NamedTuple):
    id: str
    name: str

    def title(self, lang: str) -> str:
        return self.name


class _OwnTables(NamedTuple):
    """What the `own_tables` macro reads of the learner's data, so that a cached heading holds no table."""

    tables: int
    earlier: tuple[_ListedTable, ...]


def heading_html(state: MetricState, context: Context) -> str:
    editor, metric = state.editor, state.metric
    data, dataset = editor.data, editor.dataset
    earlier = tuple([_ListedTable(table.id, table_title(table, state.lang)) for table in data.earlier])
    return render_cached(
        "heading",
        state.lang,
        {
            "panel_contents": Markup(_panel_html(state, context)),
            "whole_page": context.link(False) if context.is_embedded else "",
        },
        metric=metric.name,
        examples=tuple([example.id for example in metric.examples]),
        chosen_example=editor.example.id,
        shown_example=dataset.example,
        origin=dataset.origin,
        data=_OwnTables(len(data.tables), earlier),
        table_title=_ListedTable.title,
        panel=state.panel,
        can_play=metric.is_score and metric.has_slider and not editor.matrix,
        is_asking=editor.shown.question is not None,
        is_importing=context.importer.is_open,
        is_from_compare=state.editor.dataset.edited_on == "compare",
        is_playing=state.is_playing,
        is_projecting=state.is_projecting,
    )
