"""Entity F1 beside seqeval, which the `bench` extra installs, and perplexity and pass@k beside plain NumPy.

Each pair must agree before it is timed.
"""

from functools import partial

import numpy as np
from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

import metrics_core as mc
from benchmarks.timing import duration, race, row, table

TAGS = ["O"] * 30 + [f"{prefix}-{name}" for prefix in "BI" for name in ("PER", "LOC", "ORG", "MISC")]


def _tagged(rng, rows, length):
    true = [
        ["B-PER", *rng.choice(TAGS, rng.integers(length // 2, length * 3 // 2)).tolist()] for _ in range(rows)
    ]
    return true, [[TAGS[rng.integers(len(TAGS))] if rng.random() < 0.1 else t for t in tags] for tags in true]


def _perplexity(probabilities):
    return np.exp(-np.mean(np.log(probabilities)))


def _pass_at_k(generated, passed, k):
    """The product form, a problem at a time."""
    pairs = zip(generated, passed, strict=True)
    return np.mean([1 if n - c < k else 1 - np.prod(1 - k / np.arange(n - c + 1, n + 1)) for n, c in pairs])


def _compare(name, size, peer, theirs, *data, **options):
    ours = partial(getattr(mc, name), *data, **options)
    np.testing.assert_allclose(ours().value, theirs())
    mine, other = race(ours, theirs)
    row(name, size, peer, duration(mine), duration(other), f"{other / mine:.2f}x")


def main():
    rng = np.random.default_rng()
    table("Entities, perplexity and pass@k", "metric", "input", "peer", "ours", "theirs", "ratio")
    for rows, length in (1, 6), (10_000, 22):
        data, size = _tagged(rng, rows, length), f"{rows:,} × {length} tokens"
        _compare("entity_f1_score", size, "seqeval", partial(f1_score, *data), *data)
        strict = partial(f1_score, *data, mode="strict", scheme=IOB2)
        _compare("entity_f1_score", f"{size}, strict", "seqeval", strict, *data, mode="strict")
    for tokens in 5, 220_000:
        given = rng.uniform(0.001, 1, tokens)
        for form, data in ("list", given.tolist()), ("array", given):
            _compare("perplexity", f"{tokens:,} tokens, {form}", "NumPy", partial(_perplexity, data), data)
    for problems, generated, k in (3, 10, 2), (164, 200, 10), (10_000, 200, 100):
        data = [generated] * problems, rng.integers(0, generated // 2, problems).tolist()
        _compare("pass_at_k", f"{problems:,} problems", "NumPy", partial(_pass_at_k, *data, k), *data, k=k)


if __name__ == "__main__":
    main()
