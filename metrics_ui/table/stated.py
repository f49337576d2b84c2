"""Reading a special kind of input with the options that it states, and asking what it leaves open."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from metrics_core import InputError
from metrics_core.locales import Code, Phrase
from metrics_core.registry import Metric
from metrics_core.tables.texts.file import LayoutQuestion
from metrics_core.tables.texts.stated_options import stated_options
from metrics_core.tables.texts.variables import VALUES_ONLY, is_code
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.kinds import SpecialInput
from metrics_ui.table.problems import Fix, ProblemError
from metrics_ui.table.questions import MOST_ANSWERS, flag
from metrics_ui.table.source import Source

_LONGEST_SEARCHED = 200_000
_LABELLED = re.compile(r"(?im)^\W{0,3}(?:ref|参考)\w{0,9} ?[:：]")


def options_in(source: Source, metric: Metric) -> tuple[Source, dict[str, list[str]]]:
    """Any line of a file of sentences may be one to score, unless it is code or its lines are labelled."""
    with suppress(InputError):
        if len(source.content) <= _LONGEST_SEARCHED and not source.is_workbook:
            text, are_sentences = source.text(), metric.inputs.kind == "texts"
            is_program = is_code(text) or bool(not are_sentences and re.match(r'[\s\[]*\{\s*"', text))
            if is_program or not are_sentences or _LABELLED.search(text):
                rest, stated = stated_options(text, metric.options, is_program, are_sentences)
                return replace(
                    source, content=rest.strip("\n") if are_sentences else rest
                ) if stated else source, stated
    return source, {}


def _answer(text: object, what: str, value: str, name: str) -> Fix:
    return Fix(text, {"do": "import", "what": what, "text": value}, flag(name, value))


def brought(
    kind: SpecialInput,
    sources: Sequence[Source],
    metric: Metric,
    is_ordered: bool,
    overruled: Collection[str] = (),
) -> Dataset:
    """`overruled` names the options that the command's flags set."""
    plain, stated = [], dict[str, list[str]]()
    for source in sources:
        source, own = options_in(source, metric)
        plain.append(replace(source, setting="unit=bits") if own.get("unit") == ["bits"] else source)
        stated |= {name: [*stated.get(name, ()), *values] for name, values in own.items()}
    try:
        dataset = kind.imported(plain, metric, is_ordered)
    except LayoutQuestion as asked:
        fixes = [_answer(Phrase(f"data.layout.{id}"), "layout", id, "layout") for id in asked.choices]
        raise ProblemError(asked.phrase, fixes) from None
    for name, text in dataset.options.get(metric.name, {}).items():
        stated[name] = [*stated.get(name, ()), *text.split()]
    chosen = {}
    for name in sorted(stated.keys() - set(overruled)):
        settings = {f"{name}={value}": value for value in stated[name]}
        if sources[0].setting not in settings and len(settings) > 1:
            fixes = [_answer(Code(setting), "setting", setting, "set") for setting in settings]
            raise ProblemError(Phrase("errors.text_file.which.value", name=Code(name)), fixes[:MOST_ANSWERS])
        if settings:
            chosen[name] = settings.get(sources[0].setting, stated[name][0])[:40]
    if not chosen:
        return dataset
    notes = [note for note in dataset.table.notes if note is not VALUES_ONLY]
    said = Code(", ".join(map("=".join, chosen.items())))
    notes.append(
        Phrase(
            "data.match.options" if len(notes) == len(dataset.table.notes) else "data.match.code_options",
            options=said,
        )
    )
    return replace(dataset, table=replace(dataset.table, notes=notes)).with_options(metric.name, chosen)
