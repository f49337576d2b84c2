"""Mistakes with pairs and with shared information."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from metrics_core.engine import Constant, Divide, Labels, Quantity, ln, square
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.clustering.information import NORMALISERS, Information
from metrics_core.metrics.clustering.pairs import Pairs
from metrics_core.metrics.mistakes import (
    ROOT_DROPPED,
    Change,
    Mistake,
    Options,
    Parts,
    complement,
    neighbour,
    other_options,
    same_options,
    with_rare_neighbours,
)

Formula = Callable[[Pairs], Quantity]

_MOST_CELLS_FOR_CHANCE = 2_500


def _of_pairs(id: str, formula: Formula, given: str = "") -> Mistake:
    def changes(parts: Parts) -> Iterator[Change]:
        if isinstance(pairs := parts.derivation.basis, Pairs):
            yield {parts.score: formula(pairs)}

    return Mistake(id, changes, "other" if given else "slip", given=given)


def _unadjusted(parts: Parts, in_bits: bool = False) -> Iterator[Change]:
    if mutual := parts.find("mutual_information"):
        yield {parts.score: mutual / ln(Constant(2)) if in_bits else mutual}


def _normalised_only(parts: Parts) -> Iterator[Change]:
    if mutual := parts.find("mutual_information"):
        yield {parts.score: mutual / parts.get("normaliser")}


def _bases_mixed(parts: Parts) -> Iterator[Change]:
    if expected := parts.find("expected_information"):
        mutual, ceiling = [parts.get(id) / ln(Constant(2)) for id in ("mutual_information", "normaliser")]
        yield {parts.score: (mutual - expected) / (ceiling - expected)}


def _in_base(parts: Parts, base: int) -> Iterator[Change]:
    terms = parts.get("cell_information")
    yield {terms: unnamed(terms) / ln(Constant(base))}


def _other_entropy(parts: Parts) -> Iterator[Change]:
    shared = parts.basis(Information)
    other = shared.predicted_entropy if parts.find("homogeneity") else shared.true_entropy
    yield {parts.score: Divide(shared.mutual, other, on_zero=1)}


def _plain_mean(parts: Parts) -> Iterator[Change]:
    yield {parts.score: (parts.get("homogeneity") + parts.get("completeness")) / 2}


def _beta_squared(parts: Parts) -> Iterator[Change]:
    if beta := parts.find("beta"):
        yield {beta: square(unnamed(beta))}


def _calls(parts: Parts, metric: str) -> Iterator[Options]:
    assert isinstance(parts.true, Labels) and isinstance(parts.predicted, Labels)
    # The expected mutual information costs far more than any other score.
    is_small = parts.true.classes.size * parts.predicted.classes.size <= _MOST_CELLS_FOR_CHANCE
    if is_small or metric != "adjusted_mutual_info_score":
        yield from same_options(parts, metric)


_NORMALISERS = [
    Mistake(
        f"normaliser_{method}",
        partial(other_options, name="average_method", values=(method,)),
        kind="convention",
    )
    for method in NORMALISERS
]
_NOT_NORMALISED = Mistake("not_normalised", _unadjusted, "other", given="mutual_info_score")
_BITS_OVER_NATS = Mistake("bits_over_nats", partial(_in_base, base=2))
_PAIR_F1 = _of_pairs("pair_f1", lambda pairs: Divide(2 * pairs.both, pairs.true + pairs.predicted, on_zero=0))

_OWN = {
    "adjusted_mutual_info_score": (
        Mistake("nmi_given", _normalised_only, "other", given="normalized_mutual_info_score"),
        Mistake("mi_given", _unadjusted, "other", given="mutual_info_score"),
        Mistake("mi_in_bits", partial(_unadjusted, in_bits=True), kind="convention"),
        Mistake("bases_mixed", _bases_mixed),
        *_NORMALISERS,
    ),
    "mutual_info_score": (
        Mistake("in_bits", partial(_in_base, base=2), kind="convention"),
        Mistake("base_10", partial(_in_base, base=10)),
        neighbour("normalized_mutual_info_score", _calls),
    ),
    "normalized_mutual_info_score": (
        _NOT_NORMALISED,
        *_NORMALISERS,
        _BITS_OVER_NATS,
        neighbour("adjusted_mutual_info_score", _calls),
    ),
    **{
        name: (
            Mistake("other_entropy", _other_entropy, "other", given=other),
            _NOT_NORMALISED,
            _BITS_OVER_NATS,
        )
        for name, other in permutations(("homogeneity_score", "completeness_score"))
    },
    "v_measure_score": (
        Mistake("plain_mean", _plain_mean),
        Mistake("beta_squared", _beta_squared),
        _BITS_OVER_NATS,
    ),
    "rand_score": (
        _of_pairs("apart_forgotten", lambda pairs: pairs.both / pairs.all),
        _of_pairs("pair_jaccard", lambda pairs: pairs.both / (pairs.both + pairs.joined + pairs.split)),
        complement("disagreeing_pairs"),
        neighbour("adjusted_rand_score", _calls),
    ),
    "adjusted_rand_score": (
        _of_pairs("rand_given", lambda pairs: (pairs.both + pairs.neither) / pairs.all, "rand_score"),
        _PAIR_F1,
    ),
    "fowlkes_mallows_score": (ROOT_DROPPED, _PAIR_F1),
}
MISTAKES = with_rare_neighbours(_OWN, _OWN, _calls)
