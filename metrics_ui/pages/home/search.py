"""Ranking the entries for a query, in either language and however it is spelt."""

from __future__ import annotations

import math
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches
from functools import cache, lru_cache

from metrics_core.locales import LANGUAGES, lookup
from metrics_ui.pages.home.entries import Entry, entries

MOST_FOUND = 12
# A run of Latin letters and digits, or a run of any other script.
_RUN = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]+")
_SHORTEST_CORRECTED = 4
_LIKENESS = 0.76
# How well a word of the query matches a word that it only begins.
_BEGUN = 0.85
# Unless an entry has every word of the query, the query must have this much of one of its names.
_ENOUGH_OF_A_NAME = 0.6
# Entries are dropped whose score is less than this much of the best.
_NEAR_THE_BEST = 0.55


def _folded(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("sklearn.metrics.", "")
    # One word each, or the two kinds of error would differ only in a word that is ignored.
    folded = re.sub(r"type[ -]?(?:ii|2|two)(?![a-z0-9])", "type2", folded)
    folded = re.sub(r"type[ -]?(?:i|1|one)(?![a-z0-9])", "type1", folded)
    return re.sub(r"['’^]|(?<=\b[a-z])-(?=\d)", "", folded.replace("×", "x").replace("β", "beta"))


def _joined(text: str) -> str:
    return "".join(_RUN.findall(_folded(text)))


@cache
def _fillers() -> re.Pattern[str]:
    listed = [word for lang in LANGUAGES for word in lookup("search.ignored", lang)]
    forms = (rf"(?<![a-z0-9]){word}(?![a-z0-9])" if word.isascii() else word for word in listed)
    return re.compile("|".join(sorted(forms, key=len, reverse=True)))


def _words(text: str) -> list[str]:
    """Latin words in the singular. Chinese has no spaces to go by, so it gives each two characters."""
    folded, words = _folded(text), []
    for run in _RUN.findall(_fillers().sub(" ", folded)) or _RUN.findall(folded):
        if run.isascii():
            words.append(re.sub(r"(?<=ss)es$|(?<=\w\w[^sui])s$", "", run))
        else:
            words += [run[n : n + 2] for n in range(max(len(run) - 1, 1))]
    return list(dict.fromkeys(words))


@dataclass(frozen=True, slots=True, eq=False)
class _Name:
    entry: Entry
    words: list[str]
    joined: str
    # 1 for the entry's own name, 0 for another, and −1 for its family's.
    standing: int


class _Index:
    def __init__(self) -> None:
        self.order = {entry: place for place, entry in enumerate(entries())}
        self.by_word: dict[str, list[_Name]] = defaultdict(list)
        self.by_joined: dict[str, list[_Name]] = defaultdict(list)
        for entry in self.order:
            for standing, texts in (1, entry.own_names), (0, entry.other_names), (-1, entry.group_names):
                for text in texts:
                    name = _Name(entry, _words(text), _joined(text), standing)
                    self.by_joined[name.joined].append(name)
                    for word in name.words:
                        self.by_word[word].append(name)
        # A word that few entries have says more about what is meant.
        self.weights = {
            word: math.log(1 + len(self.order) / len({name.entry for name in names}))
            for word, names in self.by_word.items()
        }


_index = cache(_Index)


@lru_cache(maxsize=512)
def _readings(word: str) -> dict[str, float]:
    """The known words that it may stand for, each with how well it matches."""
    known = _index().weights
    if not word.isascii():
        return {other: 1 if other == word else _BEGUN for other in known if word in other}
    # Only a start matches, so that MSE does not find RMSE.
    found = {other: 1 if other == word else _BEGUN for other in known if other.startswith(word)}
    if word in known and len(word) < _SHORTEST_CORRECTED:
        return {word: 1}
    if found or len(word) < _SHORTEST_CORRECTED:
        return found
    alike = get_close_matches(word, known, 3, _LIKENESS)
    return {other: _BEGUN * SequenceMatcher(None, word, other).ratio() for other in alike}


def _by_words(words: list[str]) -> dict[_Name, float]:
    """Scores up to 2: how much of the query a name and its entry have, and how much of the name that is."""
    index = _index()
    matched: dict[_Name, dict[str, tuple[float, str]]] = defaultdict(dict)
    in_entry: dict[Entry, set[str]] = defaultdict(set)
    weights = {}
    for word in filter(_readings, words):
        readings = _readings(word)
        weights[word] = index.weights.get(word) or min(index.weights[other] for other in readings)
        for other, fit in readings.items():
            for name in index.by_word[other]:
                matched[name][word] = max(matched[name].get(word, (0, "")), (fit, other))
                in_entry[name.entry].add(word)
    scores, total = {}, sum(weights.values())
    for name, fits in matched.items():
        covered = {other: fit for fit, other in fits.values()}
        whole = sum(index.weights[word] for word in name.words)
        of_name = sum(index.weights[other] * fit for other, fit in covered.items()) / whole
        if len(in_entry[name.entry]) == len(words) or of_name >= _ENOUGH_OF_A_NAME:
            here = sum(weights[word] * fit for word, (fit, _) in fits.items())
            anywhere = sum(weights[word] for word in in_entry[name.entry])
            scores[name] = (here + anywhere / 2) / total + of_name / 2
    return scores


def _as_a_whole(joined: str, is_last_resort: bool) -> dict[_Name, float]:
    """Names that the query spells out, begins, begins with or nearly spells, wherever its spaces are."""
    names = _index().by_joined
    if joined in names:
        return dict.fromkeys(names[joined], 2.2)
    if not is_last_resort:
        return {}
    alike = [
        other
        for other in names
        if other.startswith(joined) or (joined.startswith(other) and len(other) > _SHORTEST_CORRECTED)
    ]
    if not alike and (len(joined) >= _SHORTEST_CORRECTED or not joined.isascii()):
        alike = get_close_matches(joined, names, 3, _LIKENESS if joined.isascii() else 0.6)
    return {
        name: 2 * SequenceMatcher(None, joined, other).ratio() for other in alike for name in names[other]
    }


@lru_cache(maxsize=64)
def find(query: str) -> tuple[Entry, ...]:
    """The best matches, the likeliest first."""
    if not (joined := _joined(query)):
        return ()
    words = _words(query)
    # The first letter of a further word would match a little of everything.
    known = [word for word in words if len(word) > 1 or word in _index().weights or not word.isascii()]
    scores = _by_words(known or words)
    scores |= _as_a_whole(joined, is_last_resort=not scores)
    order = _index().order
    ranks: dict[Entry, tuple[float, int, int]] = {}
    for name, score in scores.items():
        rank = round(score - _handicap(name), 3), name.standing, -order[name.entry]
        ranks[name.entry] = max(rank, ranks.get(name.entry, rank))
    best = sorted(ranks, key=ranks.__getitem__, reverse=True)[:MOST_FOUND]
    return tuple(entry for entry in best if ranks[entry][0] >= _NEAR_THE_BEST * ranks[best[0]][0])


def _handicap(name: _Name) -> float:
    """Where names fit about equally, a commonly taught metric is the likeliest to be meant."""
    handicap = 0 if name.entry.is_common else 0.08 if name.entry.is_metric else 0.12
    return handicap + 0.3 if name.standing < 0 else handicap
