"""The grid of rows. Its cells are written here, since a template takes several times as long over each."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache, partial
from unicodedata import east_asian_width

from markupsafe import Markup, escape

from metrics_core.locales import Phrase, lookup, plain
from metrics_core.registry import Metric
from metrics_ui.pages.markup import render_cached
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.kinds import kind_of
from metrics_ui.table.problems import LONGEST_CELL

INVALID = ' aria-invalid="true" aria-describedby="problems"'
_LONGEST_PART_NAME = 20
# In characters. A text up to the first fits any cell, and a cell grows with its text up to the second.
_NARROWEST, _WIDEST = 3, 20
_nouns: dict[str, str] = {}

# The class of the cell at a row and a column: lit, dim or none.
Light = Callable[[int, int], str]


def row_noun(metric: Metric) -> str:
    """The metric's working says what a row is. The page must know even while its table has no score."""
    if metric.name not in _nouns:
        rows = metric.solve(metric.examples[0]).rows
        _nouns[metric.name] = rows.noun if rows.kind == "row" else "row"
    return _nouns[metric.name]


def rows_html(editor: TableEditor, light: Light, faulty: Collection[object], is_locked: bool) -> str:
    view, parts = editor.view, editor.visible_parts
    split, titles = len(view.true_sources), view.titles
    places = [*(parts if split > 1 else [0]), *[split + part for part in parts], *view.third_places]
    if view.is_weighted:
        places.append(len(view.sources) - 1)
    lang, rows = editor.lang, editor.visible_rows
    columns = []
    for place in places:
        name, texts = " ".join(titles[place]).strip(), view.columns[place].window(rows)
        divide = "divide " if place == split + parts.start else ""
        inputs = cell_fields(name, place, zip(rows, texts, strict=True), faulty, is_locked, lang)
        columns.append(
            [
                f'<td class="{divide}{light(row, place)}">{field}</td>'
                for row, field in zip(rows, inputs, strict=True)
            ]
        )
    # No text lies between rows, so one that the browser has sketched keeps its element.
    kind, noun = kind_of(editor.metric), row_noun(editor.metric)
    ends = (
        partial(_fixed_row_ends, kind.name, kind.fixed_height)
        if kind.fixed_height
        else partial(row_ends, noun=noun)
    )
    body = ["".join(cells).join(ends(row + 1, lang)) for row, *cells in zip(rows, *columns, strict=True)]
    part_names = view.part_names if split > 1 else []
    return render_cached(
        "rows",
        lang,
        {"body": Markup("".join(body))},
        inputs=editor.metric.inputs,
        noun=noun,
        split=split,
        parts=parts,
        titles=tuple([(place, *titles[place]) for place in places]) if view.width > 1 else (),
        part_names=tuple([name[:_LONGEST_PART_NAME] for name in part_names[parts.start : parts.stop]]),
        class_widths=tuple([min(_width(titles[place][1]), _WIDEST) for place in places])
        if view.classes
        else (),
        scored_class=view.scored_class,
        has_classes=bool(view.classes),
        are_logits=view.options.get("from_logits") == "True",
        are_distances=view.options.get("metric") == "precomputed",
        is_weighted=view.is_weighted,
        can_remove=view.width > kind.fewest_columns,
        is_summary=kind.name in lookup("sheet.row_heading", "en"),
        faulty=frozenset([at for at in faulty if isinstance(at, str)]),
    )


def cell_fields(
    name: str,
    place: int,
    texts: Iterable[tuple[int, str]],
    faulty: Collection[object],
    is_locked: bool,
    lang: str,
) -> list[str]:
    """The `<input>` for each row and its text, down one column."""
    column = str(escape(name))
    before, after = [part.format(column=column) for part in cell_label(lang).split("{row}")]
    identity = f'{after}" data-column="{column}" data-place="{place}"'
    settings = f' maxlength="{LONGEST_CELL}" autocomplete="off" autocapitalize="off" spellcheck="false"'
    if is_locked:
        settings = f" readonly{settings}"
    fields = []
    for row, text in texts:
        width = len(text) if text.isascii() else _width(text)
        style = f' style="min-width: {min(width, _WIDEST) * 4 // 3 + 1}ch"' if width > _NARROWEST else ""
        fault = INVALID if (row, place) in faulty else ""
        fields.append(
            f'<input type="text" value="{escape(text)}" aria-label="{before}{row + 1}{identity}'
            f"{style}{settings}{fault}>"
        )
    return fields


def _width(text: str) -> int:
    """In digits. A Chinese character is as wide as two."""
    return len(text) + sum([east_asian_width(character) in "WF" for character in text[:_WIDEST]])


@cache
def cell_label(lang: str) -> str:
    return str(escape(plain(Phrase("sheet.cell_label", column="{column}", row="{row}"), lang)))


def named_row_ends(name: str, trace: Phrase, remove: Phrase, lang: str) -> tuple[str, str]:
    """The HTML before a row's cells, and after them. The phrases label its two buttons."""
    trace_label, remove_label = escape(plain(trace, lang)), escape(plain(remove, lang))
    return (
        '<tr><th scope="row" class="row-number"><button type="button" tabindex="-1" data-trace-row '
        f'aria-label="{trace_label}">{escape(name)}</button></th>',
        '<td class="row-action"><button type="button" class="remove" tabindex="-1" data-remove-row '
        f'aria-label="{remove_label}">×</button></td></tr>',
    )


@lru_cache(maxsize=1024)
def row_ends(number: int, lang: str, name: str = "", noun: str = "row") -> tuple[str, str]:
    """For a row that is known by its number, even if it is headed by a `name`."""
    trace, remove = Phrase(f"page.{noun}_title", row=number), Phrase("sheet.remove.row", row=number)
    return named_row_ends(name or str(number), trace, remove, lang)


def _fixed_row_ends(kind: str, height: int, number: int, lang: str) -> tuple[str, str]:
    """In a table of so many rows, they may have names, and only a row too many can be removed."""
    if number > height:
        return row_ends(number, lang)
    names = lookup("sheet.row_names", lang).get(kind)
    start, end = row_ends(number, lang, names[number - 1] if names else "")
    if kind == "box":
        # A coordinate is no sample, so it has no part of its own to trace.
        start = f'<tr><th scope="row" class="row-number unbroken">{escape(names[number - 1])}</th>'
    return start, end.replace("<button ", "<button hidden ")
