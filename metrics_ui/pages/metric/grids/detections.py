"""The true boxes and, under them, the detections: two lists in one grid."""

from __future__ import annotations

import json
from collections.abc import Collection
from functools import lru_cache

from markupsafe import Markup, escape

from metrics_core.locales import Phrase, plain
from metrics_ui.pages.markup import render_cached
from metrics_ui.pages.metric.rows_html import Light, cell_fields, named_row_ends
from metrics_ui.table.box_reading import is_flagged
from metrics_ui.table.box_table import FIELDS, LAST, BoxView
from metrics_ui.table.editor import TableEditor

_LONGEST_SHOWN = 6


def grid_html(editor: TableEditor, light: Light, faulty: Collection[object], is_locked: bool) -> str:
    view, lang, rows = editor.view, editor.lang, editor.visible_rows
    assert isinstance(view, BoxView)
    flag = "crowd" if editor.metric.name == "coco_map_score" else "difficult"
    true_rows, columns = range(rows.start, min(rows.stop, view.split)), []
    for place, name in enumerate(FIELDS):
        texts = view.columns[place].window(rows)
        cells = cell_fields(name, place, zip(rows, texts, strict=True), faulty, is_locked, lang)
        if place == LAST:
            cells[: len(true_rows)] = [
                _tick_box(row, flag, is_flagged(text), is_locked, lang)
                for row, text in zip(true_rows, texts, strict=False)
            ]
        columns.append(
            [
                f'<td class="{light(row, place)}"{_in_full(text) if place > 1 else ""}>{cell}</td>'
                for row, text, cell in zip(rows, texts, cells, strict=True)
            ]
        )
    lines = [
        "".join(cells).join(_ends(view.name(row), lang)) for row, *cells in zip(rows, *columns, strict=True)
    ]
    return render_cached(
        "detections",
        lang,
        {
            "true_rows": Markup("".join(lines[: len(true_rows)])),
            "detection_rows": Markup("".join(lines[len(true_rows) :])),
        },
        flag=flag,
        split=view.split,
        shows_true=bool(true_rows) or not rows.start,
        shows_predicted=rows.stop > view.split or rows.stop == view.height,
        is_locked=is_locked,
    )


def _in_full(number: str) -> str:
    """A tip for a number that its cell cuts short. `masks.css` styles such a cell by it."""
    return f' title="{escape(number)}"' if len(number) > _LONGEST_SHOWN else ""


@lru_cache(maxsize=1024)
def _ends(name: str, lang: str) -> tuple[str, str]:
    trace, remove = Phrase("detection.grid.trace", name=name), Phrase("detection.grid.remove", name=name)
    return named_row_ends(name, trace, remove, lang)


@lru_cache(maxsize=256)
def _tick_box(row: int, flag: str, is_ticked: bool, is_locked: bool, lang: str) -> str:
    label = escape(plain(Phrase(f"detection.grid.is_{flag}", name=f"G{row + 1}"), lang))
    state = (" checked" if is_ticked else "") + (" disabled" if is_locked else "")
    event = json.dumps({"do": "edit", "flag": row})
    return f"""<input type="checkbox" aria-label="{label}" title="{label}" data-input='{event}'{state}>"""
