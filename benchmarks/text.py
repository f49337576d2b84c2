"""The metrics of sentences beside sacrebleu, rouge-score and jiwer, which the `bench` extra installs.

Each pair must agree before it is timed. sacrebleu remembers the tokens of every text that it has seen, so
that memory is cleared before each call.
"""

import logging
from functools import partial
from statistics import fmean

import jiwer
import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp

import metrics_core as mc
from benchmarks.timing import duration, race, row, table

# The number of sentences, and their mean length in words.
SIZES = (1, 6), (100, 22), (10_000, 22)
_WORDS = 20_000


def sentences(rng, rows, length):
    """Words by Zipf's law, with capitals and punctuation. A prediction has about one edit in four words."""
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    vocabulary = np.array(["".join(rng.choice(letters, rng.integers(2, 9))) for _ in range(_WORDS)])
    weights = np.cumsum(1 / np.arange(1, _WORDS + 1))

    def words(count):
        drawn = vocabulary[weights.searchsorted(rng.random(count) * weights[-1])].tolist()
        return [word + "," * (rng.random() < 0.06) for word in drawn]

    def edited(reference):
        kinds = rng.choice(4, len(reference), p=[0.75, 0.15, 0.05, 0.05])
        pairs = zip(reference, words(len(reference)), kinds, strict=True)
        return [word for old, new, kind in pairs for word in ([old], [new], [], [old, new])[kind]]

    true = [words(length if rows == 1 else 3 + int(rng.gamma(3, (length - 3) / 3))) for _ in range(rows)]
    return [[" ".join(each).capitalize() + "." for each in side] for side in (true, map(edited, true))]


def _sacrebleu(true, predicted, bleu=BLEU()):  # noqa: B008
    Tokenizer13a.__call__.cache_clear()
    TokenizerRegexp.__call__.cache_clear()
    return bleu.corpus_score(predicted, [true]).score / 100


def _rouge(kind):
    scorer = RougeScorer([kind])
    return lambda *sides: fmean([scorer.score(*pair)[kind].fmeasure for pair in zip(*sides, strict=True)])


CASES = (
    ("corpus_bleu", mc.corpus_bleu, "sacrebleu", _sacrebleu),
    ("rouge_n_score", mc.rouge_n_score, "rouge-score", _rouge("rouge1")),
    ("rouge_n_score, n=2", partial(mc.rouge_n_score, n=2), "rouge-score", _rouge("rouge2")),
    ("rouge_l_score", mc.rouge_l_score, "rouge-score", _rouge("rougeL")),
    ("wer", mc.wer, "jiwer", jiwer.wer),
    ("cer", mc.cer, "jiwer", jiwer.cer),
)


def _timed(ours, peer, data):
    assert np.isclose(ours(*data).value, peer(*data))
    own, other = race(lambda: ours(*data), lambda: peer(*data))
    return f"{duration(own)} ({other / own:.1f}×)"


def main():
    logging.disable(logging.WARNING)
    rng = np.random.default_rng()
    corpora = [sentences(rng, *size) for size in SIZES]
    table("Metrics of sentences", "metric", "peer", *[f"{rows:,} of {words} words" for rows, words in SIZES])
    for name, ours, library, peer in CASES:
        row(name, library, *[_timed(ours, peer, data) for data in corpora])


if __name__ == "__main__":
    main()
