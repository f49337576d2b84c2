"""A metric's example as a dataset, with its classes named in the reader's language."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from metrics_core.inputs.positive import evident_positive
from metrics_core.locales import LANGUAGES, lookup
from metrics_core.registry import Example, Metric
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.role import Role
from metrics_ui.table.dataset import Dataset, with_rows
from metrics_ui.table.kinds import SpecialInput, kind_of, typed_roles
from metrics_ui.table.options import cell_text, listed, option_text, with_call

# Every visitor shares them. The example is held so that its id() stays its own.
_made: dict[tuple[str, int], tuple[Example, dict[str, Dataset]]] = {}


def example_dataset(metric: Metric, example: Example, lang: str = "en") -> Dataset:
    key = metric.name, id(example)
    if key not in _made:
        bare = dataset_of(metric, example)
        _made[key] = example, {each: _named(bare, metric, example, each) for each in LANGUAGES}
    return _made[key][1][lang]


def language_of(dataset: Dataset, metric: Metric, example: Example) -> str | None:
    """The first language in which the example has this table, or None if the table is another."""
    return next((lang for lang in LANGUAGES if _is_table_of(dataset, metric, example, lang)), None)


def translated(chosen: Dataset, metric: Metric, example: Example, lang: str) -> Dataset:
    """The example that was chosen on a page, with the learner's options, in another language."""
    if not chosen.example:
        return chosen
    source = language_of(chosen, metric, example)
    if source is None:
        # A tab may hold a table that the example no longer has, and that its story would not describe.
        return replace(chosen, example="")
    if source == lang or not example.names:
        return chosen
    if isinstance(kind_of(metric), SpecialInput):
        there = example_dataset(metric, example, lang)
        return replace(chosen, table=there.table, roles=there.roles)
    names = dict(zip(_names(example, source), _names(example, lang), strict=True))
    return _renamed(chosen, names, example_dataset(metric, example, lang).table.columns)


def for_reader(saved: Dataset, metric: Metric, example: Example, lang: str) -> Dataset:
    """A link or file opens with the cells that it holds, so it is an example only in their language."""
    if saved.origin != "example" or _is_table_of(saved, metric, example, lang):
        return saved
    return replace(saved, origin="typed", example="")


def named_example(metric: Metric, example: Example, lang: str) -> Example:
    """The call with the classes that its page shows. Clusters keep their numbers."""
    if isinstance(kind := kind_of(metric), SpecialInput):
        return kind.in_language(example, lang)
    if not example.names or isinstance(example.true[0], list):
        return example
    names, options = _class_names(metric, example, lang), dict(example.options)
    if "pos_label" in options:
        options["pos_label"] = names[options["pos_label"]]
    if "labels" in options:
        options["labels"] = [names[label] for label in options["labels"]]
    if second := metric.inputs.second_prediction:
        options[second] = [names[y] for y in options[second]]
    elif third := metric.inputs.third:
        groups = options[third.name]
        named = dict(
            zip(sorted(set(groups)), lookup(f"example_names.{example.names}_groups", lang), strict=False)
        )
        options[third.name] = [named[group] for group in groups]
    predicted = [names[y] for y in example.predicted] if _predicts_classes(metric) else example.predicted
    return replace(example, true=[names[y] for y in example.true], predicted=predicted, options=options)


def _predicts_classes(metric: Metric) -> bool:
    return metric.inputs.kind == "classes"


def _class_names(metric: Metric, example: Example, lang: str) -> dict[Any, str]:
    classes = {*example.true, *(example.predicted if _predicts_classes(metric) else ())}
    classes.update(example.options.get(metric.inputs.second_prediction, ()))
    return dict(zip(sorted(classes), _names(example, lang), strict=False))


def _names(example: Example, lang: str) -> list[str]:
    names: list[str] = lookup(f"example_names.{example.names}", lang)
    return names


def _is_table_of(dataset: Dataset, metric: Metric, example: Example, lang: str) -> bool:
    """Choosing a positive class may name a lone column of scores, and weights may be switched on."""
    pristine = example_dataset(metric, example, lang)
    width, is_lone = len(pristine.roles), len(pristine.columns_for("score")) == 1
    roles = [replace(role, label=None) if is_lone else role for role in dataset.roles[:width]]
    is_same = dataset.table.columns[:width] == pristine.table.columns and roles == pristine.roles
    return is_same and (dataset.origin == "example" or len(dataset.roles) == width)


def _named(bare: Dataset, metric: Metric, example: Example, lang: str) -> Dataset:
    if not example.names:
        return bare
    if isinstance(kind_of(metric), SpecialInput):
        return dataset_of(metric, named_example(metric, example, lang))
    if isinstance(example.true[0], list):
        width = len(bare.truth)
        return replace(bare, roles=kind_of(metric).roles(width, width, _names(example, lang)[:width]))
    named, names = named_example(metric, example, lang), _class_names(metric, example, lang)
    columns = _columns(named.true) + _columns(named.predicted) + _third_columns(metric, named)
    return _renamed(bare, {cell_text(label): name for label, name in names.items()}, columns)


def _renamed(dataset: Dataset, names: Mapping[str, str], columns: Sequence[Column]) -> Dataset:
    """The dataset with other first columns, and with those names wherever a choice mentions a class."""

    def renamed(text: str) -> str:
        return names.get(text, text)

    def option(name: str, text: str) -> str:
        is_listing = name in ("labels", "pos_label") and not names.keys().isdisjoint(listed(text))
        return option_text(list(map(renamed, listed(text)))) if is_listing else text

    return replace(
        dataset.with_columns(dict(enumerate(columns))),
        roles=[replace(role, label=role.label and renamed(role.label)) for role in dataset.roles],
        positive=dataset.positive and renamed(dataset.positive),
        order=tuple(map(renamed, dataset.order)),
        options={
            metric: {name: option(name, text) for name, text in chosen.items()}
            for metric, chosen in dataset.options.items()
        },
    )


def _columns(values: list[Any]) -> list[Column]:
    rows = [row if isinstance(row, list) else [row] for row in values]
    return [Column(map(cell_text, column)) for column in zip(*rows, strict=True)]


def _third_columns(metric: Metric, example: Example) -> list[Column]:
    return _columns(example.options[metric.inputs.third.name]) if metric.inputs.third else []


def dataset_of(metric: Metric, example: Example) -> Dataset:
    kind, options = kind_of(metric), dict(example.options)
    blank = Dataset(kind=kind.name, origin="example", example=example.id)
    if isinstance(kind, SpecialInput):
        return with_call(with_rows(blank, kind.example_columns(example)), metric, options)
    true, predicted, names = _columns(example.true), _columns(example.predicted), []
    if metric.inputs.kind == "scores" and len(predicted) > 1:
        names = list(map(cell_text, sorted(options.pop("labels", None) or set(example.true))))
    roles = typed_roles(metric, len(true), len(predicted), names)
    columns = list(zip(true + predicted + _third_columns(metric, example), roles, strict=True))
    if weights := options.get("sample_weight"):
        columns.append((_columns(weights)[0], Role("weight")))
    dataset = with_rows(blank, columns)
    if len(predicted) == 1 and "pos_label" not in options and metric.inputs.kind == "scores":
        # An example is a Python call, where a lone column of scores is the later class's.
        later = dataset.classes[-1]
        if evident_positive(dataset.classes) not in (None, later, "1"):
            options["pos_label"] = later
    return with_call(replace(dataset, is_weighted=bool(weights)), metric, options)
