"""Entity F1, perplexity and pass@k, by plain loops."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np


def entities(sentences, mode=None):
    """Each entity as (sentence, first token, last token, type)."""
    found = []
    for row, tags in enumerate(sentences.tolist() if isinstance(sentences, np.ndarray) else sentences):
        is_open = False
        for place, tag in enumerate(tags):
            if is_open and tag[0] in "IE" and tag[2:] == found[-1][3]:
                found[-1][2], is_open = place, tag[0] == "I"
            elif tag != "O" and (tag[0] == "B" or not mode):
                found.append([row, place, place, tag[2:]])
                is_open = tag[0] in "BI"
            else:
                is_open = False
    return set(map(tuple, found))


def f1_of(true, predicted, average="micro"):
    """Of two sets, whose members end in their type."""
    if not true | predicted:
        return math.nan
    if average == "micro":
        return 2 * len(true & predicted) / (len(true) + len(predicted))
    types = sorted({entity[-1] for entity in true | predicted})
    sides = [
        [{entity for entity in side if entity[-1] == name} for side in (true, predicted)] for name in types
    ]
    weights = [len(pair[0]) if average == "weighted" else 1 for pair in sides]
    return sum(w * f1_of(*pair) for w, pair in zip(weights, sides, strict=True)) / (sum(weights) or 1)


def entity_f1(true, predicted, average="micro", mode=None, tokens=None):
    return f1_of(entities(true, mode), entities(predicted, mode), average)


def perplexity(tokens, token_probs, unit="nats"):
    if min(token_probs) == 0:
        return math.inf
    return math.prod(float(p) ** (-1 / len(token_probs)) for p in token_probs)


@cache
def chance(n, c, k):
    if k > n or c > n:
        raise ValueError
    if n <= 8:
        draws = list(combinations(range(n), k))
        return Fraction(sum(min(draw) < c for draw in draws), len(draws))
    return 1 - math.prod(Fraction(max(n - c - j, 0), n - j) for j in range(k))


def pass_at_k(n_samples, n_correct, k):
    return float(
        sum(chance(int(n), int(c), k) for n, c in zip(n_samples, n_correct, strict=True)) / len(n_correct)
    )


ORACLES = {"entity_f1_score": entity_f1, "perplexity": perplexity, "pass_at_k": pass_at_k}

TAGS = ["O", "O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG"]


def _tags_call(rng, rows):
    options = {
        "average": str(rng.choice(["micro", "macro", "weighted"])),
        "mode": [None, "strict"][rng.integers(2)],
    }
    tags = TAGS if options["mode"] or rng.random() < 0.7 else [*TAGS, "E-PER", "S-LOC"]
    true, other = rng.choice(tags, (2, rows, rng.integers(2, 7)))
    predicted = np.where(rng.random(true.shape) < 0.25, other, true)
    return true, predicted, options


def _tokens_call(rng, rows):
    probabilities = rng.integers(1, 101, rows) / 100
    return (
        np.array([f"t{n}" for n in range(rows)]),
        probabilities,
        {"unit": str(rng.choice(["nats", "bits"]))},
    )


def _attempts_call(rng, rows):
    generated = rng.integers(3, 9, rows) * rng.choice([1, 1, 25])
    return generated, rng.integers(0, generated + 1), {"k": int(rng.integers(1, generated.min() + 1))}


RANDOM_CALLS = {"entity_f1_score": _tags_call, "perplexity": _tokens_call, "pass_at_k": _attempts_call}

INAPPLICABLE = {
    # The first argument is a number of solutions, or a token that is only shown.
    "test_renaming_classes_or_shifting_numbers_keeps_the_score": ("pass_at_k", "perplexity"),
    "test_no_prediction_beats_the_truth": ("perplexity",),
    # A sentence with no entities is in no count.
    "test_a_row_that_moves_the_result_has_a_line": ("entity_f1_score",),
    # Their rows are never worked in blocks.
    "test_inputs_that_span_many_blocks_agree": ("entity_f1_score", "pass_at_k"),
    # It passes numbers, which are no tags.
    "test_one_bad_value_among_many_is_found": ("entity_f1_score",),
}


def _by_token(name_of):
    def slip(name, y, p, w, o):
        sides = [
            {
                (row, n, name_of(tag))
                for row, tags in enumerate(side)
                for n, tag in enumerate(tags)
                if tag != "O"
            }
            for side in (y, p)
        ]
        return f1_of(*sides, o.get("average", "micro"))

    return slip


def _ratios(y, p, o):
    """Precision and recall, averaged as the score is."""
    true, predicted = entities(y, o.get("mode")), entities(p, o.get("mode"))
    types = {entity[-1] for entity in true | predicted}
    groups = [{name} for name in types] if o.get("average") == "macro" else [types]
    counts = [
        [sum(e[-1] in group for e in side) for side in (true & predicted, predicted, true)]
        for group in groups
    ]
    return [np.mean([row[0] / (row[side] or 1) for row in counts]) for side in (1, 2)]


def _entropy(p):
    return -np.mean(np.log(p))


WRONG = {
    "tokens_counted": _by_token(lambda tag: tag[2:]),
    "tags_counted": _by_token(lambda tag: tag),
    "token_accuracy": lambda name, y, p, w, o: np.mean(np.concatenate(y) == np.concatenate(p)),
    "stray_counted": lambda name, y, p, w, o: entity_f1(y, p, **{**o, "mode": None}),
    "stray_ignored": lambda name, y, p, w, o: entity_f1(y, p, **{**o, "mode": "strict"}),
    "type_ignored": lambda name, y, p, w, o: f1_of(
        *[{e[:3] for e in entities(s, o.get("mode"))} for s in (y, p)]
    ),
    "one_entity_ratio": lambda name, y, p, w, o: _ratios(y, p, o),
    "entity_ratios_averaged": lambda name, y, p, w, o: np.mean(_ratios(y, p, o)),
    "other_entity_average": lambda name, y, p, w, o: [
        entity_f1(y, p, **{**o, "average": other})
        for other in ("micro", "macro", "weighted")
        if other != o.get("average", "micro")
    ],
    "cross_entropy_given": lambda name, y, p, w, o: [_entropy(p), _entropy(p) / math.log(2)],
    "power_base_mixed": lambda name, y, p, w, o: [2 ** _entropy(p), math.exp(_entropy(p) / math.log(2))],
    "length_ignored": lambda name, y, p, w, o: 1 / np.prod(p),
    "perplexity_inverted": lambda name, y, p, w, o: 1 / perplexity(y, p),
    "probabilities_averaged": lambda name, y, p, w, o: [np.mean(1 / p), 1 / np.mean(p)],
    "with_replacement": lambda name, y, p, w, o: np.mean(1 - (1 - p / y) ** o["k"]),
    "pass_at_one": lambda name, y, p, w, o: np.mean(p / y),
    "all_fail": lambda name, y, p, w, o: 1 - pass_at_k(y, p, **o),
    "solutions_pooled": lambda name, y, p, w, o: pass_at_k([y.sum()], [p.sum()], **o),
    "any_correct": lambda name, y, p, w, o: np.mean(p > 0),
    "other_k": lambda name, y, p, w, o: [
        pass_at_k(y, p, k=k) for k in (o["k"] - 1, o["k"] + 1, 2, 3, 5, 10, 100) if 1 < k <= y.min()
    ],
}
