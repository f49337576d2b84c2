"""Reading a special kind of input with the options that it states, and asking what it leaves open."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from metrics_core import InputError
from metrics_core.locales import Code, Label, Phrase, plain
from metrics_core.registry import Metric
from metrics_core.tables.reading import cells_of
from metrics_core.tables.texts.file import LayoutQuestion
from metrics_core.tables.texts.names import side_named, side_of_heading
from metrics_core.tables.texts.stated_options import EDGE_LINES, Statement, stated_in_code, stated_in_text
from metrics_core.tables.texts.variables import VALUES_ONLY, is_code
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import SpecialInput
from metrics_ui.table.problems import Fix, ProblemError
from metrics_ui.table.questions import MOST_ANSWERS, flag
from metrics_ui.table.source import Source

_LONGEST_SEARCHED = 200_000
_TAGGED = re.compile(r"[\s,](?:O|[BIESMLU]-\S+)$|^(?i:tokens?|words|sentence)[ \d]*:")
_NOTES = "data.match.options", "data.match.code_options"


def _side_labelled(line: str) -> str | None:
    label = re.match(r"([^:：=]{1,30})[:：]", line)
    return side_of_heading(label[1]) if label else None


def _is_sentence(line: str) -> bool:
    label = re.match(r"([^:=]{1,30}):", line)
    return bool(label and side_named(label[1], ("true", "predicted", "either", "text")))


def _titles_end(text: str) -> int:
    """Where the header of a table of sentences begins, or 0."""
    for line in re.finditer(r".*[,\t|].*", text[:1_000]):
        if {"true", "predicted"} <= set(map(side_of_heading, re.split(r" *[,\t|] *", line[0].strip()))):
            return line.start()
    return 0


def _in_text(text: str, metric: Metric) -> tuple[str, list[Statement]]:
    """Any line among sentences may be one to score, unless it is code, or has labels or a header by it."""
    kind, options = metric.inputs.kind, metric.options
    if is_code(text) or (kind != "texts" and re.match(r'[\s\[]*\{\s*"', text)):
        return stated_in_code(text, options)
    if kind != "texts":
        return stated_in_text(text, options, _TAGGED.search if kind == "tags" else lambda line: False)
    labels = [_side_labelled(line) for line in text.split("\n", EDGE_LINES)[:EDGE_LINES]]
    end = len(text) if "true" in labels else _titles_end(text)
    rest, stated = stated_in_text(text[:end], options, _is_sentence, are_sentences=True)
    return (rest + text[end:]).strip("\n"), stated


def _in_workbook(content: bytes | str, metric: Metric) -> Iterator[Statement]:
    """None is sure, since a cell may as well hold data. A value may be in the cell after its name."""
    for _, columns in cells_of(content):
        rows = range(len(columns[0]) if columns else 0)
        for row in sorted({*rows[:EDGE_LINES], *rows[-EDGE_LINES:]}):
            cells = [" ".join(column[row].split()) for column in columns[:EDGE_LINES] if column[row]]
            pairs = [f"{name.rstrip(':：= ')}: {value}" for name, value in pairwise(cells) if len(value) < 10]
            for lines in cells, pairs:
                found = stated_in_text("\n".join(lines), metric.options, lambda line: False)[1]
                kept = [
                    each for each in found if each.is_sure or len(cells) < 2 or metric.inputs.kind != "texts"
                ]
                yield from (each._replace(is_sure=False) for each in kept)


def options_in(source: Source, metric: Metric) -> tuple[Source, list[Statement]]:
    with suppress(InputError):
        if metric.options and len(source.content) <= _LONGEST_SEARCHED:
            if source.is_workbook:
                return source, list(_in_workbook(source.content, metric))
            rest, stated = _in_text(source.text(), metric)
            return replace(source, content=rest) if stated else source, stated
    return source, []


def _answer(text: object, what: str, value: str, flags: str) -> Fix:
    return Fix(text, {"do": "import", "what": what, "text": value}, flags)


def _value(statement: Statement, metric: Metric) -> str:
    if ":" not in statement.value:
        return statement.value
    if statement.value != "0.5:0.95" or metric.defaults[statement.name] is not None:
        raise ProblemError(Phrase("errors.text_file.range", text=Label(statement.line)))
    return "None"


def _settled(name: str, stated: Sequence[Statement], metric: Metric, answers: str) -> str:
    """The option's value, or nothing. `answers` are those so far, as in "k=5 mode="."""
    if given := re.search(rf"\b{name}=(\S*)", answers):
        return given[1]
    values = list(dict.fromkeys(_value(each, metric) for each in stated))
    is_sure = any(each.is_sure for each in stated)
    if is_sure and len(values) == 1:
        return values[0]
    settings = [f"{name}={value}" for value in values[: MOST_ANSWERS - 1]]
    fixes = [_answer(Code(each), "setting", f"{answers} {each}", flag("set", each)) for each in settings]
    if is_sure:
        raise ProblemError(Phrase("errors.text_file.which.value", name=Code(name)), fixes)
    default = flag("set", f"{name}={metric.defaults.get(name, 1)}")
    fixes.append(_answer(Phrase("data.match.no_option"), "setting", f"{answers} {name}=", default))
    question = Phrase("errors.text_file.which.option", name=Code(name), text=Label(stated[0].line))
    raise ProblemError(question, fixes)


def _imported(kind: SpecialInput, sources: Sequence[Source], metric: Metric, is_ordered: bool) -> Dataset:
    try:
        return kind.imported(sources, metric, is_ordered)
    except LayoutQuestion as asked:
        # Lists of boxes can raise several questions.
        earlier = f"{sources[0].layout}," if sources[0].layout and kind.name == "detections" else ""
        fixes = [
            _answer(Phrase(f"data.layout.{id}"), "layout", earlier + id, flag("layout", earlier + id))
            for id in asked.choices
        ]
        raise ProblemError(asked.phrase, fixes) from None


def brought(
    kind: SpecialInput,
    sources: Sequence[Source],
    metric: Metric,
    is_ordered: bool,
    overruled: Collection[str] = (),
) -> Dataset:
    """`overruled` names the options that the command's flags set."""
    bare, stated, answers = [], list[Statement](), sources[0].setting
    for source in sources:
        source, own = options_in(source, metric)
        has_bits = any(each[:2] == ("unit", "bits") for each in own) and "unit=" not in answers.split()
        bare.append(replace(source, setting="unit=bits") if has_bits else source)
        stated += own
    dataset = _imported(kind, bare, metric, is_ordered)
    for name, text in dataset.options.get(metric.name, {}).items():
        stated += [Statement(name, value, value, True) for value in text.split()]
    chosen = {
        name: value[:40]
        for name in sorted({each.name for each in stated} - set(overruled))
        if (value := _settled(name, [each for each in stated if each.name == name], metric, answers))
    }
    if not chosen:
        return dataset
    notes = [note for note in dataset.table.notes if note is not VALUES_ONLY]
    said = Code(", ".join(map("=".join, chosen.items())))
    notes.append(Phrase(_NOTES[len(notes) < len(dataset.table.notes)], options=said))
    return _noting(dataset, notes).with_options(metric.name, chosen)


def _noting(dataset: Dataset, notes: Sequence[Phrase]) -> Dataset:
    return replace(dataset, table=replace(dataset.table, notes=notes))


def _option_notes(dataset: Dataset) -> list[Phrase]:
    return [note for note in dataset.table.notes if note.key in _NOTES]


def stated_names(dataset: Dataset, metric: Metric) -> list[str]:
    """The options that are still as the input set them. Its note records those, and is stored with it."""
    said = {
        pair for note in _option_notes(dataset) for pair in plain(note.facts["options"], "en").split(", ")
    }
    return [name for name, text in dataset.options.get(metric.name, {}).items() if f"{name}={text}" in said]


def after_edit(old: Dataset, edited: Dataset, metric: Metric, is_afresh: bool) -> Dataset:
    """What an input set stays known as its own through edits, and goes when its data is replaced."""
    if edited is old or not (names := stated_names(old, metric)):
        return edited
    others = [note for note in edited.table.notes if note.key not in _NOTES]
    if is_afresh:
        return _noting(edited, others).without_options(*names)
    return edited if _option_notes(edited) else _noting(edited, [*others, *_option_notes(old)])
