"""The order of a dataset's classes, and which of them is positive. Nothing else decides either."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.inputs.positive import evident_positive, folded, words
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.spelling import class_name, class_names, labels_by_text, lookalikes

# Scales whose steps have an order that the alphabet does not give.
_SCALES = [
    words(scale)
    for scale in (
        "none very_low low lo medium med mid moderate high hi very_high critical",
        "none normal minimal mild moderate severe critical",
        "terrible very_poor very_bad poor bad fair average ok good very_good great excellent",
        "strongly_disagree disagree neutral agree strongly_agree",
        "very_negative negative neg neutral neu positive pos very_positive",
        "never rarely sometimes often usually always",
        "tiny small medium large big huge",
        "easy medium hard",
        "bronze silver gold platinum",
        "cold cool mild warm hot",
        "i ii iii iv v vi vii viii ix x",
        "无 极低 很低 低 较低 中 中等 较高 高 很高 极高",
        "无 正常 轻 轻度 中 中度 重 重度",
        "很差 差 较差 不及格 及格 中 中等 一般 良 良好 好 优 优秀 很好",
        "负面 消极 差评 中性 中立 中评 正面 积极 好评",
        "小 中 大",
        "一 二 三 四 五 六 七 八 九 十",
    )
]


def _matrix_names(dataset: Dataset) -> list[str | None]:
    """The class of each row of a confusion matrix, or None while its name is unusable."""
    texts = dataset.counts.classes if dataset.counts else ()
    labels = labels_by_text(texts)
    return [str(labels[text]) if text in labels else None for text in texts]


def positive_class(dataset: Dataset, names: Sequence[str]) -> str | None:
    """Which of the sorted `names` is positive, or None if the learner has to say."""
    index = dataset.positive_index
    placed = None if index is None else _matrix_names(dataset)[index]
    if dataset.positive is not None:
        understood = ["0", "1"] if set(names) <= {"0", "1"} else []
        known = names if len(names) > 1 else [*names, *dataset.classes, *understood]
        if chosen := placed or class_name(dataset.positive, known):
            return chosen
    scored = {dataset.roles[n].label for n in dataset.columns_for("score")}
    # A typed column of scores is headed by its class, so the learner can see whose it is taken to be.
    headed = names[-1] if scored == {None} and dataset.origin != "imported" and names else None
    named = next(iter(scored)) if len(scored) == 1 and scored <= set(names) else None
    return evident_positive(names) or placed or named or headed


def positive_index(dataset: Dataset, texts: Sequence[str], shown: str | None = None) -> int | None:
    """Which row of a matrix is positive, if any. `shown` is the class that the page's metric has taken."""
    if dataset.positive is not None and dataset.positive_index is not None:
        return dataset.positive_index
    labels = labels_by_text(tuple(texts))
    names = [str(labels.get(text)) for text in texts]
    for name in positive_class(dataset, class_names(tuple(texts))), shown:
        if name in names:
            return names.index(name)
    return dataset.positive_index


def scored_class(dataset: Dataset, column: int) -> str | None:
    """The class that a lone column of scores belongs to. Unless it says, that is the positive one."""
    # Yes beside yes is asked about by itself, and need not raise a second question here.
    slips = lookalikes(dataset.classes)[:-1]
    label, names = dataset.roles[column].label, [name for name in dataset.classes if name not in slips]
    # Typed classes may have been retyped since the column was named.
    is_stale = dataset.origin != "imported" and len(names) > 1 and label not in names
    return positive_class(dataset, names) if label is None or is_stale else label


def _lone_scores(dataset: Dataset) -> list[int]:
    return [model.scores[0] for model in dataset.models.values() if len(model.scores) == 1]


def with_scores_named(dataset: Dataset) -> Dataset:
    """With each lone column of scores tied to its class, whichever is positive from now on."""
    if lookalikes(dataset.classes):
        return dataset
    roles = dataset.roles
    return dataset.with_roles(
        {n: replace(roles[n], label=scored_class(dataset, n)) for n in _lone_scores(dataset)}
    )


def with_positive(dataset: Dataset, name: str | None, is_scored_class: bool = False) -> Dataset:
    """`is_scored_class` says that scores whose column names no class are this one's."""
    if not is_scored_class:
        dataset = with_scores_named(dataset)
    elif dataset.origin != "imported":
        dataset = dataset.with_roles(
            {n: replace(dataset.roles[n], label=None) for n in _lone_scores(dataset)}
        )
    names = _matrix_names(dataset)
    index = names.index(name) if name is not None and name in names else None
    # A test's figures are those of the class that was positive.
    screening = dataset.screening if dataset.positive_index in (None, index) else ()
    return replace(
        dataset.without_options("pos_label"), positive=name, positive_index=index, screening=screening
    )


def class_order(dataset: Dataset, names: Sequence[str]) -> list[str]:
    """The sorted `names` in the order of the matrix, the input, or a scale such as low, medium, high."""
    if dataset.counts:
        return [name for name in dict.fromkeys(_matrix_names(dataset)) if name is not None]
    # A step of the scale that no row has still counts in the distance between the others.
    given = list(dict.fromkeys(class_name(text, names) or text for text in dataset.order))
    if names and set(names) <= set(given):
        return given
    plain = {name: folded(name) for name in names}
    for scale in _SCALES if len(names) > 2 else ():
        if set(plain.values()) <= set(scale):
            return sorted(names, key=lambda name: scale.index(plain[name]))
    return list(names)
