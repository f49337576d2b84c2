"""Problems about entities, perplexity and pass@k."""

from __future__ import annotations

from metrics_core.metrics.generators import ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom

_TYPES = ("PER", "LOC")


def _entity(type: str, length: int) -> list[str]:
    return [f"B-{type}", *[f"I-{type}"] * (length - 1)]


def _tagged_sentence(rng: SeededRandom, entities: int, has_stray: bool) -> tuple[list[str], list[str]]:
    true: list[str] = []
    predicted: list[str] = []
    for _ in range(entities):
        (type, other), length = rng.shuffled(_TYPES), rng.between(1, 2)
        right, unmarked = [*_entity(type, length), "O"], ["O"] * (length + 1)
        pairs = [(right, right)] * 4 + [
            (right, unmarked),
            (unmarked, right),
            (right, _entity(type, length + 1)),
            (right, [*_entity(other, length), "O"]),
        ]
        actual, guessed = rng.one_of(pairs + [(right, [f"I-{type}", *right[1:]])] * (3 if has_stray else 0))
        true += actual
        predicted += guessed
    return true, predicted


def _entities(rng: SeededRandom, level: int) -> Example:
    is_strict = level == 3 and rng.below(2) == 0
    sentences = [_tagged_sentence(rng, 3, is_strict) for _ in range(1 if level == 1 else 2)]
    options = {"mode": "strict"} if is_strict else {"average": "macro"} if level == 3 else {}
    return problem([true for true, _ in sentences], [predicted for _, predicted in sentences], **options)


def _perplexity(rng: SeededRandom, level: int) -> Example:
    """At the first level the probabilities are powers of a half, so the losses are whole bits."""
    tokens = [f"w{n}" for n in range(1, level + 3)]
    if level == 1:
        return problem(tokens, [0.5**bits for bits in rng.several((1, 2, 3, 4), len(tokens))], unit="bits")
    choices = (0.1, 0.2, 0.25, 0.4, 0.5, 0.8) if level == 2 else (0.01, 0.05, 0.1, 0.3, 0.6, 0.75, 0.9)
    return problem(tokens, rng.several(choices, len(tokens)))


def _pass_at_k(rng: SeededRandom, level: int) -> Example:
    generated = rng.between(4 + level // 2, 6 + level)
    passed = [rng.between(0 if level == 3 else 1, generated - 2) for _ in range(level)]
    return problem([generated] * level, passed, k=3 if level == 3 else 2)


GENERATORS: dict[str, ProblemGenerator] = {
    "entity_f1_score": _entities,
    "perplexity": _perplexity,
    "pass_at_k": _pass_at_k,
}
