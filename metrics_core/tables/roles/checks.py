"""Roles that names proposed, checked against the values and against each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from metrics_core.tables.roles.clues import RANK, Clues
from metrics_core.tables.roles.names import has_word, kinds, names_logits, names_model, words
from metrics_core.tables.roles.role import Role, columns_of
from metrics_core.tables.roles.samples import sum_to_one

_CLUSTER = frozenset({"cluster", "clusters", "聚类"})
_STATISTIC = frozenset(
    {"error", "err", "residual", "diff", "lower", "upper", "lo", "hi", "std", "sd", "se", "var", "variance"}
    | {"correct", "date", "time", "timestamp", "误差", "下限", "上限", "正确", "时间"}
)
_CODINGS = [{"0", "1"}, {"1", "2"}, {"-1", "1"}]


def _names_logit_or_rank(name: str) -> bool:
    return names_logits(name) or words(name) == ["raw", "prediction"] or has_word(name, RANK)


def _is_extra(clues: Clues, role: Role, n: int) -> bool:
    """Whether it is an interval, an error or the like, or a feature such as `credit_score`."""
    sample = clues.samples[n]
    is_count = sample.is_numeric and not sample.has_fractions and not sample.is_probability
    is_feature = role.kind == "score" and is_count and role.model and not names_model(clues.names[n])
    return not _STATISTIC.isdisjoint(role.model.split("_")) or bool(
        is_feature and clues.wanted != "relevance"
    )


def without_extras(clues: Clues, roles: list[Role]) -> list[Role]:
    """Leaves out what only stands beside a model's output, such as logits beside probabilities."""
    outputs = columns_of(roles, "prediction", "score")
    extra = {n for n in outputs if _is_extra(clues, roles[n], n)}
    extra = extra if len(extra) < len(outputs) else set()
    scores = [n for n in columns_of(roles, "score") if n not in extra]
    plain = {roles[n].model for n in scores if not _names_logit_or_rank(clues.names[n])}
    for n in scores:
        name = clues.names[n]
        has_better_column = (
            plain and _names_logit_or_rank(name) and (roles[n].model in plain or not has_word(name, RANK))
        )
        # The probability of the true class is of another class in each row.
        is_of_truth = roles[n].label is None and has_word(name, ["true", "actual", "gold", "真实"])
        is_of_truth = is_of_truth or not {("true", "class"), ("true", "label")}.isdisjoint(
            pairwise(words(name))
        )
        if has_better_column or (is_of_truth and "prediction" not in kinds(name)):
            extra.add(n)
    return [Role() if n in extra and n not in clues.taken else role for n, role in enumerate(roles)]


def with_guesses_marked(clues: Clues, roles: list[Role], classes: Sequence[str]) -> list[Role]:
    """Marks as a guess whatever the values contradict."""
    scores = columns_of(roles, "score")
    lone = [n for n in scores if roles[n].label is None]
    # `p_1, p_2` beside classes 0 and 1 count the columns, and do not name the classes.
    is_miscounted = not {roles[n].label for n in scores} >= {*classes}
    for group in lone, scores if is_miscounted else []:
        if len(group) == len(classes) and sum_to_one([clues.samples[n] for n in group]):
            for n in group:
                roles[n] = Role("score", is_guess=True)
    truth, predicted = columns_of(roles, "truth"), columns_of(roles, "prediction")
    others = [n for n in predicted if truth and _has_other_classes(clues, truth[0], n, classes)]
    for n in others:
        # `pred_name` spells out the `pred` beside it.
        is_spelled_out = len(others) < len(predicted) and roles[n].model in ("name", "text", "str", "名称")
        roles[n] = Role() if is_spelled_out and n not in clues.taken else replace(roles[n], is_guess=True)
    return roles


def _has_other_classes(clues: Clues, truth: int, n: int, classes: Sequence[str]) -> bool:
    true, sample = clues.samples[truth], clues.samples[n]
    if clues.wanted not in ("", "classes", "scores") or has_word(clues.names[n], _CLUSTER):
        return False
    if not true.classes or not sample.classes:
        return False
    if sample.is_numeric and true.is_numeric:
        is_recoded = sample.classes != {*classes} and len(sample.filled) > 5
        if is_recoded and sample.classes in _CODINGS and {*classes} in _CODINGS:
            return True
        if not clues.wanted:
            return False
    return not sample.shares_class_with(true)
