"""A metric's title and examples, the panels for sharing and exporting, and the list of all metrics."""

from __future__ import annotations

from functools import lru_cache
from urllib.parse import urlsplit

import segno

from metrics_core.registry import METRICS
from metrics_core.tables.limits import LARGEST_FILE
from metrics_ui.formats import FORMATS
from metrics_ui.hosts.server.lan_address import LOOPBACK
from metrics_ui.pages.home.search import find
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.source_html import table_title
from metrics_ui.pages.metric.state import MetricState

# A denser code cannot be scanned from the back of a room.
_LONGEST_QR = 1_000


def _qr_code(link: str) -> str:
    return str(segno.make_qr(link, error="l").svg_data_uri(border=3, light="#fff", omitsize=True))


@lru_cache(maxsize=64)
def finder_html(query: str, lang: str) -> str:
    common = {name for name, metric in METRICS.items() if metric.is_common}
    return render("finder", lang, query=query, found=find(query), common=common)


def heading_html(state: MetricState, is_importing: bool = False, link: str = "") -> str:
    """`link` is the page's whole address, needed only while the share panel is open."""
    is_sharing = (
        state.panel == "share" and (state.shares_upload or not state.is_private) and state.token is not None
    )
    return render(
        "heading",
        state.lang,
        state=state,
        is_importing=is_importing,
        data=state.editor.data,
        dataset=state.editor.dataset,
        table_title=table_title,
        metric=state.metric,
        editor=state.editor,
        formats=FORMATS,
        largest_file=LARGEST_FILE,
        link=link if is_sharing else "",
        qr_code=_qr_code(link) if is_sharing and len(link) <= _LONGEST_QR else "",
        is_local=urlsplit(link).hostname in LOOPBACK,
    )
