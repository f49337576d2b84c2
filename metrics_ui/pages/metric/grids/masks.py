"""Two masks to paint. static/images.js carries the strokes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import lru_cache

from markupsafe import Markup, escape

from metrics_core.inputs.masks import shape_text
from metrics_core.locales import Phrase, plain
from metrics_ui.pages.markup import render_cached
from metrics_ui.pages.metric.rows_html import Light
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.mask_edits import MOST_PAINTED, is_paintable, rows_of, shape_of

# The stylesheet has so many colours, apart from the background's.
_COLOURS = 5
_MOST_BRUSHES = 12


def _colour(value: str, ignored: str, is_binary: bool) -> str:
    if value in ("0", ignored):
        return "ignored" if value == ignored else "c0"
    return "c1" if is_binary else f"c{(int(value) - 1) % _COLOURS + 1}"


@lru_cache(maxsize=2048)
def _pixel_label(lang: str, argument: str, row: int, column: int) -> str:
    return str(
        escape(plain(Phrase("sheet.masks.pixel", mask=argument, row=row + 1, column=column + 1), lang))
    )


def _body(
    editor: TableEditor,
    side: int,
    rows: Sequence[str],
    colours: dict[str, str],
    light: Light,
    is_locked: bool,
) -> Markup:
    argument, lines = editor.metric.inputs.arguments[side], []
    for row, line in enumerate(rows):
        pixels = line.split()
        cells = [
            f'<td class="{light(row, side * len(pixels) + column)}">'
            f'<button type="button" class="{colours[value]}{" long" if len(value) > 2 else ""}"'
            f' tabindex="{-1 if row or column else 0}"{" disabled" if is_locked else ""}'
            f' aria-label="{_pixel_label(editor.lang, argument, row, column)}{value}">{value}</button></td>'
            for column, value in enumerate(pixels)
        ]
        lines.append(f'<tr><th scope="row">{row + 1}</th>{"".join(cells)}</tr>')
    return Markup("".join(lines))


def grid_html(editor: TableEditor, light: Light, faulty: Collection[object], is_locked: bool) -> str:
    view = editor.view
    masks = list(map(rows_of, view.columns))
    shapes, is_binary = tuple(map(shape_of, masks)), "ignore_index" not in view.options
    ignored = editor.reading.options.get("ignore_index")
    ignored = str(ignored) if isinstance(ignored, int) else ""
    bodies, brushes = {}, tuple[tuple[str, str], ...]()
    if is_paintable(*masks):
        usual = [str(value) for value in range(2 if is_binary else _COLOURS + 1)]
        present = sorted({value for rows in masks for row in rows for value in row.split()}, key=int)
        values = dict.fromkeys(filter(None, [*usual, ignored, *present]))
        colours = {value: _colour(value, ignored, is_binary) for value in values}
        brushes = tuple(colours.items())[: 2 if is_binary else _MOST_BRUSHES]
        bodies = {
            f"body{n}": _body(editor, n, rows, colours, light, is_locked) for n, rows in enumerate(masks)
        }
    return render_cached(
        "masks",
        editor.lang,
        bodies,
        shapes=shapes,
        sizes=tuple(map(shape_text, shapes)),
        brushes=brushes,
        is_binary=is_binary,
        is_locked=is_locked,
        most=MOST_PAINTED,
    )
