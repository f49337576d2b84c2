"""The dataset that the files and flags of `worked-metrics explain` name."""

from __future__ import annotations

import codecs
import sys
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from metrics_core.locales import Code, Label, Listing, Phrase
from metrics_core.locales import labels as listed
from metrics_core.registry import Metric
from metrics_core.tables.arranging import arrange
from metrics_core.tables.limits import LARGEST_FILE, require_file_size
from metrics_core.tables.parsed import Counts, Parsed
from metrics_core.tables.roles.flags import named_roles
from metrics_core.tables.roles.questions import role_question
from metrics_core.tables.table import Table
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.importing import imported
from metrics_ui.table.kinds import SpecialInput
from metrics_ui.table.kinds.third import with_third_chosen
from metrics_ui.table.matrix_edits import with_axes_swapped
from metrics_ui.table.options import listed as split_list
from metrics_ui.table.problems import ProblemError
from metrics_ui.table.source import Source, require_few
from metrics_ui.table.stated import brought

# The flags that have no meaning for a special kind of input, by the names that argparse gives them.
_TABLE_FLAGS = {"third": "--group"} | {
    name: f"--{name}" for name in ("weight", "where", "id", "query", "separator", "rename", "transpose")
}


class CommandError(Exception):
    def __init__(self, *sentences: object) -> None:
        super().__init__()
        self.sentences = sentences


def command_error(id: str, **facts: object) -> CommandError:
    return CommandError(Phrase(f"command.{id}", **facts))


def column_names(table: Table) -> Listing:
    titles = [Label(name or str(n)) for n, name in enumerate(table.names, start=1)]
    return Listing("plain", titles[:30], len(titles))


def _source(path: str, given: Namespace) -> Source:
    try:
        with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        encoding = given.encoding and codecs.lookup(given.encoding).name.replace("-", "_")
    except OSError as error:
        raise command_error("unreadable", name=Label(path), reason=error.strerror) from None
    except LookupError:
        raise command_error("encoding", name=Label(given.encoding)) from None
    require_file_size(len(data))
    answers = given.true or "", given.pred or "", given.layout or ""
    is_literal = given.as_is and not given.strip_marks
    return Source(Path(path).name, data, given.header, encoding, given.sheet, *answers, is_literal=is_literal)


def special_dataset(kind: SpecialInput, metric: Metric, given: Namespace) -> Dataset:
    sources = [_source(path, given) for path in (given.file, given.truth_file, *given.more_files) if path]
    for name, flag in _TABLE_FLAGS.items():
        if getattr(given, name):
            raise command_error("no_flag", flag=Code(flag), metric=Code(metric.name))
    try:
        require_few(sources, kind.most_files)
        for other in sources[1:] if not given.as_is else ():
            if kind.is_truth_first([sources[0], other]):
                names = {"first": Label(sources[0].name), "second": Label(other.name)}
                raise CommandError(Phrase("roles.refused.truth_first", **names))
        dataset = brought(kind, sources, metric, True, [pair.partition("=")[0].strip() for pair in given.set])
    except ProblemError as error:
        fixes = [fix for fix in error.problem.fixes if fix.flags]
        answers = [Phrase("command.hint.answer", flags=Code(fix.flags), text=fix.text) for fix in fixes]
        raise CommandError(error.problem.phrase, *answers) from None
    is_literal = sources[0].is_literal
    return replace(dataset, origin="imported", name=given.file, is_private=True, is_literal=is_literal)


def read_file(path: str, metric: Metric, given: Namespace) -> Parsed:
    found = _source(path, given).parse(None if given.truth_file else metric)
    titles = [parsed.title for parsed in found]
    if given.sheet is not None and path == given.file:
        found = [parsed for parsed, title in zip(found, titles, strict=True) if title == given.sheet]
    elif len(found) > 1 and given.true:
        found = [p for p in found if split_list(given.true)[0] in getattr(p.content, "names", ())]
    elif len(found) > 1:
        found = [parsed for parsed in found if not role_question(arrange(parsed, metric.inputs.kind))]
    if len(found) != 1:
        raise command_error("sheet", names=listed(titles))
    return found[0]


def _find(content: Table | Counts, names: str | None, renamed: Mapping[str, str] = {}) -> list[int]:
    """Columns by name, whatever its case, or else by number from 1. `renamed` is from `joined_names`."""
    if not names:
        return []
    if isinstance(content, Counts):
        raise CommandError(Phrase("roles.refused.counts"))
    titles, found = list(content.names), []
    for given in [names] if names in titles or names.casefold() in renamed else split_list(names):
        name = renamed.get(given.strip().casefold(), given)
        exact = [n for n, title in enumerate(titles) if title == name]
        places = exact or [n for n, title in enumerate(titles) if title.casefold() == name.strip().casefold()]
        if not places and name.isdecimal() and 1 <= int(name) <= len(titles):
            places = [int(name) - 1]
        if len(places) != 1:
            raise command_error(
                "twice" if places else "column", name=Label(name), names=column_names(content)
            )
        found += places
    return found


def _third_column(
    content: Table | Counts, given: Namespace, metric: Metric, *renamed: dict[str, str]
) -> list[int]:
    """The column of `--group` or `--pred-b`, if one was named."""
    if given.third and not metric.inputs.third:
        raise command_error("no_third", metric=Code(metric.name))
    found = _find(content, given.third, renamed[0] | renamed[1])
    others = [*_find(content, given.true, renamed[0]), *_find(content, given.pred, renamed[1])]
    if len(found) > 1 or set(found) & set(others):
        raise command_error("one_third")
    return found


def dataset_named(parsed: Parsed, given: Namespace, metric: Metric, labels: str) -> Dataset:
    """`labels` is the text of `--set labels=`."""
    kind = metric.inputs.kind
    true_names: dict[str, str] = {}
    predicted_names: dict[str, str] = {}
    if given.more_files:
        raise CommandError(Phrase("data.two_files.many"))
    if given.truth_file:
        from metrics_core.tables.two_files.file_order import is_clearly_solution_first
        from metrics_core.tables.two_files.joining import join, joined_names

        files = parsed, read_file(given.truth_file, metric, given)
        names = Path(given.file).name, Path(given.truth_file).name
        if not given.as_is and is_clearly_solution_first(*files, names):
            raise CommandError(
                Phrase("roles.refused.truth_first", first=Label(names[0]), second=Label(names[1]))
            )
        parsed = join(*files, kind, given.id)
        true_names, predicted_names = joined_names(*files, parsed)
    content, pairs = parsed.content, [pair.partition("=")[::2] for pair in given.where]
    third = _third_column(content, given, metric, true_names, predicted_names)
    parsed = named_roles(
        parsed,
        kind,
        _find(content, given.true, true_names),
        _find(content, given.pred, predicted_names),
        _find(content, given.weight),
        split_list(labels),
        "" if given.as_is and given.separator is None else given.separator,
        groups=[n for name, _ in pairs for n in _find(content, name)] + third,
        query=next(iter(_find(content, given.query)), None),
        renames=[pair.partition("=")[::2] for pair in given.rename],
    )
    dataset = imported(parsed, kind, given.file, is_private=True)
    dataset = replace(
        dataset, is_literal=given.as_is, are_rows_confirmed=given.as_is and not given.skip_totals
    )
    if third and metric.inputs.third:
        (column,) = _find(dataset.table, given.third, true_names | predicted_names)
        dataset = with_third_chosen(dataset, column, metric.inputs.third.role)
    if given.transpose:
        if not dataset.counts:
            raise command_error("not_counts")
        dataset = with_axes_swapped(dataset)
    plain_kinds = "classes", "groups", "numbers"
    if dataset.kind in plain_kinds and kind in (*plain_kinds, "scores"):
        # Naming the metric says what the values are.
        dataset = replace(dataset, kind="classes" if kind == "scores" else kind)
    return _selected(dataset, pairs, is_pooled=bool(given.true and given.pred))


def _selected(dataset: Dataset, pairs: list[tuple[str, ...]], is_pooled: bool) -> Dataset:
    selection = dataset.selection
    if is_pooled and dataset.model_column is not None:
        selection = selection.within(dataset.model_column, None)
    for name, value in pairs:
        (column,) = _find(dataset.table, name)
        if value not in (values := dataset.table.columns[column].distinct()[0]):
            raise command_error("where", name=Label(name), value=Label(value), names=listed(values))
        selection = selection.within(column, value)
    return replace(dataset, selection=selection)
