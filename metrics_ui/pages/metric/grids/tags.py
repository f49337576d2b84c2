"""Tagged sentences: the words and both sides' tags as lines, with a menu of tags under each word."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from markupsafe import escape

from metrics_core.locales import Phrase, plain
from metrics_ui.pages.metric.grids.sentences import sentences_html
from metrics_ui.pages.metric.rows_html import Light
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.kinds.tags import tags_in, words_in

_TITLES = ("words", ""), ("true_tags", ""), ("predicted_tags", "")
_USUAL_TYPES = ("PER", "LOC", "ORG")
# With more tokens on the page than this, only the sentence last edited or chosen has menus.
_MOST_MENUS = 40
_MOST_TYPES = 12


def grid_html(editor: TableEditor, light: Light, faulty: Collection[object], is_locked: bool) -> str:
    rows = editor.visible_rows
    words, *sides = [column.window(rows) for column in editor.view.columns]
    true, predicted = [list(map(tags_in, side)) for side in sides]
    types = sorted({tag[2:] for tags in true + predicted for tag in tags if tag[1:2] == "-" and tag[2:]})
    types += [name for name in _USUAL_TYPES if name not in types and set(types) <= set(_USUAL_TYPES)]
    choices = ["O", *[f"{prefix}-{name}" for name in types[:_MOST_TYPES] for prefix in "BI"]]
    is_short, chosen = sum(map(len, true)) <= _MOST_MENUS, (editor.focus_row(rows.stop) or rows.start + 1) - 1

    def menus(row: int) -> str:
        at = row - rows.start
        tags = true[at], predicted[at]
        names = words_in(words[at], len(tags[0])) or list(map(str, range(1, len(tags[0]) + 1)))
        is_offered = not is_locked and (is_short or row == chosen) and len(names) <= _MOST_MENUS
        if not is_offered or not len(names) == len(tags[0]) == len(tags[1]):
            return '<td class="tagged" hidden></td>'
        cards = [
            _card(row, n, token, choices, editor.lang)
            for n, token in enumerate(zip(names, *tags, strict=True))
        ]
        return f'<td class="tagged">{"".join(cards)}</td>'

    return sentences_html(editor, _TITLES, light, faulty, is_locked, menus)


def _card(row: int, place: int, token: Sequence[str], choices: Sequence[str], lang: str) -> str:
    word, *tags = token
    menus = []
    for column, tag in enumerate(tags, start=1):
        label = Phrase(f"sheet.sentence.{_TITLES[column][0]}_of", word=word, token=place + 1, row=row + 1)
        event = f'{{"do": "edit", "row": {row}, "column": {column}, "token": {place}}}'
        options = [
            f'<option value="{text}"{" selected" if choice == tag else ""}>{text}</option>'
            for choice in dict.fromkeys([*choices, tag])
            for text in [escape(choice)]
        ]
        name = escape(plain(label, lang))
        menus.append(f"<select aria-label=\"{name}\" data-input='{event}'>{''.join(options)}</select>")
    differs = ' class="differs"' if tags[0] != tags[1] else ""
    return f"<span{differs}><bdi>{escape(word)}</bdi>{''.join(menus)}</span>"
