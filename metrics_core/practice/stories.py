"""The setting of a problem. It names the classes and units, and changes no number."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics_core.engine.counts import CountTable
from metrics_core.inputs.counts import Side, from_counts
from metrics_core.locales import Phrase, labels, lookup
from metrics_core.practice.questions import paragraph
from metrics_core.registry import Example, Metric
from metrics_core.seeded_random import SeededRandom

_TWO_CLASSES = ("scams", "clinic", "factory", "rain")
_SEVERAL_CLASSES = ("animals", "news", "fruit")
_TRANSLATED = ("corpus_bleu", "rouge_n_score", "rouge_l_score", "wer")
# Metrics that suit only one sort of quantity.
_QUANTITIES = {
    "mean_absolute_percentage_error": "profit",
    "symmetric_mean_absolute_percentage_error": "orders",
    "weighted_absolute_percentage_error": "profit",
    "mean_absolute_scaled_error": "orders",
    "mean_squared_log_error": "orders",
    "root_mean_squared_log_error": "orders",
    "mean_poisson_deviance": "orders",
    "mean_gamma_deviance": "repairs",
    "mean_tweedie_deviance": "repairs",
    "d2_tweedie_score": "orders",
}


def _translated(data: Example, lang: str) -> Example:
    """Sentences word for word, which keeps every count."""
    words, space = lookup("sentences.vocabulary", lang), lookup("sentences.space", lang)
    true, predicted = [
        [space.join([words[word] for word in text.split()]) for text in side]
        for side in (data.true, data.predicted)
    ]
    return replace(data, true=true, predicted=predicted)


def _respelled(data: Example, lang: str) -> Example:
    """Words letter for character, which keeps every edit."""
    own, english = lookup("sentences.handwritten", lang), lookup("sentences.handwritten", "en")
    predicted = [
        text.translate(str.maketrans(english["misread"] + word, own["misread"] + own[word]))
        for word, text in zip(data.true, data.predicted, strict=True)
    ]
    return replace(data, true=[own[word] for word in data.true], predicted=predicted)


def matrix_of(data: Example) -> CountTable | None:
    """The counts of a problem that starts from a confusion matrix."""
    return data.true.table if isinstance(data.true, Side) else None


def _classes(metric: Metric, data: Example) -> list[Any]:
    if table := matrix_of(data):
        return sorted(table.true_labels)
    if metric.inputs.kind == "detections":
        return sorted({box[1] for box in (*data.true, *data.predicted)})
    second = data.options.get(metric.inputs.second_prediction, ())
    return sorted({*data.true, *second, *(data.predicted if metric.inputs.kind == "classes" else ())})


def _numeric_settings(metric: Metric, data: Example) -> Sequence[str]:
    if metric.name in _QUANTITIES:
        return [_QUANTITIES[metric.name]]
    is_positive = min(np.min(data.true), np.min(data.predicted)) > 0
    return ("temperature", "deliveries") if is_positive else ("temperature", "profit")


def _settings(metric: Metric, data: Example) -> Sequence[str]:
    # A teacher's own problems keep their own classes and quantities.
    if metric.generator:
        return ["plain"]
    if metric.inputs.third and metric.inputs.third.role == "group":
        return "loans", "admissions"
    match metric.inputs.kind:
        case "numbers":
            return _numeric_settings(metric, data)
        case "groups":
            return "grouped_photos", "grouped_news"
        case "points":
            return ["road" if len(data.predicted[0]) == 1 else "map"]
        case "folds" | "tally" | "agreement" as kind:
            return [f"{kind}_{len(data.true)}"]
        case "detections":
            return ["traffic"]
        case "box":
            return ["one_box"]
        case "mask":
            return ["scan" if metric.name == "dice_score" else "aerial"]
        case "texts" | "tags" | "tokens" | "attempts":
            return [metric.name]
        case "curve":
            return ["pipe"]
        case "relevance" if metric.inputs.widens_by == "item" and "dcg" not in metric.name:
            return ["results"]
        case "relevance":
            return ["search" if metric.inputs.widens_by == "item" else "genres"]
    if metric.name == "cohen_kappa_score":
        return ["essays" if "weights" in data.options else "editors"]
    if not matrix_of(data) and np.ndim(data.true) == 2:
        return ["tags"]
    return _TWO_CLASSES if len(_classes(metric, data)) == 2 else _SEVERAL_CLASSES


@dataclass(frozen=True, slots=True)
class Story:
    """Its words are under its `id` in `stories.toml`."""

    id: str

    def words(self, part: str, **facts: object) -> Phrase | None:
        return (
            Phrase(f"stories.{self.id}.{part}", **facts)
            if part in lookup(f"stories.{self.id}", "en")
            else None
        )

    def text(self, metric: Metric, data: Example) -> Phrase:
        classes = labels(_classes(metric, data)) if self.words("classes") else ""
        sentences = [Phrase(f"stories.{self.id}.text", classes=classes)]
        if (several := self.words("several")) and len(data.true) > 1:
            sentences.append(several)
        if (outputs := self.words("outputs")) and np.ndim(data.true) == 2:
            sentences.append(outputs)
        return paragraph(sentences)

    def named(self, metric: Metric, data: Example, lang: str) -> Example:
        """The same call with this story's classes."""
        if self.id in _TRANSLATED:
            return _translated(data, lang)
        if self.id == "cer":
            return _respelled(data, lang)
        if not self.words("classes"):
            return data
        classes, options = _classes(metric, data), dict(data.options)
        names = dict(zip(classes, lookup(f"stories.{self.id}.classes", lang), strict=False))
        if metric.inputs.kind == "detections":
            boxes = [
                [[box[0], names[box[1]], *box[2:]] for box in side] for side in (data.true, data.predicted)
            ]
            return replace(data, true=boxes[0], predicted=boxes[1])
        if "pos_label" in metric.defaults and len(classes) == 2:
            options["pos_label"] = names[classes[1]]
        if second := metric.inputs.second_prediction:
            options[second] = [names[label] for label in options[second]]
        if "labels" in options:
            options["labels"] = [names[label] for label in options["labels"]]
        if table := matrix_of(data):
            counted: tuple[Any, Any] = from_counts(
                table.array,
                [names[label] for label in table.true_labels],
                truth="rows" if table.truth_in_rows else "columns",
                positive=names.get(table.positive),
            )
            return replace(data, true=counted[0], predicted=counted[1], options=options)
        sides = (
            [names[label] for label in data.predicted] if metric.inputs.kind == "classes" else data.predicted
        )
        return replace(data, true=[names[label] for label in data.true], predicted=sides, options=options)


def story_for(metric: Metric, data: Example, problem_id: str) -> Story:
    """It is drawn apart from the problem's numbers, which therefore do not depend on it."""
    return Story(SeededRandom("story", problem_id).one_of(_settings(metric, data)))
