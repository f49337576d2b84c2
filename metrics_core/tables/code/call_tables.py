"""The table that the calls in a text score."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.locales import Code, Listing, Phrase
from metrics_core.registry import METRICS
from metrics_core.tables.code.scorings import Data, Scoring, shapes_differ
from metrics_core.tables.code.values import excerpt
from metrics_core.tables.formats.field_roles import model_names, model_of, role_of
from metrics_core.tables.formats.fields import Field, Part, field_of, parsed_of, score_classes, spelled
from metrics_core.tables.limits import MOST_CLASSES, refusal, require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.roles.role import Kind, Role

_ROLES: dict[str, Kind] = {"scores": "score", "relevance": "score", "points": "coordinate"}
_LATER_CLASS = ("roc_auc_score", "log_loss", "d2_log_loss_score", "hinge_loss", "top_k_accuracy_score")


def parsed_calls(scorings: Sequence[Scoring], wanted: str) -> Parsed:
    """The wanted metric's call, or else the first, with every other call on the same truth."""
    for scoring in scorings:
        _shape(scoring)
    lead = max(scorings, key=lambda s: (s.metric == wanted, bool(wanted) and s.named_metric == wanted))
    kept, outputs = [lead], [lead]
    positives = [_positive(lead, or_default=True)]
    for scoring in scorings:
        if scoring is lead or not _fits(scoring, lead, kept):
            continue
        own = _positive(scoring, or_default=True)
        if own is None or all(other in (None, own) for other in positives):
            kept.append(scoring)
            positives.append(own)
            if not any(_repeats(scoring, other) for other in outputs):
                outputs.append(scoring)
    outputs.sort(key=scorings.index)
    require_shape(len(lead.truth.array), sum(s.predicted.array[:1].size for s in outputs))
    truth, labels = _field(lead.truth), _label_names(lead)
    parts = [Part(truth, Role("prediction" if _kind(lead) == "points" else "truth"), labels)]
    names = model_names([s.predicted.name for s in outputs], [_role(s) for s in outputs])
    for scoring, model in zip(outputs, names, strict=True):
        columns = _score_labels(scoring) if _kind(scoring) == "scores" else labels
        field = _field(scoring.predicted)
        if _kind(scoring) == "classes" and role_of(field.name) == "score":
            # The classes were worked out from the probabilities of that name.
            field = replace(field, name=f"y_pred {model}".strip())
        elif sum(other.predicted.name == field.name for other in outputs) > 1 and model:
            field = replace(field, name=model)
        parts.append(Part(field, Role(_role(scoring), model), columns))
    if lead.weights:
        parts.append(Part(_field(lead.weights), Role("weight")))
    calls: dict[str, dict[str, Any]] = {}
    for scoring in kept:
        calls.setdefault(scoring.metric, scoring.options)
    positive = next((p for scoring in kept if (p := _positive(scoring)) is not None), None)
    return replace(
        parsed_of(parts, _kind(lead), _notes(kept, scorings)),
        calls=calls,
        computed_as={s.named_metric: s.metric for s in kept[::-1] if s.named_metric not in ("", *calls)},
        positive=None if positive is None else _spelled_class(positive, lead),
        are_logits=any(scoring.are_logits for scoring in kept),
    )


def _notes(kept: Sequence[Scoring], scorings: Sequence[Scoring]) -> list[Phrase]:
    notes = {(note.key, repr(note.facts)): note for scoring in kept for note in scoring.notes}
    others = [Code(name) for name in dict.fromkeys(s.metric for s in scorings if s not in kept)]
    left_out = [Phrase("reading.note.other_calls", names=Listing("plain", others[:8], len(others)))]
    return [*notes.values(), *_repeated_calls(kept), *(left_out if others else [])]


def _repeated_calls(kept: Sequence[Scoring]) -> Iterator[Phrase]:
    """A note for each metric that is called with different options. Its first call is the one worked."""
    for metric in dict.fromkeys(scoring.metric for scoring in kept):
        calls = [{**METRICS[metric].defaults, **s.options} for s in kept if s.metric == metric]
        keys = [key for key in calls[0] if any(repr(call.get(key)) != repr(calls[0][key]) for call in calls)]
        texts = dict.fromkeys(", ".join(f"{key}={call.get(key)!r}" for key in keys) for call in calls)
        worked, *others = map(excerpt, texts)
        if others:
            listed = Listing("plain", others[:8], len(others))
            yield Phrase("reading.note.repeated_call", function=Code(metric), worked=worked, others=listed)


def _kind(scoring: Scoring) -> str:
    return METRICS[scoring.metric].inputs.kind


def _role(scoring: Scoring) -> Kind:
    return _ROLES.get(_kind(scoring), "prediction")


def _field(data: Data) -> Field:
    return field_of(data.name, data.array, data.headings)


def _shape(scoring: Scoring) -> None:
    """One ranking is one row, and one column is a list."""
    for side in "truth", "predicted":
        data: Data = getattr(scoring, side)
        if _kind(scoring) == "relevance":
            setattr(scoring, side, replace(data, array=np.atleast_2d(data.array)))
        elif data.array.shape[1:] == (1,):
            setattr(scoring, side, data.flat())


def _fits(scoring: Scoring, lead: Scoring, kept: Sequence[Scoring]) -> bool:
    """Whether one table serves both."""
    kinds = {_kind(scoring), _kind(lead)}
    is_same_data = scoring.predicted.equals(lead.predicted) and _role(scoring) == _role(lead)
    is_comparable = (len(kinds) == 1 and kinds.isdisjoint({"points", "curve"})) or kinds == {
        "classes",
        "scores",
    }
    shape = scoring.predicted.array.shape
    return (
        scoring.truth.equals(lead.truth)
        and (scoring.weights.equals(lead.weights) if scoring.weights else not lead.weights)
        and (is_same_data or is_comparable)
        and (
            shape[0] == len(lead.truth.array)
            if _kind(scoring) == "scores"
            else shape == lead.truth.array.shape or is_same_data
        )
        and all(other.are_logits == scoring.are_logits for other in kept if _role(other) == _role(scoring))
    )


def _repeats(scoring: Scoring, other: Scoring) -> bool:
    models = [model_of(s.predicted.name) for s in (scoring, other)]
    is_same_model = models[0] == models[1] or not all(models)
    return _role(scoring) == _role(other) and is_same_model and scoring.predicted.equals(other.predicted)


def _classes(scoring: Scoring) -> list[Any]:
    """As scikit-learn sorts them."""
    listed = scoring.options.get("labels")
    values = np.array(listed) if isinstance(listed, list) else scoring.truth.array
    if values.dtype == object or len(classes := np.unique(values)) > MOST_CLASSES:
        return []
    return list(classes.tolist())


def _positive(scoring: Scoring, or_default: bool = False) -> Any:
    """The class that the call names. Its default counts where the classes do not make that evident."""
    defaults = METRICS[scoring.metric].defaults
    if scoring.positive is not None or defaults.get("pos_label") != 1:
        return scoring.positive
    if scoring.options.get("average", defaults["average"]) != "binary" and _kind(scoring) != "scores":
        return None
    classes = _classes(scoring) if scoring.truth.array.ndim == 1 else []
    return 1 if len(classes) == 2 and 1 in classes and (or_default or classes[1] != 1) else None


def _spelled_class(value: Any, scoring: Scoring) -> str:
    if not isinstance(value, str | int | float):
        raise refusal("unfit_call", function=Code(scoring.metric))
    return spelled([value, *_classes(scoring)])[0]


def _score_labels(scoring: Scoring) -> Sequence[str | None]:
    if scoring.classes:
        return (
            [_spelled_class(label, scoring) for label in scoring.classes[:1]]
            if len(scoring.classes) == 1
            else spelled(scoring.classes)
        )
    classes = spelled(_classes(scoring))
    if scoring.predicted.array.ndim > 1:
        return score_classes(classes, scoring.predicted.array.shape[1])
    if (positive := _positive(scoring)) is not None:
        return [_spelled_class(positive, scoring)]
    # scikit-learn gives a lone column to the class that sorts last, but some functions insist on being told.
    if len(classes) == 2 and (scoring.truth.array.dtype.kind != "U" or scoring.metric in _LATER_CLASS):
        return classes[1:]
    return ["1" if classes in (["0"], ["1"]) else None]


def _label_names(scoring: Scoring) -> Sequence[str]:
    """The names of the labels or outputs, where the truth has several columns."""
    truth, kind = scoring.truth.array, _kind(scoring)
    if len(truth) == len(scoring.predicted.array) or truth.ndim + scoring.predicted.array.ndim > 2:
        is_paired = kind not in ("scores", "points")
        if (truth.shape != scoring.predicted.array.shape) if is_paired else truth.ndim != 1:
            raise shapes_differ(scoring)
    names = scoring.truth.headings or scoring.options.get("target_names")
    is_named = (
        truth.ndim == 2
        and isinstance(names, list)
        and len(set(map(str, names))) == len(names) == truth.shape[1]
    )
    return [str(name) for name in names or ()] if is_named else ()
