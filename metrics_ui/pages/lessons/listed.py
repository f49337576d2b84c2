"""The numbers that the editor offers, in words, and the question that it suggests for each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.locales import Listing, Phrase, lookup, plain
from metrics_core.render.composer import Composer
from metrics_core.render.text import prose_text
from metrics_core.render.writer import RenderContext
from metrics_ui.lessons.aliases import COUNTED
from metrics_ui.lessons.expressions import reference
from metrics_ui.lessons.listing import described, plain_name
from metrics_ui.lessons.numbers import Numbers, Quotable
from metrics_ui.lessons.placeholders import written

# The capital of "Precision" or "A rank", but not of "BLEU", "R-precision" or a person's name.
_PLAIN_CAPITAL = re.compile(r"^(?!Jaccard|Huber|Tweedie|Wilson)[A-Z](?=[a-z]+\b(?!')| )")

_MARKUP = re.compile(r"[`${}\n]")


@dataclass(frozen=True, slots=True)
class ListedNumber:
    name: str
    first_name: str
    meaning: str
    value: str
    is_earlier: bool
    # Its name in a question, which stays true if the threshold changes.
    title: str
    # What a quantity of the working is taken for, such as a row.
    place: str

    def compared_with(self, before: ListedNumber, lang: str) -> str:
        """A prediction between two unlike numbers."""
        names = [
            Phrase("authoring.first_question.placed", name=each.title, place=each.place)
            if each.place
            else each.title
            for each in (before, self)
        ]
        return plain(Phrase("authoring.first_question.unlike", before=names[0], after=names[1]), lang)

    def question(self, kind: str, lang: str) -> str:
        key = f"authoring.first_question.{kind}{'_at' if self.place else ''}"
        return plain(Phrase(key, name=self.title, place=self.place), lang)


def _text(item: object, lang: str) -> str:
    return prose_text(Composer(lang, RenderContext()).prose(item), lang)


def _in_sentence(definition: str, lang: str) -> str:
    """A quantity's name, without the rest of its definition, which would say how to work it out."""
    name = _PLAIN_CAPITAL.sub(lambda found: found[0].lower(), definition) if lang == "en" else definition
    for pattern, words in lookup("authoring.first_question.shortening", lang):
        name = re.sub(pattern, words, name)
    return name


def listed(number: Quotable, lang: str) -> ListedNumber:
    meaning, place = _text(number.meaning, lang).strip(), ""
    if number.quantity:
        definition, place = [_text(each, lang) for each in number.quantity]
        title = _in_sentence(definition, lang)
        meaning = meaning[:1].upper() + meaning[1:] if meaning.startswith(place) else meaning
    else:
        title = plain(plain_name(number.name), lang) if number.name in COUNTED else meaning.rstrip(".。")
    value, is_earlier = written(number.value).text, number.part is not None
    return ListedNumber(number.name, number.first_name, meaning, value, is_earlier, title, place)


def _as_code(text: str) -> str:
    return f"`{_MARKUP.sub('', text).strip() or '?'}`"


def unlisted(numbers: Numbers, name: str, lang: str) -> ListedNumber:
    """Whatever was typed. Arithmetic, and a name that gives no number, stand as they are."""
    if (found := numbers.found(name)) is None or found.cell is None:
        return ListedNumber(name, name, name, "", False, _as_code(name), "")
    wanted = reference(name)
    meaning, places = described(found, found.cell)
    title = _text(meaning, lang)
    if (earlier := numbers.part_of(wanted)) is not None:
        places.insert(0, Phrase("authoring.first_question.part", number=earlier + 1))
    symbol = found.cell.quantity.symbol
    if found.position is None and not (symbol and symbol.id in COUNTED):
        places = places or [Phrase("lesson_file.whole")]
    title = _in_sentence(title, lang) if places else title
    if options := ", ".join(f"{key}={text}" for step in wanted.steps for key, text in step.options):
        title = plain(Phrase("authoring.first_question.with", name=title, options=_as_code(options)), lang)
    place = _text(Listing("plain", places, len(places)), lang) if places else ""
    return ListedNumber(name, name, title, written(found.value).text, earlier is not None, title, place)


def distinct(numbers: Sequence[ListedNumber], chosen: str = "") -> list[ListedNumber]:
    """Each number once: under the `chosen` name if that is one of its names, or else under its first."""
    kept = {each.first_name: each for each in numbers if each.name in (each.first_name, chosen)}
    return list(kept.values())
