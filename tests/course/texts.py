"""The metrics of sentences by their textbook definitions, one sentence at a time."""

import math
import re
import string
from collections import Counter
from functools import cache
from itertools import product, zip_longest

import numpy as np


def _rows(true, predicted):
    if len(true) != len(predicted) or not len(true):
        raise ValueError
    return [
        ([row] if isinstance(row, str) else list(row), text)
        for row, text in zip(true, predicted, strict=True)
    ]


def _split(text, tokenize):
    """The random calls hold only letters, spaces, commas, full stops and exclamation marks."""
    if tokenize == "char":
        return list(text.replace(" ", ""))
    if tokenize == "default":
        return re.findall("[a-z]+", text.lower())
    return re.findall(r"\w+|\S", text) if tokenize == "13a" else text.split()


def grams(tokens, n):
    return Counter(tuple(tokens[start : start + n]) for start in range(len(tokens) - n + 1))


def clipped(own, known):
    return (own & known).total()


def geometric_mean(values):
    return math.prod(values) ** (1 / len(values))


def brevity(c, r):
    return min(1, math.exp(1 - r / c))


def corpus_bleu(
    true,
    predicted,
    max_ngram_order=4,
    smooth_method="exp",
    tokenize="13a",
    lowercase=False,
    count=clipped,
    average=geometric_mean,
    penalty=brevity,
    added=0,
):
    matches, totals, c, r = Counter(), Counter(), 0, 0
    for references, text in _rows(true, predicted):
        own, *others = [_split(each.lower() if lowercase else each, tokenize) for each in (text, *references)]
        c, r = c + len(own), r + min((abs(len(other) - len(own)), len(other)) for other in others)[1]
        for n in range(1, max_ngram_order + 1):
            known = Counter()
            for other in others:
                known |= grams(other, n)
            matches[n] += count(grams(own, n), known)
            totals[n] += grams(own, n).total()
    if not matches[1]:
        return 0.0
    precisions, credit = [], 1
    for n in +totals:
        extra = added * (n > 1)
        credit /= 1 if matches[n] else 2
        precisions.append((matches[n] + extra or credit * (smooth_method == "exp")) / (totals[n] + extra))
    return penalty(c, r) * average(precisions)


def ratios(shared, predicted, true):
    p, r = shared / (predicted or 1), shared / (true or 1)
    return {"precision": p, "recall": r, "fmeasure": 2 * p * r / (p + r or 1), "mean": (p + r) / 2}


def lcs(a, b):
    row = [0] * (len(b) + 1)
    for token in a:
        above, row = row, [0]
        for j, other in enumerate(b):
            row.append(above[j] + 1 if token == other else max(above[j + 1], row[j]))
    return row[-1]


def distance(a, b):
    row = list(range(len(b) + 1))
    for i, token in enumerate(a, start=1):
        above, row = row, [i]
        for j, other in enumerate(b):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (token != other)))
    return row[-1]


def _mean_ratio(counts, measure, is_pooled):
    counts = [np.sum(counts, axis=0)] if is_pooled else counts
    return np.mean([ratios(*each)[measure] for each in counts])


def rouge_n_score(
    true, predicted, n=1, measure="fmeasure", tokenize="default", count=clipped, is_pooled=False
):
    pairs = [[grams(_split(t, tokenize), n) for t in (text, row[0])] for row, text in _rows(true, predicted)]
    return _mean_ratio([(count(a, b), a.total(), b.total()) for a, b in pairs], measure, is_pooled)


def rouge_l_score(true, predicted, measure="fmeasure", tokenize="default", common=lcs, is_pooled=False):
    pairs = [[_split(t, tokenize) for t in (text, row[0])] for row, text in _rows(true, predicted)]
    return _mean_ratio([(common(a, b), len(a), len(b)) for a, b in pairs], measure, is_pooled)


def _error_rate(split):
    def rate(true, predicted, tokenize="default", errors=distance, length=lambda a, b: len(a)):
        pairs = [(split(row[0]), split(text)) for row, text in _rows(true, predicted)]
        total = sum(length(*pair) for pair in pairs)
        return sum(errors(*pair) for pair in pairs) / total if total else math.nan

    return rate


def _answer(text, kept=""):
    text = text if "case" in kept else text.lower()
    text = text if "punctuation" in kept else "".join(c for c in text if c not in string.punctuation)
    return (text if "articles" in kept else re.sub(r"\b(a|an|the)\b", " ", text)).split()


def squad_exact_match(true, predicted, kept="", best=max):
    rows = _rows(true, predicted)
    return np.mean([best([_answer(t, kept) == _answer(text, kept) for t in row]) for row, text in rows])


def squad_f1_score(true, predicted, kept="", best=max, count=clipped, measure="fmeasure", is_pooled=False):
    def counts(reference, text):
        own, known = Counter(_answer(text, kept)), Counter(_answer(reference, kept))
        return (count(own, known), own.total(), known.total()) if own or known else (1, 1, 1)

    rows = _rows(true, predicted)
    if is_pooled:
        return _mean_ratio([counts(row[0], text) for row, text in rows], measure, True)
    return np.mean([best([ratios(*counts(t, text))[measure] for t in row]) for row, text in rows])


ORACLES = {
    "corpus_bleu": corpus_bleu,
    "rouge_n_score": rouge_n_score,
    "rouge_l_score": rouge_l_score,
    "wer": _error_rate(str.split),
    "cer": _error_rate(str.strip),
    "squad_exact_match": squad_exact_match,
    "squad_f1_score": squad_f1_score,
}

_WORDS = ["cat", "an", "sat", "on", "An", "mat.", "a", "dog,", "Cat", "ran!"]


def _call(most_references=1, **choices):
    def call(rng, rows):
        rows, words, longest = min(rows, 300), _WORDS[: rng.choice([3, 10])], rng.choice([3, 6, 6])

        def sentence(shortest=0):
            return " ".join(
                [words[rng.integers(len(words))] for _ in range(rng.integers(shortest, longest + 1))]
            )

        width = int(rng.integers(1, most_references + 1))
        true = np.array([[sentence(1) for _ in range(width)] for _ in range(rows)], dtype=object)
        predicted = np.array([row[0] if rng.random() < 0.2 else sentence() for row in true], dtype=object)
        options = {name: values[rng.integers(len(values))] for name, values in choices.items()}
        return true if width > 1 else true[:, 0], predicted, options

    return call


_ROUGE = {"measure": ["fmeasure", "precision", "recall"], "tokenize": ["default", "default", "char", "none"]}
RANDOM_CALLS = {
    "corpus_bleu": _call(
        3,
        max_ngram_order=[1, 2, 3, 4],
        smooth_method=["exp", "none"],
        tokenize=["13a", "13a", "char", "none"],
        lowercase=[False, True],
    ),
    "rouge_n_score": _call(n=[1, 2], **_ROUGE),
    "rouge_l_score": _call(**_ROUGE),
    "wer": _call(),
    "cer": _call(),
    "squad_exact_match": _call(3),
    "squad_f1_score": _call(3),
}


INAPPLICABLE = {
    # Any text is valid, and a sentence is not a class or a number.
    "test_every_page_opens_with_a_definition_that_an_unfinished_edit_leaves_alone": tuple(ORACLES),
    "test_renaming_classes_or_shifting_numbers_keeps_the_score": tuple(ORACLES),
    "test_one_bad_value_among_many_is_found": tuple(ORACLES),
}


def _with(**changed):
    return lambda name, y, p, w, o: ORACLES[name](y, p, **o | changed)


def _any_of(option, *values):
    return lambda *call: [_with(**{option: value})(*call) for value in values]


def _mean_of_rows(name, y, p, w, o):
    return np.mean([ORACLES[name](y[row : row + 1], p[row : row + 1], **o) for row in range(len(y))])


def _longest_run(a, b):
    return max(n for n in range(len(a) + 1) if not n or grams(a, n) & grams(b, n))


@cache
def _edit_counts(a, b):
    """Every (S, D, I) with the smallest total."""
    if not a or not b:
        return {(0, len(a), len(b))}
    ways = {(s + (a[0] != b[0]), d, i) for s, d, i in _edit_counts(a[1:], b[1:])}
    ways |= {(s, d + 1, i) for s, d, i in _edit_counts(a[1:], b)}
    ways |= {(s, d, i + 1) for s, d, i in _edit_counts(a, b[1:])}
    return {way for way in ways if sum(way) == min(map(sum, ways))}


def _weighted_edits(*costs):
    def slip(name, y, p, w, o):
        split = str.split if name == "wer" else str
        pairs = [(tuple(split(a)), tuple(split(b))) for a, b in zip(y, p, strict=True)]
        totals = [np.sum(ways, axis=0) @ costs for ways in product(*[_edit_counts(*pair) for pair in pairs])]
        return np.array(totals) / sum(len(a) for a, _ in pairs)

    return slip


WRONG = {
    "texts_swapped": lambda name, y, p, w, o: ORACLES[name](p, y, **o),
    "first_reference_only": lambda name, y, p, w, o: ORACLES[name](y[:, 0], p, **o),
    "not_clipped": _with(count=lambda own, known: sum(own[gram] for gram in known)),
    "repeats_counted_once": _with(count=lambda own, known: len(own & known)),
    "no_brevity_penalty": _with(penalty=lambda c, r: 1),
    "long_output_rewarded": _with(penalty=lambda c, r: math.exp(1 - r / c)),
    "lengths_inverted": _with(penalty=lambda c, r: math.exp(1 - c / r)),
    "length_ratio_as_penalty": _with(penalty=lambda c, r: c / r),
    "precisions_averaged": _with(average=np.mean),
    "product_without_root": _with(average=math.prod),
    "longest_order_only": _with(average=lambda precisions: precisions[-1]),
    "mean_of_sentence_bleu": _mean_of_rows,
    "bleu_smoothed": _with(smooth_method="exp"),
    "bleu_add_one": _with(added=1),
    **{f"bleu_{n}_given": _with(max_ngram_order=n) for n in (1, 2, 3, 4)},
    "other_ngram_order": _any_of("n", 1, 2),
    **{f"tokenized_{name}": _with(tokenize=name) for name in ("char", "none")},
    **{f"overlap_{name}_given": _with(measure=name) for name in ("fmeasure", "precision", "recall")},
    "precision_and_recall_averaged": _with(measure="mean"),
    "overlap_pooled": _with(is_pooled=True),
    "unbroken_run": _with(common=_longest_run),
    **{f"{kept}_kept": _with(kept=kept) for kept in ("case", "punctuation", "articles")},
    "not_normalised": _with(kept="case punctuation articles"),
    "references_averaged": _with(best=np.mean),
    "over_prediction_length": _with(length=lambda a, b: len(b)),
    "over_longer_length": _with(length=lambda a, b: max(len(a), len(b))),
    "compared_by_position": _with(errors=lambda a, b: sum(x != y for x, y in zip_longest(a, b))),
    "mean_of_error_rates": _mean_of_rows,
    "insertions_left_out": _weighted_edits(1, 1, 0),
    "deletions_left_out": _weighted_edits(1, 0, 1),
    "substitution_counted_twice": _weighted_edits(2, 1, 1),
    "edits_not_divided": lambda name, y, p, w, o: ORACLES[name](y, p, length=lambda a, b: 1 / len(y)),
    "recognition_accuracy": lambda *call: 1 - _with()(*call),
    "error_rate_capped": lambda *call: 1,
}
