"""A lesson's text as HTML, with its numbers filled in. Whatever is faulty in it stays as it was typed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from metrics_core.locales import Code, Phrase, plain
from metrics_ui.lessons.model import Lesson, LessonError, shortened
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.placeholders import FULL_WIDTH_BRACES, PLACEHOLDER, Written, split, written

if TYPE_CHECKING:
    from markdown_it.token import Token

MOST_NUMBERS = 60
_EQUALS = re.compile(r"(?<![<>!=])=(\s*)$")
_UNKNOWN = Written("?")
_DIGIT_AT_END = re.compile(r"\d\}?$")
_FIRST_ARGUMENT = re.compile(r"(frac|binom)\s*(\{[^{}]*\}|\d)$")
_OPERAND_OR_SIGN_AT_END = re.compile(r"([-−+*/×·)]|\\(times|cdot|div|pm)|(?<![a-zA-Z\\])[a-zA-Z])$")


def _as_tex(number: str) -> str:
    if not number[-1].isdigit():
        return rf"\text{{{number}}}"
    number = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", number.replace("−", "-"))
    return re.sub(r"e(-?\d+)$", r"\\times 10^{\1}", number)


def _needs_brackets(before: str, number: str, after: str) -> bool:
    """Whether a number would otherwise read as another: (−2)², 1 − (−2), (2/3)² or 2(5)."""
    is_negative, before = number.startswith("−"), before.rstrip()
    if _FIRST_ARGUMENT.search(before):
        return False
    if after.lstrip().startswith("^") and not number.replace(".", "").isdigit():
        return True
    return bool(_DIGIT_AT_END.search(before) or (is_negative and _OPERAND_OR_SIGN_AT_END.search(before)))


class TextWriter:
    """Writes the texts of one part, and gathers their `faults`.

    `live` has the part's numbers for a table that the learner has edited. With `follows` they are written
    in place of the teacher's, and otherwise after them.
    """

    def __init__(self, numbers: Numbers, live: Numbers | None = None, follows: bool = False) -> None:
        self.numbers, self._live, self._follows = numbers, live, follows
        self.faults: list[LessonError] = []
        self._quoted: set[str] = set()

    @classmethod
    def of(cls, lesson: Lesson, index: int) -> TextWriter:
        return cls(Numbers(lesson, index))

    @classmethod
    def of_head(cls, lesson: Lesson) -> TextWriter:
        """For the introduction and the closing words, which can quote any part."""
        return cls.of(lesson, len(lesson.parts))

    def html(self, text: str) -> Markup:
        """Paragraphs, lists and the like."""
        return self._render(text, is_inline=False)

    def inline(self, text: str) -> Markup:
        """For a button or a heading."""
        return self._render(text, is_inline=True)

    def _render(self, text: str, is_inline: bool) -> Markup:
        if not text.strip():
            return Markup()
        from metrics_ui.lessons.markdown import parser

        text = FULL_WIDTH_BRACES.sub(r"{{\1}}", text)
        tokens = parser().parseInline(text) if is_inline else parser().parse(text)
        for children in [token.children for token in tokens if token.children]:
            for place, token in enumerate(children):
                if token.type == "maths":
                    token.meta["html"] = self._maths(token)
                elif token.type == "placeholder":
                    before = next((t for t in reversed(children[:place][-4:]) if t.content), None)
                    token.meta["html"] = self._placeholder(token.content, before)
        return Markup(parser().renderer.render(tokens, parser().options, {}).strip())

    def _number(self, placeholder: str) -> tuple[Written, Written]:
        """The number on the teacher's table and on the learner's."""
        expression, style = split(placeholder)
        if expression not in self._quoted and len(self._quoted) >= MOST_NUMBERS:
            raise LessonError("too_many_numbers", most=MOST_NUMBERS)
        self._quoted.add(expression)
        given = written(self.numbers.value(expression), style)
        try:
            return given, written(self._live.value(expression), style) if self._live else given
        except LessonError:
            return given, _UNKNOWN

    def _placeholder(self, placeholder: str, before: Token | None) -> str:
        try:
            given, now = self._number(placeholder)
        except LessonError as fault:
            self.faults.append(fault)
            return Markup('<span class="faulty">{}</span>').format(f"{{{{{placeholder}}}}}")
        shown = now if self._follows else given
        if not shown.is_exact and before and before.type == "text":
            before.content = _EQUALS.sub(r"≈\1", before.content)
        if now == given or (now is _UNKNOWN and not self._follows):
            return escape(shown.text)
        if self._follows:
            return Markup('<span class="quoted">{}</span>').format(now.text)
        note = plain(Phrase("player.now", value=now.text), self.numbers.lesson.language)
        return Markup('{}<span class="quoted now">{}</span>').format(given.text, note)

    def _maths(self, token: Token) -> str:
        from metrics_ui.lessons.maths import mathml

        tex, *rest = PLACEHOLDER.split(token.content)
        for placeholder, following in zip(rest[::2], rest[1::2], strict=True):
            tex = self._with_number(tex, placeholder, following) + following
        # Between double quotes, TOML reads the \t of \times and \text as a tab.
        html = None if re.search(r"\t[a-z]", tex) else mathml(tex, token.meta["is_block"])
        if html is None:
            self.faults.append(LessonError("maths", text=Code(shortened(token.markup))))
        return html or Markup('<span class="faulty">{}</span>').format(token.markup)

    def _with_number(self, tex: str, placeholder: str, following: str) -> str:
        """TeX has double braces of its own, as in x^{{a}} and \\frac{{TP}}{{TP + FP}}. They stay."""
        expression, style = split(placeholder)
        bare = re.sub(r"\(.*?=.*?\)|\[.*?\]", "", expression)
        if "\\" in bare or bare != bare.lower():
            return f"{tex}{{{{{placeholder}}}}}"
        try:
            given, now = self._number(placeholder)
        except LessonError as fault:
            may_be_tex = fault.id in ("unknown_number", "malformed", "no_table") and not style
            if not may_be_tex or re.search("[a-z]{4}", bare):
                self.faults.append(fault)
            return f"{tex}{{{{{placeholder}}}}}"
        text, is_exact = now if self._follows else given
        if re.search(r"\\text[a-z]*\{[^{}]*$", tex):
            return tex + text
        number = rf"\left({_as_tex(text)}\right)" if _needs_brackets(tex, text, following) else _as_tex(text)
        return (tex if is_exact else _EQUALS.sub(r"\\approx ", tex)) + f"{{{number}}}"
