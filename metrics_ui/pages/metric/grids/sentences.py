"""Rows of sentences. A row's fields lie one under another, so that each has the editor's whole width."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from unicodedata import east_asian_width

from markupsafe import Markup, escape

from metrics_core.locales import Phrase, plain
from metrics_ui.pages.markup import render_cached
from metrics_ui.pages.metric.rows_html import INVALID, Light, cell_label, row_ends
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.kinds import kind_of

# In Latin letters: about what a field holds on a phone, and on a laptop.
_LONG, _LONGER = 32, 42
_AS_SPACES = str.maketrans("\r\n", "  ")


def grid_html(editor: TableEditor, light: Light, faulty: Collection[object], is_locked: bool) -> str:
    titles = [(f"reference{'_n' if part else ''}", part) for _, part in editor.view.titles[:-1]]
    return sentences_html(editor, [*titles, ("prediction", "")], light, faulty, is_locked)


def sentences_html(
    editor: TableEditor,
    titles: Sequence[tuple[str, str]],
    light: Light,
    faulty: Collection[object],
    is_locked: bool,
    below: Callable[[int], str] = lambda row: "",
) -> str:
    """`titles` has the key of each field's name, and its number. `below` adds a cell to a row."""
    view, lang, rows = editor.view, editor.lang, editor.visible_rows
    longest = kind_of(editor.metric).longest_cell
    settings = (
        f' maxlength="{longest}" autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"'
    )
    settings += " readonly" if is_locked else ""
    columns = []
    for place, (title, number) in enumerate(titles):
        name = str(escape(" ".join(view.titles[place]).strip()))
        before, after = [part.format(column=name) for part in cell_label(lang).split("{row}")]
        tone = "predicted" if place == len(titles) - 1 else "words" if title == "words" else "true"
        heading, cells = _title(title, number, lang), []
        for row, text in zip(rows, view.columns[place].window(rows), strict=True):
            shown, size = escape(text.translate(_AS_SPACES)), _size(text)
            copy = f'<span class="wrapped" aria-hidden="true">{shown}</span>' if size else ""
            fault = INVALID if (row, place) in faulty else ""
            cells.append(
                f'<td class="{tone} {size} {light(row, place)}" data-title="{heading}">'
                f'<input type="text" value="{shown}" aria-label="{before}{row + 1}{after}" '
                f'data-column="{name}" data-place="{place}" dir="auto"{settings}{fault}>{copy}</td>'
            )
        columns.append(cells)
    body = [
        ("".join(cells) + below(row)).join(row_ends(row + 1, lang))
        for row, *cells in zip(rows, *columns, strict=True)
    ]
    references = len(titles) - 1 if editor.metric.inputs.widens_by and not is_locked else 0
    return render_cached("sentences", lang, {"body": Markup("".join(body))}, references=references)


def _size(text: str) -> str:
    """The class of a text that may not fit its field, and so has a wrapped copy."""
    width = len(text)
    if width <= _LONGER and not text.isascii():
        width += sum([east_asian_width(character) in "WF" for character in text])
    return "long longer" if width > _LONGER else "long" if width > _LONG else ""


@lru_cache(maxsize=128)
def _title(key: str, number: str, lang: str) -> str:
    return str(escape(plain(Phrase(f"sheet.sentence.{key}", number=number), lang)))
