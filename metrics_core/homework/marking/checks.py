"""What the teacher should know before trusting the marks, in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from metrics_core.homework.marking.answer_sheet import VARIANT, AnswerSheet, codes_in, holds_codes, is_detail
from metrics_core.homework.marking.judging import RIGHT, UNSURE
from metrics_core.homework.marking.marks import ClassMarks, Result, Script
from metrics_core.locales import LISTED_ITEMS, Label, Listing, Phrase, labels
from metrics_core.tables.reading import ENCODINGS

_FEWEST_ANSWERS = 6


def mark_text(mark: float | None) -> str:
    return "" if mark is None else f"{round(mark + 1e-9, 2):g}"


def _code_named(sheet: AnswerSheet, roles: Sequence[str], code: str) -> str:
    """The code of another worksheet, if the answers name one. A student's name is not searched."""
    columns = [n for n, role in enumerate(roles) if role == VARIANT or holds_codes(sheet, n)]
    texts = [sheet.title, *[row[n] for n in columns for row in [sheet.header, *sheet.rows]]]
    return next((other for text in texts for other in codes_in(text) if other != code), "")


def _number_kinds(results: Iterable[Result]) -> list[str]:
    return [r.judgement.kind for r in results if not r.blank.choices and r.judgement.kind not in UNSURE]


def _are_foreign(kinds: Sequence[str], most_right: float, most_explained: float) -> bool:
    """Whether so few numbers are right, or come from a known mistake, that they answer other questions."""
    right, explained = sum(kind in RIGHT for kind in kinds), len(kinds) - kinds.count("wrong")
    return (
        len(kinds) >= _FEWEST_ANSWERS
        and right <= most_right * len(kinds)
        and explained <= most_explained * len(kinds)
    )


def _by_blank(marks: ClassMarks) -> Iterator[tuple[Result, ...]]:
    return zip(*[script.results for script in marks.scripts if script.results], strict=True)


def wrong_worksheet(marks: ClassMarks) -> Phrase | None:
    """Why these answers seem to be for another worksheet, if they do."""
    code = marks.marker.worksheet.code
    if named := _code_named(marks.sheet, marks.roles, code):
        return Phrase("marking.doubt.code", named=named, code=code)
    kinds, by_chance = list[str](), 0.0
    for results, chance in zip(_by_blank(marks), marks.marker.chance(), strict=False):
        # A fixed table has the same answers under every seed.
        if chance < 1:
            more = _number_kinds(results)
            kinds += more
            by_chance += chance * len(more)
    right = sum(kind in RIGHT for kind in kinds)
    # Small tables have few answers between them, so many are right for any variant.
    is_chance = len(kinds) >= 3 * _FEWEST_ANSWERS and right <= min(
        by_chance + 0.1 * len(kinds), len(kinds) / 2
    )
    if is_chance or _are_foreign(kinds, 0.25, 0.6):
        return Phrase("marking.doubt.seed", right=right, total=len(kinds), code=code)
    return None


def _listed(items: Sequence[object]) -> Listing:
    return Listing("plain", items[:LISTED_ITEMS], len(items))


def column_title(sheet: AnswerSheet, column: int) -> object:
    heading = sheet.header[column]
    return Label(heading) if heading else Phrase("marking.column", number=column + 1)


def notices(marks: ClassMarks) -> Iterator[Phrase]:
    """What was not marked, or was guessed, in the table as a whole."""
    sheet = marks.sheet
    if sheet.encoding:
        yield Phrase("marking.notice.encoding", name=ENCODINGS.get(sheet.encoding, sheet.encoding))
    if sheet.other_sheets:
        yield Phrase("marking.notice.other_sheets", names=labels(sheet.other_sheets))
    if not any(sheet.header):
        yield Phrase("marking.notice.by_position" if VARIANT in marks.roles else "marking.notice.no_header")
    if VARIANT not in marks.roles and marks.marker.worksheet.count > 1:
        yield Phrase("marking.notice.no_variants")
    if marks.missing:
        yield Phrase("marking.notice.missing", labels=_listed(marks.missing))
    spare = [n for n, role in enumerate(marks.roles) if not role and not holds_codes(sheet, n)]
    if unused := [column_title(sheet, n) for n in spare if not is_detail(sheet.header[n])]:
        yield Phrase("marking.notice.unused", names=_listed(unused))
    foreign = [
        each[0].blank.label for each in _by_blank(marks) if _are_foreign(_number_kinds(each), 0.1, 0.4)
    ]
    if foreign and not wrong_worksheet(marks):
        yield Phrase("marking.notice.foreign", labels=_listed(foreign))


def query_phrase(script: Script, query: str, variants: int) -> Phrase:
    if query == "no_answers" and (notes := [r.text for r in script.results if r.judgement.kind != "blank"]):
        return Phrase("marking.query.only_note", text=Label(notes[0]))
    facts = {"text": Label(script.variant_text), "likelier": script.likelier_variant, "count": variants}
    said = Phrase(f"marking.query.{query}", variant=script.variant, **facts)
    if script.likelier_variant and query in ("no_variant", "unknown_variant"):
        return Phrase("blanks.joined", first=said, second=Phrase("marking.query.fits", **facts))
    return said


def unsure_phrase(result: Result) -> Phrase:
    """Why an answer has no mark yet."""
    if result.is_teachers:
        return Phrase("marking.unsure.mark", most=mark_text(result.blank.marks))
    return Phrase(f"marking.unsure.{result.judgement.kind}", text=Label(result.text))


def things_to_check(script: Script, marks: ClassMarks) -> list[Phrase]:
    """A student's queries and unmarked answers. The blank ones are listed together."""
    found = [query_phrase(script, query, marks.marker.worksheet.count) for query in script.queries]
    blank, missing = list[str](), list[str]()
    for result in () if script.may_be_absent else script.results:
        if result.mark is None and result.judgement.kind == "blank" and not result.is_teachers:
            (missing if result.blank.label in marks.missing else blank).append(result.blank.label)
        elif result.mark is None:
            found.append(Phrase("marking.labelled", label=result.blank.label, text=unsure_phrase(result)))
    grouped = {"marking.blanks": blank, "marking.notice.missing": missing}
    return found + [Phrase(key, labels=_listed(listed)) for key, listed in grouped.items() if listed]
