"""Predictions in columns whose names do not say so: taken where that is clear, and otherwise a guess."""

from __future__ import annotations

from dataclasses import replace

from metrics_core.tables.roles.clues import Clues
from metrics_core.tables.roles.names import kinds, names_model
from metrics_core.tables.roles.role import Kind, Role, columns_of


def with_unnamed_predictions(clues: Clues, roles: list[Role]) -> list[Role]:
    """`roles` have one column of truth."""
    (truth,) = columns_of(roles, "truth")
    if not columns_of(roles, "prediction", "score"):
        return _with_any_prediction(clues, roles, truth)
    roles = _with_other_models(clues, roles, truth)
    if clues.wanted in ("relevance", "numbers") or not clues.samples[truth].classes:
        return roles
    return _with_predictions_of_scores(clues, roles, truth)


def _unnamed_kind(clues: Clues, truth: int, n: int) -> Kind:
    sample, true = clues.samples[n], clues.samples[truth]
    if clues.wanted == "relevance" and sample.is_numeric:
        return "score"
    is_binary = true.classes in ({"0", "1"}, {"-1", "1"}) or not true.is_numeric
    is_score = sample.has_fraction_lists or (sample.has_fractions and is_binary)
    return "score" if is_score and clues.wanted != "numbers" else "prediction"


def _with_any_prediction(clues: Clues, roles: list[Role], truth: int) -> list[Role]:
    unused = columns_of(roles, "ignore")
    if not clues.table.has_header and len(roles) == 2 and truth == 0:
        if clues.samples[1].is_identifier and not clues.samples[1].is_numeric:
            return roles
        roles[1] = Role(_unnamed_kind(clues, truth, 1), is_guess=roles[truth].is_guess)
        return roles
    candidates = clues.prediction_candidates(truth, unused)
    alike = clues.lookalikes(truth, unused)
    models = [
        n
        for n in clues.searched(unused)
        if names_model(clues.names[n]) and (n in alike or clues.samples[n].has_fractions)
    ]
    # Beside `svm`, a column of the same values may be a model with a name of its own.
    if models and {*alike} <= {*models}:
        for n in models:
            roles[n] = Role(_unnamed_kind(clues, truth, n), clues.own(n), is_guess=roles[truth].is_guess)
    elif candidates:
        n = candidates[0]
        is_clear = alike == [n] and _is_called_label(clues, truth, n) and clues.samples[n].has_named_classes
        roles[n] = Role(_unnamed_kind(clues, truth, n), is_guess=not is_clear)
    return roles


def _with_other_models(clues: Clues, roles: list[Role], truth: int) -> list[Role]:
    """Beside `rf_pred`, a column called `svm` holds another model's predictions."""
    predicted = columns_of(roles, "prediction")
    if clues.taken or not predicted or not all(roles[n].model for n in predicted):
        return roles
    known = {role.model for role in roles}
    for n in clues.lookalikes(truth, columns_of(roles, "ignore")):
        is_model = clues.named[n] is None and names_model(clues.names[n]) and clues.own(n) not in known
        if is_model and _unnamed_kind(clues, truth, n) == "prediction":
            roles[n] = Role("prediction", clues.own(n))
    return roles


def _is_called_label(clues: Clues, truth: int, n: int) -> bool:
    """Whether a column is called `label` beside one called `actual`, and is not a copy of it."""
    is_copy = clues.samples[n].labels == clues.samples[truth].labels
    return clues.named[n] == "answer" and clues.named[truth] == "truth" and not is_copy


def _with_predictions_of_scores(clues: Clues, roles: list[Role], truth: int) -> list[Role]:
    """A model's own predictions are worth more than a cut of its probabilities."""
    scores = {roles[n].model: clues.samples[n] for n in columns_of(roles, "score")}
    lacking = [m for m in scores if all(roles[n].model != m for n in columns_of(roles, "prediction"))]
    if not lacking:
        return roles
    unused = [n for n in clues.lookalikes(truth, columns_of(roles, "ignore")) if clues.samples[n].classes]
    for n in list(unused):
        if clues.own(n) and clues.own(n) in lacking:
            roles[n] = Role("prediction", clues.own(n))
            lacking.remove(clues.own(n))
            unused.remove(n)
    if not lacking or not unused or (columns_of(roles, "prediction") and len(scores) == 1):
        return roles
    score, true = scores[lacking[0]], clues.samples[truth]
    n = max(
        unused, key=lambda n: ("answer" in kinds(clues.names[n]), clues.samples[n].is_threshold_of(score))
    )
    sample = clues.samples[n]
    is_clear = _is_called_label(clues, truth, n) and (
        sample.has_named_classes or sample.is_threshold_of(score)
    )
    roles[n] = Role("prediction", lacking[0], is_guess=not is_clear or len(lacking) > 1)
    # Some tools call their prediction `Label`, and leave the truth under its own name.
    is_from_score = true.is_threshold_of(score) or not (score.values < 0.5).any()
    if clues.named[truth] == "answer" and is_from_score and not sample.is_threshold_of(score):
        roles[truth] = replace(roles[truth], is_guess=clues.is_truth_open)
    return roles
