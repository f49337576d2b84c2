"""Labelled texts as samples: which are the references, which prediction is scored, and which go together."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from metrics_core.locales import Label, Phrase
from metrics_core.tables.texts.fields import Answer, Fields, OneSide, Question, fault
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.labelled_lines import Labelled, is_plural, stem

# The answer that pairs the first prediction with the first reference, and so on.
_EACH = "each"
_SYSTEM = re.compile(r"(?i)sys|model|系统|模型")


def _which(side: str, names: Iterable[str], *more: Answer) -> Question:
    flag = "true" if side == "true" else "pred"
    answers = [Answer(Label(name), side, flag, name) for name in dict.fromkeys(names)]
    return Question("which.text.true" if side == "true" else "which.candidate", [*more, *answers])


def _named(texts: Sequence[Labelled], name: str) -> list[Labelled]:
    return [each for each in texts if name.casefold() in (each.label.casefold(), stem(each.label).casefold())]


def _of_side(texts: Sequence[Labelled], side: str | None) -> list[Labelled]:
    return [each for each in texts if each.side == side]


def _references(texts: Sequence[Labelled], file: TextFile, is_transcript: bool) -> list[Labelled]:
    if found := _named(texts, file.true) or _of_side(texts, "true"):
        return found
    either = _of_side(texts, "either") or (_of_side(texts, "text") if is_transcript else [])
    if _of_side(texts, "predicted") and len({stem(each.label) for each in either}) == 1:
        return either
    if not (names := [each.label for each in texts if each.side != "predicted"]) or len(texts) < 2:
        raise OneSide("one_side")
    stems = list(map(stem, names))
    raise _which("true", stems if len(set(stems)) > 1 or len(names) < len(texts) else names)


def _predictions(texts: Sequence[Labelled], file: TextFile) -> list[Labelled]:
    if not texts:
        raise OneSide("one_side")
    if found := _named(texts, file.predicted):
        return found
    if found := _of_side(texts, "predicted") or _of_side(texts, "either"):
        # A label that is not known may be another system's.
        return sorted(found + _of_side(texts, None), key=lambda each: each.line)
    if len({stem(each.label) for each in texts}) == 1 and (file.true or file.predicted):
        return list(texts)
    raise _which("predicted", [stem(each.label) for each in texts])


def labelled_fields(
    texts: Sequence[Labelled], file: TextFile, is_transcript: bool, takes_several: bool
) -> Fields:
    """A column of references and one of predictions. `takes_several` references says how lists pair up."""
    texts = [each for each in texts if each.side not in ("id", "other")]
    true = _references(texts, file, is_transcript)
    lines = {each.line for each in true}
    predicted = _predictions([each for each in texts if each.line not in lines], file)
    ordered = sorted(true + predicted, key=lambda each: each.line)
    runs = [list(run) for _, run in groupby(ordered, lambda each: each.line in lines)]
    if len(runs) % 2:
        raise fault("labelled", line=runs[-1][0].line)
    samples = list(zip(runs[::2], runs[1::2], strict=True))
    samples = samples if ordered[0].line in lines else [(b, a) for a, b in samples]
    rows = [row for sample in samples for row in _rows(*sample, file, takes_several, len(samples) == 1)]
    columns = [[[each.text for each in own] for own, _ in rows], [[each.text] for _, each in rows]]
    name = rows[0][1].label if len({each.label for _, each in rows}) == 1 else stem(rows[0][1].label)
    return Fields([stem(true[0].label), name], columns, [0] * len(rows))


def _rows(
    true: list[Labelled], predicted: list[Labelled], file: TextFile, takes_several: bool, is_only: bool
) -> list[tuple[list[Labelled], Labelled]]:
    """The samples in a run of references and the run of predictions next to it."""
    first, names = predicted[0], [each.label for each in predicted]
    is_list, is_even = len(set(names)) == 1, len(true) == len(predicted)
    if first.is_listed and true[0].is_listed and is_list and not is_even:
        is_one = not is_plural(first.label) and not predicted[1:]
        if not (is_one and (takes_several or len({each.label for each in true}) > 1)):
            raise fault("blocks", one=len(true), other=len(predicted))
    if not predicted[1:]:
        return [(true, first)]
    is_numbered = len(set(map(stem, names))) == 1
    if is_even and not is_list and {n[len(stem(n)) :] for n in names} == {_number(each) for each in true}:
        by_number = {_number(each): each for each in predicted}
        predicted = [by_number[_number(each)] for each in true] if len(by_number) == len(true) else predicted
    # Candidate 1 and 2 may be rival translations of a sentence with two references.
    is_paired = is_list or (is_numbered and not takes_several and not _SYSTEM.search(first.label))
    if is_even and (file.predicted == _EACH or is_paired) and (is_only or first.is_listed or not is_list):
        return [([each], other) for each, other in zip(true, predicted, strict=True)]
    if is_list and not is_only:
        raise fault("labelled", line=predicted[1].line)
    if is_list:
        names = [f"{first.label} {n}" for n in range(1, len(names) + 1)]
        if file.predicted in names:
            return [(true, predicted[names.index(file.predicted)])]
    pairs = Answer(Phrase("data.each_pair"), "predicted", "pred", _EACH)
    raise _which("predicted", names, *[pairs] * (is_even and is_numbered))


def _number(text: Labelled) -> str:
    return text.label[len(stem(text.label)) :]
