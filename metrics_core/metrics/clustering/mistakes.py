"""Mistakes with pairs and with shared information."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from metrics_core.engine import (
    Constant,
    Divide,
    Quantity,
    ln,
    square,
)
from metrics_core.engine.substitution import unnamed
from metrics_core.metrics.clustering.information import NORMALISERS, Information
from metrics_core.metrics.clustering.pairs import Pairs
from metrics_core.metrics.mistakes import (
    ROOT_DROPPED,
    Change,
    Mistake,
    Parts,
    complement,
    other_options,
)

Formula = Callable[[Pairs], Quantity]


def _of_pairs(id: str, formula: Formula) -> Mistake:
    def changes(parts: Parts) -> Iterator[Change]:
        if isinstance(pairs := parts.derivation.basis, Pairs):
            yield {parts.score: formula(pairs)}

    return Mistake(id, changes)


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
    shared = parts.derivation.basis
    assert isinstance(shared, Information)
    other = shared.predicted_entropy if parts.find("homogeneity") else shared.true_entropy
    yield {parts.score: Divide(shared.mutual, other, on_zero=1)}


def _plain_mean(parts: Parts) -> Iterator[Change]:
    yield {parts.score: (parts.get("homogeneity") + parts.get("completeness")) / 2}


def _beta_squared(parts: Parts) -> Iterator[Change]:
    if beta := parts.find("beta"):
        yield {beta: square(unnamed(beta))}


_NORMALISERS = [
    Mistake(
        f"normaliser_{method}",
        partial(other_options, name="average_method", values=(method,)),
        is_convention=True,
    )
    for method in NORMALISERS
]
_NOT_NORMALISED = Mistake("not_normalised", _unadjusted)
_BITS_OVER_NATS = Mistake("bits_over_nats", partial(_in_base, base=2))
_PURITY = Mistake("other_entropy", _other_entropy), _NOT_NORMALISED, _BITS_OVER_NATS
_PAIR_F1 = _of_pairs("pair_f1", lambda pairs: Divide(2 * pairs.both, pairs.true + pairs.predicted, on_zero=0))

MISTAKES = {
    "adjusted_mutual_info_score": (
        Mistake("mi_given", _unadjusted),
        Mistake("mi_in_bits", partial(_unadjusted, in_bits=True), is_convention=True),
        Mistake("nmi_given", _normalised_only),
        Mistake("bases_mixed", _bases_mixed),
        *_NORMALISERS,
    ),
    "mutual_info_score": (
        Mistake("in_bits", partial(_in_base, base=2), is_convention=True),
        Mistake("base_10", partial(_in_base, base=10)),
    ),
    "normalized_mutual_info_score": (_NOT_NORMALISED, _BITS_OVER_NATS, *_NORMALISERS),
    "homogeneity_score": _PURITY,
    "completeness_score": _PURITY,
    "v_measure_score": (
        Mistake("plain_mean", _plain_mean),
        Mistake("beta_squared", _beta_squared),
        _BITS_OVER_NATS,
    ),
    "rand_score": (
        _of_pairs("apart_forgotten", lambda pairs: pairs.both / pairs.all),
        _of_pairs("pair_jaccard", lambda pairs: pairs.both / (pairs.both + pairs.joined + pairs.split)),
        complement("disagreeing_pairs"),
    ),
    "adjusted_rand_score": (
        _of_pairs("rand_given", lambda pairs: (pairs.both + pairs.neither) / pairs.all),
        _PAIR_F1,
    ),
    "fowlkes_mallows_score": (ROOT_DROPPED, _PAIR_F1),
}
