"""The roles of lists and matrices that no call explains, from their names and shapes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from metrics_core.inputs.typed import are_numbers
from metrics_core.locales import Code, Phrase
from metrics_core.tables.formats.fields import (
    Field,
    Part,
    classes_in,
    field_of,
    parsed_of,
    score_classes,
    table_of_fields,
)
from metrics_core.tables.formats.wanted import wanted_kind
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.roles.names import names_logits, own_words, role_in, words
from metrics_core.tables.roles.role import Role

# Words that code uses and column names seldom do.
_CODE_WORDS = {
    "truth": {"refs", "truths", "trues", "expected", "y_valid", "label_ids", "gts"},
    "prediction": {"outputs", "output", "predicts"},
}


def role_of(name: str) -> str | None:
    """As `role_in`, for the name of a variable or a key."""
    return next((kind for kind, known in _CODE_WORDS.items() if name.casefold() in known), role_in(name))


def model_of(name: str) -> str:
    """The part of a name that tells one model from another."""
    if name.casefold() in _CODE_WORDS["truth"] | _CODE_WORDS["prediction"]:
        return ""
    return own_words(words(name))


def model_names(names: Sequence[str], kinds: Sequence[str]) -> list[str]:
    """One list of predictions and one of scores are one model's, unless their names say otherwise."""
    models = [model_of(name) for name in names]
    if len(set(kinds)) == len(kinds) and len(set(filter(None, models))) <= 1:
        return [""] * len(names)
    for candidates in models, names:
        chosen = [candidate or name for candidate, name in zip(candidates, names, strict=True)]
        if len(set(zip(chosen, kinds, strict=True))) == len(names):
            return chosen
    return [f"{name} {n}" for n, name in enumerate(names, start=1)]


def with_roles(fields: Sequence[Field], wanted: str = "") -> Parsed:
    """Roles are left empty unless the names settle the truth and at least one prediction."""
    kind = wanted_kind(wanted)
    named = {field: role_of(field.name) for field in fields}
    if points := _points(fields, kind):
        return points
    truths = [field for field in fields if named[field] == "truth"]
    truths = truths or [field for field in fields if named[field] == "answer"]
    outputs = [field for field in fields if named[field] in ("prediction", "score")]
    if len(truths) != 1 or not outputs:
        return Parsed(table_of_fields(fields))
    table_of_fields(fields)
    (truth,), notes = truths, []
    if truth.width > 1 and kind not in ("numbers", "relevance") and _is_encoded(truth, outputs):
        notes.append(Phrase("reading.note.one_hot", name=Code(truth.name)))
        truth = field_of(truth.name, truth.numbers().argmax(1))
    if truth.width > 1 and any(field.width != truth.width for field in outputs):
        return Parsed(table_of_fields(fields))
    classes = classes_in(truth) if truth.width == 1 else []
    are_scores = [_is_score(field, truth, classes, kind) for field in outputs]
    kinds = ["score" if is_score else "prediction" for is_score in are_scores]
    parts = {truths[0]: Part(truth, Role("truth"), truth.headings)}
    scores = [field for field, is_score in zip(outputs, are_scores, strict=True) if is_score]
    are_logits = bool(scores) and all(names_logits(field.name) for field in scores)
    for field, model in zip(outputs, model_names([field.name for field in outputs], kinds), strict=True):
        if field not in scores:
            parts[field] = Part(field, Role("prediction", model), truth.headings)
        elif are_logits or not names_logits(field.name):
            parts[field] = Part(field, Role("score", model), _labels(field, truth, classes))
    for field in fields:
        role = Role("weight") if named[field] == "weight" and field.width == 1 else Role()
        parts.setdefault(field, Part(field, Role("group") if named[field] == "group" else role))
    found = _kind(truth, are_scores, kind)
    return replace(parsed_of([parts[field] for field in fields], found, notes), are_logits=are_logits)


def _points(fields: Sequence[Field], kind: str) -> Parsed | None:
    """A matrix of coordinates and one list of clusters."""
    matrices = [field for field in fields if field.width > 1 or field.name == "X"]
    lists = [field for field in fields if field not in matrices]
    if len(matrices) != 1 or not lists or role_of(matrices[0].name) not in (None, "id"):
        return None
    clusters = [field for field in lists if role_of(field.name) == "prediction"] or lists
    if len(clusters) != 1 or not (
        kind == "points" or (not kind and len(lists) == 1 and matrices[0].name == "X")
    ):
        return None
    return parsed_of([Part(matrices[0], Role("coordinate")), Part(clusters[0], Role("prediction"))], "points")


def _is_encoded(truth: Field, outputs: Sequence[Field]) -> bool:
    """Whether one-hot rows stand for classes, rather than for labels that happen to come one to a row."""
    return truth.is_one_hot() and any(
        field.width == 1 or role_of(field.name) == "score" or field.has_fractions() for field in outputs
    )


def _is_score(field: Field, truth: Field, classes: Sequence[str], kind: str) -> bool:
    if role_of(field.name) == "score" or kind == "relevance":
        return True
    if truth.width == 1 and field.width > 1:
        return True
    is_binary = classes in (["0", "1"], ["-1", "1"]) or (len(classes) == 2 and not are_numbers(classes))
    if truth.width > 1:
        is_binary = bool(((values := truth.numbers()) == 0).any() and ((values == 0) | (values == 1)).all())
    return kind != "numbers" and is_binary and field.has_fractions()


def _labels(field: Field, truth: Field, classes: Sequence[str]) -> Sequence[str | None]:
    if truth.width > 1:
        return truth.headings
    if field.width > 1:
        return field.headings if set(classes) <= set(field.headings) else score_classes(classes, field.width)
    if (last := words(field.name)[-1]) in classes and len(classes) == 2 and not last.isdecimal():
        return [last]
    is_plain = classes in (["0", "1"], ["-1", "1"]) and not {"0", "neg", "negative"} & set(words(field.name))
    return ["1" if is_plain else None]


def _kind(truth: Field, are_scores: Sequence[bool], wanted: str) -> str:
    if all(are_scores):
        return "relevance" if truth.width > 1 or wanted == "relevance" else "scores"
    return "numbers" if truth.has_fractions() else ""
