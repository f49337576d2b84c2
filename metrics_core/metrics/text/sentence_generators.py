"""Problems about sentences. Each word of the animal sentences is one character in Chinese."""

from __future__ import annotations

from functools import partial
from typing import Any

from metrics_core.metrics.generators import ProblemGenerator, problem
from metrics_core.metrics.records import Example
from metrics_core.seeded_random import SeededRandom

_ADJECTIVES = ("big", "small", "old", "white", "black")
_ANIMALS = ("dogs", "cats", "birds", "sheep", "horses")
_VERBS = ("chase", "see", "fear", "love")
_WORDS = ("garden", "planet", "winter", "basket", "silver", "market", "orange", "pencil", "castle", "forest")
_ANSWERS = (
    "old stone bridge",
    "north city gate",
    "small fishing port",
    "royal art museum",
    "main railway station",
    "red brick tower",
)

# A subject, a verb and an object, where the subject and the object are lists of words.
Clause = list[list[str]]


def _clause(rng: SeededRandom, is_long: bool) -> Clause:
    (first, second, third), adjective = rng.shuffled(_ANIMALS)[:3], partial(rng.one_of, _ADJECTIVES)
    more = ["and", adjective(), third] if is_long else []
    return [[adjective(), first], [rng.one_of(_VERBS)], [adjective(), second, *more]]


def _altered(rng: SeededRandom, clause: Clause) -> Clause:
    """The clause with one change that leaves it grammatical."""
    subject, verb, object_ = clause
    match rng.below(7):
        case 0:
            return [subject, [rng.one_of(_VERBS)], object_]
        case 1:
            return [subject[-1:], verb, object_]
        case 2:
            return [subject, verb, [*object_[:-1], rng.one_of(_ANIMALS)]]
        case 3:
            return [object_, verb, subject]
        case 4 if len(object_) <= 2:
            return [subject, verb, [*object_, "and", subject[-1]]]
        case 5:
            return [subject, verb, subject]
    return [subject, verb, [word for word in object_ if word not in _ADJECTIVES]]


def _text(clause: Clause) -> str:
    return " ".join(word for part in clause for word in part)


def _pair(rng: SeededRandom, changes: int, is_long: bool = False) -> tuple[str, str]:
    changed = clause = _clause(rng, is_long)
    for _ in range(changes):
        changed = _altered(rng, changed)
    return _text(clause), _text(changed)


def _sentences(rng: SeededRandom, level: int, **options: Any) -> Example:
    pairs = [_pair(rng, 2, level == 2), *([_pair(rng, 1, is_long=True)] if level == 3 else [])]
    true, predicted = map(list, zip(*pairs, strict=True))
    return problem(true, predicted, **options)


def _bleu(rng: SeededRandom, level: int) -> Example:
    return _sentences(rng, level, max_ngram_order=min(level, 2), smooth_method="none")


def _rouge_n(rng: SeededRandom, level: int) -> Example:
    return _sentences(rng, level, n=2 if level == 2 else 1, measure="recall" if level == 1 else "fmeasure")


def _rouge_l(rng: SeededRandom, level: int) -> Example:
    return _sentences(rng, level, measure="recall" if level == 1 else "fmeasure")


def _misread(rng: SeededRandom, word: str, changes: int) -> str:
    for _ in range(changes):
        place, letter = rng.below(len(word)), rng.one_of("aeilnorst")
        word = word[:place] + rng.one_of((letter, "", word[place] + letter)) + word[place + 1 :]
    return word


def _cer(rng: SeededRandom, level: int) -> Example:
    true = [rng.one_of(_WORDS), *([rng.one_of(("map", "road", "tea", "lamp"))] if level == 3 else [])]
    return problem(true, [_misread(rng, word, 2 if level != 2 else 3) for word in true])


def _answer(rng: SeededRandom, reference: str, is_exact: bool) -> str:
    words = reference.split()
    if not is_exact:
        words = rng.one_of((words[1:], words[2:], ["new", *words[1:]], ["famous", *words], ["new", words[2]]))
    article = rng.one_of(("", "the", "an" if words[0][0] in "aeiou" else "a"))
    text = " ".join([article, *words]).strip()
    return rng.one_of((text, text.title(), text.capitalize())) + rng.one_of(("", ".", "!"))


def _answers(rng: SeededRandom, level: int, rows: tuple[int, int, int], exact_in_four: int) -> Example:
    answers = rng.shuffled(_ANSWERS)[: rows[level - 1]]
    predicted = [_answer(rng, answer, rng.below(4) < exact_in_four) for answer in answers]
    if level < 3:
        return problem([f"the {answer}" for answer in answers], predicted)
    return problem([[f"the {answer}", answer.partition(" ")[2]] for answer in answers], predicted)


GENERATORS: dict[str, ProblemGenerator] = {
    "corpus_bleu": _bleu,
    "rouge_n_score": _rouge_n,
    "rouge_l_score": _rouge_l,
    "wer": _sentences,
    "cer": _cer,
    "squad_exact_match": partial(_answers, rows=(3, 5, 4), exact_in_four=2),
    "squad_f1_score": partial(_answers, rows=(1, 2, 1), exact_in_four=0),
}
