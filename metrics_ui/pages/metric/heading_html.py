"""A metric's title and examples, and the panels for sharing and exporting."""

from __future__ import annotations

from urllib.parse import urlsplit

from markupsafe import Markup

from metrics_core.locales import lookup
from metrics_core.tables.limits import LARGEST_FILE
from metrics_ui.formats import FORMATS
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.source_html import table_title
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.page import Context

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# A denser code cannot be scanned from the back of a room.
_LONGEST_QR = 1_000
_IFRAME = Markup(
    '<iframe src="{}" width="700" height="450" title="{}" loading="lazy" style="max-width: 100%"></iframe>'
)


def _qr_code(link: str) -> str:
    # Importing it would delay every start of the static site.
    import segno

    return str(segno.make_qr(link, error="l").svg_data_uri(border=3, light="#fff", omitsize=True))


def _sharing(state: MetricState, context: Context) -> dict[str, object] | None:
    if state.panel != "share" or (state.is_private and not state.shares_upload) or state.token is None:
        return None
    link = context.link(False)
    return {
        "link": link,
        "qr_code": _qr_code(link) if len(link) <= _LONGEST_QR else "",
        "iframe": str(_IFRAME.format(context.link(True), lookup(f"{state.metric.name}.title", state.lang))),
        "is_local": urlsplit(link).hostname in LOOPBACK,
    }


def heading_html(state: MetricState, context: Context) -> str:
    return render(
        "heading",
        state.lang,
        state=state,
        is_importing=context.importer.is_open,
        data=state.editor.data,
        dataset=state.editor.dataset,
        table_title=table_title,
        metric=state.metric,
        editor=state.editor,
        formats=FORMATS,
        largest_file=LARGEST_FILE,
        sharing=_sharing(state, context),
        whole_page=context.link(False) if context.is_embedded else "",
    )
