"""The probability of the predicted class, which many tools write in place of any one class's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.engine import Array
from metrics_core.tables.cells.column import Column
from metrics_core.tables.roles.class_names import is_negative
from metrics_core.tables.roles.clues import Clues
from metrics_core.tables.roles.names import has_word, names_logits, words
from metrics_core.tables.roles.role import Role, columns_of
from metrics_core.tables.roles.samples import Sample, loose_label

_CONFIDENCE = frozenset({"confidence", "conf", "置信度", "max", "top", "top1", "winner"})


def _names_confidence(name: str) -> bool:
    is_of_predicted = has_word(name, ["predicted", "pred"]) and has_word(name, ["class", "label"])
    return is_of_predicted or has_word(name, _CONFIDENCE) or words(name) == ["prediction", "score"]


def prediction_beside(roles: Sequence[Role], score: int) -> int | None:
    """The predictions of a score's own model, or the table's only ones if that is its only score."""
    found = columns_of(roles, "prediction")
    own = [n for n in found if roles[n].model == roles[score].model]
    is_only = len(found) == 1 and sum(r.kind == "score" for r in roles) == 1
    return own[0] if own else found[0] if is_only else None


def probabilities(column: Column) -> Array:
    """A confidence may be a percentage without its sign."""
    values = column.numbers().values
    return values / 100 if np.nanmax(values, initial=0) > 1.001 else values


def _is_never_below(sample: Sample, least: float) -> bool:
    is_percentage = np.nanmax(sample.values, initial=0) > 1.001
    if (sample.values < least * (100 if is_percentage else 1) - 1e-3).any():
        return False
    values = probabilities(sample.column)
    return not ((values < least - 1e-3) | (values > 1.001)).any()


def with_confidences(clues: Clues, roles: list[Role], classes: Sequence[str]) -> list[Role]:
    """Marks each score without a class that is a confidence, as a guess unless its values prove it."""
    lone = [n for n in columns_of(roles, "score") if roles[n].label is None and not roles[n].is_guess]
    for n in lone if classes else ():
        sample, name = clues.samples[n], clues.names[n]
        if not sample.is_numeric or names_logits(name):
            continue
        beside, is_named = prediction_beside(roles, n), _names_confidence(name)
        fits = (is_named or beside is not None) and _is_never_below(sample, 1 / max(len(classes), 2))
        is_redundant = any(r.kind == "score" and r.label and r.model in ("", roles[n].model) for r in roles)
        if is_redundant and (is_named or fits) and n not in clues.taken:
            roles[n] = Role()
        elif len(classes) > 2:
            is_asked_for = n in clues.taken and not fits
            if not is_asked_for and (is_named or fits):
                roles[n] = Role(is_confidence=True)
        elif beside is None:
            if fits or _is_pipeline_output(clues, roles, n):
                roles[n] = replace(roles[n], is_confidence=True, is_guess=True)
        elif fits:
            roles[n] = _as_confidence(roles[n], clues.samples[beside], sample, is_named)
        elif is_named and not clues.samples[beside].is_threshold_of(sample):
            roles[n] = replace(roles[n], is_confidence=True, is_guess=True)
        elif _is_high_for_negative(clues.samples[beside], sample):
            roles[n] = replace(roles[n], is_guess=True)
    return roles


def _is_high_for_negative(predicted: Sample, score: Sample) -> bool:
    """Whether the predictions show a score to be the negative class's, which no name said."""
    if len(predicted.filled) < 4 or not predicted.is_threshold_of(score):
        return False
    highest = predicted.labels[int(np.nanargmax(score.values))]
    return is_negative(highest) and not all(map(is_negative, predicted.classes))


def _as_confidence(role: Role, predicted: Sample, score: Sample, is_named: bool) -> Role:
    """A probability of one class, never below a half, would need a higher threshold to part two classes."""
    if predicted.classes == {"1"} and len(predicted.column.distinct()[0]) == 1:
        return role
    is_proven = len(predicted.classes) == 2 and _overlap(predicted, score)
    return replace(role, is_confidence=True, is_guess=not (is_proven or (is_named and score.is_probability)))


def _overlap(predicted: Sample, score: Sample) -> bool:
    """Whether each class has a score above one of the other's: a tie at the threshold may be rounding."""
    labels = np.array(predicted.labels)
    first, second = (score.values[labels == name] for name in predicted.classes)
    return bool((first.max() > second.min() and second.max() > first.min()) or np.ptp(score.values) == 0)


def _is_pipeline_output(clues: Clues, roles: Sequence[Role], score: int) -> bool:
    """Whether `label` and `score` may be a prediction and its confidence, in a file with no truth."""
    (truth,) = columns_of(roles, "truth")
    is_named = words(clues.names[truth]) == ["label"] and words(clues.names[score]) == ["score"]
    sample = clues.samples[score]
    return (
        is_named
        and clues.is_truth_open
        and not clues.samples[truth].is_numeric
        and sample.is_probability
        and _is_never_below(sample, 0.5)
    )


def class_probabilities(confidence: Column, predicted: Column, classes: Sequence[str]) -> list[Column] | None:
    """A column for each of two classes, or None if the confidence and the predictions do not give them."""
    texts, codes = predicted.distinct()
    keys = list(map(loose_label, classes))
    sides = np.array([keys.index(key) if (key := loose_label(t)) in keys else -1 for t in texts[:2000]])
    values = probabilities(confidence)
    if len(keys) != 2 or len(texts) > len(sides) or (sides < 0).all() or ((values < 0) | (values > 1)).any():
        return None
    # A prediction of neither class leaves empty cells, which are reported with their row.
    side = sides[codes]
    values = np.where(side < 0, np.nan, values)
    return [Column.of_numbers(np.where(side == n, values, 1 - values)) for n in range(2)]
