"""From what was read in a file or a paste to a dataset."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.registry import METRICS
from metrics_core.tables.arranging import arrange
from metrics_core.tables.parsed import Counts, Parsed
from metrics_core.tables.roles.names import words
from metrics_core.tables.roles.questions import role_question
from metrics_core.tables.roles.samples import has_fractions, is_numeric
from metrics_ui.table.classes import class_order
from metrics_ui.table.dataset import NO_TABLE, Dataset, Selection
from metrics_ui.table.options import with_call

# Whole numbers with more distinct values than this are taken for measurements, until the learner says not.
_USUAL_CLASSES = 20
CLUSTER_WORDS = {"cluster", "clusters", "kmeans", "dbscan", "聚类", "簇"}


def imported(parsed: Parsed, wanted: str = "", name: str = "", is_private: bool = False) -> Dataset:
    """`wanted` is the kind of input of the page that it was brought to."""
    wanted = parsed.kind or wanted
    dataset = Dataset(origin="imported", name=name, is_private=is_private, positive=parsed.positive)
    dataset = replace(dataset, order=tuple(parsed.class_order))
    dataset = with_content(dataset, arrange(parsed, wanted), wanted)
    for metric, options in parsed.calls.items():
        # A call is worked as scikit-learn works it, which knows no order but the sorted one.
        if not dataset.counts and class_order(dataset, dataset.classes) != dataset.classes:
            is_ordered = any(option.words == "ordered_labels" for option in METRICS[metric].options)
            options = {"labels": dataset.classes, **options} if is_ordered else options
        dataset = with_call(dataset, METRICS[metric], options)
    return dataset


def with_content(dataset: Dataset, arranged: Parsed, wanted: str) -> Dataset:
    """The dataset with a matrix, or with a table whose roles have just been proposed or changed."""
    if isinstance(content := arranged.content, Counts):
        table = replace(NO_TABLE, title=arranged.title)
        return replace(
            dataset,
            table=table,
            roles=(),
            counts=content,
            kind="groups" if content.clusters else "classes",
            layout="matrix",
            truth_axis=content.printed_axis,
            selection=Selection(),
        )
    is_reshaped = content.names != dataset.table.names
    dataset = replace(
        dataset,
        table=content,
        roles=list(arranged.roles),
        are_logits=arranged.are_logits,
        is_padded=arranged.is_padded,
        is_weighted=any(role.kind == "weight" for role in arranged.roles),
        selection=Selection() if is_reshaped else dataset.selection,
    )
    kind = "classes" if arranged.kind == "scores" else arranged.kind
    return replace(dataset, kind=kind or _kind_of_values(dataset, wanted))


def _kind_of_values(dataset: Dataset, wanted: str) -> str:
    """Whole numbers may be classes or measurements. The page that they were brought to says which."""
    if dataset.columns_for("coordinate"):
        return "points"
    columns, predictions = dataset.table.columns, dataset.columns_for("prediction")
    is_clustered = any(CLUSTER_WORDS & set(words(dataset.table.names[n])) for n in predictions)
    classes = "groups" if wanted == "groups" or (is_clustered and wanted != "classes") else "classes"
    values = [columns[n] for n in dataset.truth + predictions]
    if not dataset.truth or not all(is_numeric(columns[n]) for n in dataset.truth):
        return classes
    if wanted == "numbers":
        return wanted
    if dataset.columns_for("score"):
        is_ranked = len(dataset.truth) > 1 and wanted == "relevance"
        return "relevance" if is_ranked else classes
    if wanted == "relevance" and len(dataset.truth) > 1:
        return wanted
    if any(map(has_fractions, values)):
        return "numbers"
    most = max(_USUAL_CLASSES, len(dataset.table) // 50) if len(dataset.truth) == 1 else 2
    return classes if wanted or all(len(c.distinct()[0]) <= most for c in values) else "numbers"


def is_clear(dataset: Dataset) -> bool:
    """Whether it leaves no doubt about which column is which."""
    return bool(dataset.counts) or role_question(dataset.parsed) is None


def clearest_first(datasets: Sequence[Dataset]) -> list[Dataset]:
    return sorted(datasets, key=lambda dataset: not is_clear(dataset)) if datasets[1:] else list(datasets)
