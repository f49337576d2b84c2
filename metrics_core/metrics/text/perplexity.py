"""Perplexity: the log loss of a language model, turned into a number of choices."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from operator import mul

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import (
    Array,
    Axis,
    Cell,
    Constant,
    Labels,
    Measurements,
    Node,
    Pick,
    Position,
    Quantity,
    Symbol,
    exact,
    ln,
    log,
    power,
    rules,
    total,
)
from metrics_core.engine.arithmetic import Apply
from metrics_core.inputs.arrays import ArrayLike, as_list, as_numbers, error_at, require_finite, require_rows
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import require_choice
from metrics_core.locales import Phrase
from metrics_core.render.steps import Lines, Notice, Sentence, Step, notice_where

UNITS = ("nats", "bits")

TOKEN = Symbol("text_token", "w", tone="true")
PROBABILITY = Symbol("token_probability", "p", tone="predicted")
LENGTH = Symbol("text_length", "n")
LOSS = Symbol("token_loss", "ℓ", tone="error")
CROSS_ENTROPY = Symbol("cross_entropy", "H")
PERPLEXITY = Symbol("perplexity", "PPL")
SEQUENCE = Symbol("sequence_probability", "P", is_ratio=True)
AS_ROOT = Symbol("perplexity_as_root", "PPL")

_MOST_MULTIPLIED = 8
_MOST_SHOWN = 200
_START_MARKERS = ("<s>", "<bos>", "<sos>", "<start>", "[bos]", "[cls]", "<|begin_of_text|>")


class _Exponential(Apply):
    """e or 2 to the cross-entropy. That is a root of the probabilities' product, which may be rational."""

    __slots__ = ("probabilities",)

    def __init__(self, entropy: Quantity, probabilities: Quantity, unit: str) -> None:
        super().__init__(*((rules.POWER, 2, entropy) if unit == "bits" else (rules.EXP, entropy)))
        self.probabilities = probabilities

    def work_exactly(self, at: Position) -> exact.Real:
        value, (rows,) = super().work_exactly(at), self.probabilities.axes
        if rows.size > _MOST_SHOWN or not 0 < value < 1e15:
            return value
        product = math.prod([self.probabilities.exact({rows: row}) for row in range(rows.size)])
        root = Fraction(value).limit_denominator(10**6)
        return root if root**rows.size * product == 1 else value


class _Tokens(Labels):
    """The text's tokens in order. Their positions are listed only if the working asks for them."""

    __slots__ = ()

    def __init__(self, rows: Axis, vocabulary: Axis) -> None:
        Node.__init__(self, (rows,))
        self.argument, self.classes = "tokens", vocabulary

    @property
    def array(self) -> Array:  # type: ignore[override]
        if self.stored is None:
            self.stored = np.arange(self.classes.size, dtype=np.int64)
        return self.stored


def perplexity(token_probs: ArrayLike, tokens: ArrayLike = None, *, unit: str = "nats") -> Derivation:
    """The perplexity of a text: e to the mean of −ln p, over the probabilities that a model gave its tokens.

    Args:
        token_probs: For each token of the text, the probability that the model gave to that very token.
        tokens: The tokens themselves, for the working to show.
        unit: "nats" works with natural logarithms, and "bits" with those to base 2. The value is the same.

    Returns: A `Derivation` whose `value` is 1 or more, and infinite if a probability is 0; lower is better.

    Example:
        >>> mc.perplexity([0.5, 0.25, 0.125]).exact
        Fraction(4, 1)
    """
    require_choice(unit, "unit", UNITS)
    names, p = _read(token_probs, tokens)
    (rows,) = p.axes
    length = Constant(rows.size, because_of=(names,)).named(LENGTH)
    loss = (-(log(Constant(2), p) if unit == "bits" else ln(p))).named(LOSS)
    entropy = (total(loss, rows) / length).named(CROSS_ENTROPY)
    score = _Exponential(entropy, p, unit).named(PERPLEXITY)

    def explain() -> Iterator[Step]:
        words = [names.classes.name(row) for row in range(min(rows.size, _MOST_SHOWN))]
        text = Sentence(
            Phrase("token_losses.token"),
            words,
            (),
            lambda row: Cell(p, {rows: row}),
            Phrase("token_losses.probability"),
        )
        starts = [Notice("start_token")] if words[0].casefold() in _START_MARKERS else []
        yield Step("token_losses.given", *([text] if rows.size <= _MOST_SHOWN else []), *starts)
        yield Step(f"token_losses.{unit}", Lines(loss), *notice_where("impossible_token", p <= 0))
        yield Step("token_losses.mean", Lines(entropy), Phrase(f"token_losses.mean.{unit}"))
        parts = _as_root(p, length) if 1 < rows.size <= _MOST_MULTIPLIED and p.array.min() > 1e-30 else []
        yield Step(f"token_losses.undo_{unit}", Lines(score), *parts)

    return Derivation("perplexity", score, rows, explain, options={"unit": unit})


def _as_root(p: Quantity, length: Quantity) -> list[Phrase | Lines]:
    """The definition that textbooks begin with."""
    (rows,) = p.axes
    sequence = reduce(mul, [Pick(p, rows, Constant(row)) for row in range(rows.size)]).named(SEQUENCE)
    root = power(1 / sequence, 1 / length).named(AS_ROOT)
    return [Phrase("token_losses.root.text"), Lines(sequence), Lines(root)]


def _read(token_probs: ArrayLike, tokens: ArrayLike) -> tuple[Labels, Measurements]:
    values = as_numbers(token_probs, "token_probs")
    if values.ndim > 1:
        raise InputError("tokens.one_each", "token_probs")
    if not len(values):
        raise InputError("empty", "token_probs")
    if not 0 <= values.min() <= values.max() <= 1:
        require_finite(values, "token_probs")
        if values.max() <= 0:
            raise error_at(values < 0, "tokens.logarithm", "token_probs", values)
        raise error_at((values < 0) | (values > 1), "tokens.not_probability", "token_probs", values)
    words = as_list(np.ravel(tokens) if getattr(tokens, "ndim", 0) > 1 else tokens)
    if words is not None:
        require_rows(("token_probs", len(values)), ("tokens", len(words)))
    elif tokens is not None:
        raise InputError("not_a_list", "tokens", value=shown(tokens))
    rows = Axis.of_rows(len(values))
    vocabulary = Axis("text", "", rows.size, lambda row: f"w{row + 1}" if words is None else words[row])
    names = _Tokens(rows, vocabulary).named(TOKEN)
    p = Measurements(values, (rows,), "token_probs").named(PROBABILITY)
    # Reordered in the caller's array, they would give the same score but stand under other tokens.
    p.own()
    return names, p
