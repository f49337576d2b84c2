"""The teacher's key: a grid of all answers, which is also a CSV, and then each variant's short working."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape

from metrics_core.homework.markup import subscripted
from metrics_core.homework.sheets import document, marks_html, say, title_of
from metrics_core.homework.variant import Part, Variant
from metrics_core.homework.worksheet import Worksheet
from metrics_core.locales import lookup

# Characters across the page, at the grid's size of type.
_GRID_WIDTH = 124
_ROWS_ON_A_PAGE = 30
_MOST_WRONG = 3
# A teacher sees these at a glance.
_OBVIOUS = ("percentage", "not_divided", "total_cost_given")


def _bands(rows: Sequence[Sequence[str]]) -> Iterator[range]:
    """Runs of columns that fit across the page, after the first column."""
    start, used = 1, 0.0
    for place, column in enumerate(list(zip(*rows, strict=True))[1:], start=1):
        width = max(map(len, column)) + 1.3
        if used + width > _GRID_WIDTH - 8:
            yield range(start, place)
            start, used = place, 0
        used += width
    yield range(start, len(rows[0]))


def _grid(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(row: Sequence[str], band: range, tag: str) -> str:
        return f"<tr><th>{row[0]}</th>{''.join([f'<{tag}>{row[n]}</{tag}>' for n in band])}</tr>"

    return "".join(
        f'<div class="table"><table class="answers"><thead>{line(head, band, "th")}</thead>'
        f"<tbody>{''.join([line(row, band, 'td') for row in rows[start : start + _ROWS_ON_A_PAGE]])}</tbody>"
        "</table></div>"
        for start in range(0, len(rows), _ROWS_ON_A_PAGE)
        for band in _bands([head, *rows])
    )


class AnswerWriter:
    """A row for each variant, and a column for each blank."""

    def __init__(self, worksheet: Worksheet, lang: str) -> None:
        self.labels, self.rows = list[str](), list[list[str]]()

    def add(self, variant: Variant) -> None:
        blanks = variant.blanks
        self.labels = [blank.label for blank in blanks]
        self.rows.append([str(variant.number), *[blank.text for blank in blanks]])

    def finish(self) -> bytes:
        # It holds only numbers, labels and the letters of choices, so nothing can be taken for a formula.
        return "".join([",".join(row) + "\r\n" for row in (["variant", *self.labels], *self.rows)]).encode()


class KeyWriter:
    def __init__(self, worksheet: Worksheet, lang: str) -> None:
        self._worksheet, self._lang, self._answers = worksheet, lang, AnswerWriter(worksheet, lang)
        self._legend, self._variants = "", list[str]()
        # Each mistake is worded once, and the workings give its number.
        self._mistakes: dict[str, int] = {}
        # Each part's symbols are defined once too.
        self._symbols: dict[tuple[str, str], None] = {}
        self._joint = lookup("homework.semicolon", lang)

    def _wrong_answers(self, part: Part) -> str:
        if len(part.blanks) > 1:
            return ""
        (blank,), numbers = part.blanks, dict[str, int]()
        early = [blank.written(value) for value in blank.early]
        for wrong in blank.each_wrong():
            text = blank.written(wrong.value)
            if wrong.id not in _OBVIOUS and text not in early and text not in numbers:
                numbers[text] = self._mistakes.setdefault(wrong.title, len(self._mistakes) + 1)
                if len(numbers) == _MOST_WRONG:
                    break
        listed = [f"{text}<sup>({number})</sup>" for text, number in numbers.items()]
        accepted = f"<br>{say('early', self._lang, values=', '.join(early))}" if early else ""
        return accepted + (f"&emsp;<small>✗&nbsp;{' '.join(listed)}</small>" if listed else "")

    def _solution(self, part: Part) -> str:
        lines = part.find_working()
        if part.blanks[0].choices:
            # Why a choice is right is the same in every variant, so only the first says it.
            working = "<br>".join(map(escape, lines[:1] if self._variants else lines))
        else:
            working = self._joint.join(map(escape, lines))
        if part.derivation:
            working = subscripted(working)
            for meaning in part.find_symbols():
                self._symbols[part.label, meaning] = None
        answer = "" if part.grid else f"<b>{part.blanks[0].text}</b>&emsp;"
        return f"<p><b>{part.label}</b>{answer}{working}{self._wrong_answers(part)}</p>"

    def add(self, variant: Variant) -> None:
        self._answers.add(variant)
        self._legend = self._legend or " · ".join(
            f"<b>{part.label}</b> {escape(part.title)} ({marks_html(part.marks, self._lang)})"
            for part in variant.parts
        )
        heading = say("variant", self._lang, number=variant.number)
        self._variants.append(f"<h2>{heading}</h2>{''.join(map(self._solution, variant.parts))}")

    def finish(self) -> bytes:
        worksheet, lang, answers = self._worksheet, self._lang, self._answers
        title = say("key", lang, title=title_of(worksheet, lang))
        # The seed gives the key to anyone who has it.
        seed = say("seed", lang, code=worksheet.code, seed=worksheet.seed)
        grid = _grid([say("variants", lang), *answers.labels], answers.rows)
        mistakes = "".join(f"<p><b>({n})</b>{escape(text)}</p>" for text, n in self._mistakes.items())
        note = f"<div>{say('mistakes_text', lang)}</div>" if mistakes else ""
        mistakes = mistakes and f"<h2>{say('mistakes', lang)}</h2>{mistakes}"
        symbols = "".join(
            f"<p><b>{label}</b>{subscripted(escape(text))}</p>"
            for label, text in sorted(self._symbols, key=lambda each: answers.labels.index(each[0]))
        )
        symbols = symbols and f"<h2>{say('symbols', lang)}</h2>{symbols}"
        body = (
            f'<div class="paper key"><h1>{title}</h1><p class="legend">{seed}</p>{grid}'
            f'<p class="legend">{self._legend}</p>'
            f'<div class="solutions">{note}{symbols}{"".join(self._variants)}{mistakes}</div></div>'
        )
        return document(title_of(worksheet, lang), body, lang)
