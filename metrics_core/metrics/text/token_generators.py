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
    choices: list[dict[str, str | None]] = [{"mode": "strict"}, {"mode": None}, {"average": "macro"}]
    options = rng.one_of(choices) if level == 3 else {}
    sentences = [_tagged_sentence(rng, 3, "mode" in options) for _ in range(1 if level == 1 else 2)]
    longest = max(len(true) for true, _ in sentences)
    true, predicted = [
        [tags + ["O"] * (longest - len(tags)) for tags in side] for side in zip(*sentences, strict=True)
    ]
    return problem(true, predicted, **options)


def _perplexity(rng: SeededRandom, level: int) -> Example:
    """At the second level the probabilities are powers of a half, so the losses are whole bits."""
    tokens = [f"w{n + 1}" for n in range((3, 6, 5)[level - 1])]
    if level == 2:
        return problem(tokens, rng.several((1.0, 0.5, 0.5, 0.25, 0.25), len(tokens)), unit="bits")
    choices = (0.05, 0.1, 0.2, 0.25, 0.4, 0.5, 0.8) if level == 1 else (0.01, 0.05, 0.1, 0.3, 0.6, 0.75, 0.9)
    return problem(tokens, rng.several(choices, len(tokens)))


def _pass_at_k(rng: SeededRandom, level: int) -> Example:
    generated = [rng.between(3 + level, 7 + level) for _ in range(2 if level == 1 else 3)]
    passed = [rng.between(0 if level > 1 else 1, size - 2) for size in generated]
    return problem(generated, passed, k=3 if level == 3 else 2)


GENERATORS: dict[str, ProblemGenerator] = {
    "entity_f1_score": _entities,
    "perplexity": _perplexity,
    "pass_at_k": _pass_at_k,
}
