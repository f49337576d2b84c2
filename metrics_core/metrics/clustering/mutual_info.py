"""Mutual information, and the scores that divide it by an entropy."""

from __future__ import annotations

from collections.abc import Iterator

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Constant, Divide, Quantity, Symbol
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.options import read_number, require_choice
from metrics_core.locales import Phrase
from metrics_core.metrics.clustering.groupings import read_groupings, without_rows
from metrics_core.metrics.clustering.information import MUTUAL_INFORMATION, NORMALISERS, Information
from metrics_core.metrics.labels.formulas import BETA, LARGEST_BETA
from metrics_core.render.steps import Lines, Notice, Step

NMI = Symbol("nmi", "NMI")
HOMOGENEITY = Symbol("homogeneity", "h", tone="true")
COMPLETENESS = Symbol("completeness", "c", tone="predicted")
V_MEASURE = Symbol("v_measure", "V")


def mutual_info_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> Derivation:
    """Mutual information: how much a sample's cluster tells about its true class.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.

    Returns: A `Derivation` whose `value` is 0 or more, in nats; higher is better.

    Example:
        >>> round(mc.mutual_info_score([0, 0, 1, 1], [1, 1, 0, 0]).value, 4)
        0.6931
    """
    groupings = read_groupings(labels_true, labels_pred)
    if groupings is None:
        return without_rows("mutual_info_score", {MUTUAL_INFORMATION: 0})
    shared = Information(groupings)
    return Derivation("mutual_info_score", shared.mutual, groupings.rows, shared.steps, basis=shared)


def normalized_mutual_info_score(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, average_method: str = "arithmetic"
) -> Derivation:
    """Normalised mutual information (NMI): mutual information over a mean of the two entropies.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.
        average_method: Which mean of the two entropies: "arithmetic", "geometric", "min" or "max".

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> round(mc.normalized_mutual_info_score([0, 0, 1, 1, 2, 2], [0, 0, 1, 2, 2, 2]).value, 4)
        0.7397
    """
    require_choice(average_method, "average_method", tuple(NORMALISERS))
    metric, groupings = "normalized_mutual_info_score", read_groupings(labels_true, labels_pred)
    if groupings is None:
        return without_rows(metric, {NMI: 1})
    shared, are_single = Information(groupings), groupings.down.size == groupings.across.size == 1
    normaliser = shared.normaliser(average_method)
    score = Divide(shared.mutual, normaliser, on_zero=float(are_single)).named(NMI)

    def explain() -> Iterator[Step]:
        yield from shared.steps(shared.true_entropy, shared.predicted_entropy)
        yield shared.normaliser_step(normaliser, average_method)
        cause = "ami_one_group_each" if are_single else "ami_one_group"
        undefined = [Notice(cause)] if score.is_undefined({}) else []
        yield Step("clustering.normalise", Lines(score), *undefined)

    return Derivation(
        metric, score, groupings.rows, explain, options={"average_method": average_method}, basis=shared
    )


def _v_measure_parts(
    metric: str, labels_true: ArrayLike, labels_pred: ArrayLike, beta: object, *returned: Symbol
) -> Derivation:
    """The derivation of homogeneity, completeness or the V-measure, as `returned` lists them."""
    balance = read_number(beta, "beta", lambda beta: 0 <= beta <= LARGEST_BETA, usual=1)
    groupings = read_groupings(labels_true, labels_pred)
    if groupings is None:
        return without_rows(metric, dict.fromkeys(returned, 1))
    shared = Information(groupings)
    h = Divide(shared.mutual, shared.true_entropy, on_zero=1).named(HOMOGENEITY)
    c = Divide(shared.mutual, shared.predicted_entropy, on_zero=1).named(COMPLETENESS)
    if balance == 1:
        v = Divide(2 * h * c, h + c, on_zero=0).named(V_MEASURE)
    else:
        weight = Constant(balance).named(BETA)
        v = Divide((1 + weight) * h * c, weight * h + c, on_zero=0).named(V_MEASURE)
    scores = {HOMOGENEITY: h, COMPLETENESS: c, V_MEASURE: v}
    worked = scores if V_MEASURE in returned else {returned[0]: scores[returned[0]]}

    def explain() -> Iterator[Step]:
        yield from shared.steps(*[score.bottom for score in worked.values() if score is not v])
        for symbol, score in worked.items():
            undefined = [Notice(f"{symbol.id}_undefined")] if score.is_undefined({}) else []
            tilt = "" if balance == 1 else Phrase("clustering.v_measure.tilted")
            yield Step(f"clustering.{symbol.id}", Lines(score), *undefined, tilt=tilt)

    results: list[Quantity] = [scores[symbol] for symbol in returned]
    return Derivation(
        metric, Bundle(results) if results[1:] else results[0], groupings.rows, explain, basis=shared
    )


def homogeneity_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> Derivation:
    """Homogeneity: how nearly each cluster holds samples of only one true class.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> round(mc.homogeneity_score([0, 0, 1, 1], [0, 1, 2, 3]).value, 4)
        1.0
    """
    return _v_measure_parts("homogeneity_score", labels_true, labels_pred, 1, HOMOGENEITY)


def completeness_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> Derivation:
    """Completeness: how nearly each true class lies within one cluster.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> round(mc.completeness_score([0, 0, 1, 1], [0, 1, 2, 3]).value, 4)
        0.5
    """
    return _v_measure_parts("completeness_score", labels_true, labels_pred, 1, COMPLETENESS)


def v_measure_score(labels_true: ArrayLike, labels_pred: ArrayLike, *, beta: float = 1.0) -> Derivation:
    """The V-measure: the harmonic mean of homogeneity and completeness.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.
        beta: Above 1 favours completeness, and below 1 homogeneity.

    Returns: A `Derivation` whose `value` is from 0 to 1; higher is better.

    Example:
        >>> round(mc.v_measure_score([0, 0, 1, 1], [0, 1, 2, 3]).value, 4)
        0.6667
    """
    return _v_measure_parts("v_measure_score", labels_true, labels_pred, beta, V_MEASURE)


def homogeneity_completeness_v_measure(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, beta: float = 1.0
) -> Derivation:
    """Homogeneity, completeness and the V-measure, from one contingency table.

    Args:
        labels_true, labels_pred: The true class and the cluster of each sample. Their names do not matter.
        beta: Above 1 favours completeness, and below 1 homogeneity.

    Returns: A `Derivation` whose `value` is those three numbers, each from 0 to 1.

    Example:
        >>> d = mc.homogeneity_completeness_v_measure([0, 0, 1, 1], [0, 1, 2, 3])
        >>> [round(score, 4) for score in d.value]
        [1.0, 0.5, 0.6667]
    """
    metric = "homogeneity_completeness_v_measure"
    return _v_measure_parts(metric, labels_true, labels_pred, beta, HOMOGENEITY, COMPLETENESS, V_MEASURE)
