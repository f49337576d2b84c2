"""A two-class matrix that is given as a test's sensitivity and specificity, and a condition's prevalence."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction
from math import isnan, lcm

from metrics_core import Derivation, InputError, screening_rates
from metrics_core.inputs.typed import TypingError, parse_number, tidy
from metrics_core.locales import Code, Label, Phrase
from metrics_core.metrics.labels.rates import Rates
from metrics_core.render.numerals import exact_decimal
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.matrix import MOST_COUNTED, count_texts
from metrics_ui.table.problems import Fix, Problem
from metrics_ui.table.spelling import Texts

# In the order of `Dataset.screening`. An empty population is chosen so that the counts are whole.
FIGURES = ("sensitivity", "specificity", "prevalence", "population")
OUTCOMES = ("tp", "fn", "fp", "tn")
_LONGEST_PERCENTAGE = 8
_ONE_IN = re.compile(r"(?<=\d) +(?:in|per|out of) +(?=\d)", re.IGNORECASE)


class Unusable(Exception):
    def __init__(self, phrase: Phrase, figure: str, readings: Texts = ()) -> None:
        super().__init__(phrase.key)
        fixes = [Fix(Code(text), {"do": "figure", "name": figure, "text": text}) for text in readings]
        self.problem = Problem(phrase, figure, fixes)


def proportion_text(value: Fraction) -> str:
    """A percentage if that is exact and short, and otherwise a fraction."""
    decimal = exact_decimal(100 * value)
    return f"{decimal}%" if decimal and len(decimal) <= _LONGEST_PERCENTAGE else str(value)


def _place(figure: str) -> Phrase:
    return Phrase(f"rates.figures.{figure}.place")


def _number(figure: str, text: str) -> Fraction:
    try:
        return parse_number(text)
    except TypingError as error:
        raise Unusable(error.phrase(_place(figure)), figure, error.readings) from None


def _is_bare(text: str) -> bool:
    return set(text).isdisjoint("%％/／⁄")


def proportions(texts: Texts) -> list[Fraction]:
    """Beside a bare 95, a bare 1 or 0.5 may be a percentage too, so that is asked."""
    as_fractions = [_ONE_IN.sub("/", text) for text in texts]
    typed = [
        (figure, tidy(text), _number(figure, text))
        for figure, text in zip(FIGURES[:3], as_fractions, strict=False)
    ]
    has_bare_percentage = any(_is_bare(text) and 1 < number <= 100 for _, text, number in typed)
    found = []
    for figure, text, number in typed:
        facts = {"place": _place(figure), "text": Label(text)}
        value = number / 100 if _is_bare(text) and number > 1 else number
        if not 0 <= value <= 1:
            raise Unusable(Phrase("rates.problem.range", **facts), figure)
        if has_bare_percentage and _is_bare(text) and 0 < number <= 1:
            readings = proportion_text(number / 100), proportion_text(number)
            raise Unusable(Phrase("rates.problem.percent", **facts), figure, readings)
        found.append(value)
    return found


def _population(text: str) -> int | None:
    if not tidy(text):
        return None
    number = _number("population", text)
    if number.denominator != 1 or not 0 < number <= MOST_COUNTED:
        raise Unusable(Phrase("rates.problem.population", most=f"{MOST_COUNTED:,}"), "population")
    return int(number)


def _whole_population(sensitivity: Fraction, specificity: Fraction, prevalence: Fraction) -> int | None:
    """For a figure such as 1/700, which no power of ten turns into whole people."""
    parts = prevalence, prevalence * sensitivity, (1 - prevalence) * specificity
    people = lcm(*[part.denominator for part in parts])
    return people if people <= MOST_COUNTED and MOST_COUNTED % people else None


def screened(texts: Texts, labels: Texts = ("positive", "negative"), truth_axis: str = "rows") -> Derivation:
    """Raises `Unusable`, or `InputError`."""
    figures, population = proportions(texts), _population(texts[3])
    sensitivity, specificity, prevalence = map(float, figures)
    population = population or _whole_population(*figures)
    return screening_rates(
        sensitivity, specificity, prevalence, population=population, labels=labels, truth=truth_axis
    )


def outcome_counts(derivation: Derivation) -> dict[str, Fraction]:
    assert isinstance(derivation.basis, Rates)
    counts = {name: derivation.basis.counts[name].exact({}) for name in OUTCOMES}
    # A figure with a long denominator is worked in floating point.
    return {
        name: Fraction(f"{n:.12g}") if isinstance(n, float) else Fraction(n) for name, n in counts.items()
    }


def with_screening(dataset: Dataset, texts: Texts, positive: int) -> Dataset:
    """Other pages need whole counts, so fractions of a person are multiplied up. No rate changes."""
    assert dataset.counts
    try:
        counts = outcome_counts(screened(texts)).values()
    except (Unusable, InputError):
        tp = fn = fp = tn = ""
    else:
        scale = lcm(*[count.denominator for count in counts])
        tp, fn, fp, tn = [str(count * scale) for count in counts]
    cells = count_texts([[tn, fp], [fn, tp]] if positive else [[tp, fn], [fp, tn]])
    return replace(
        dataset,
        counts=replace(dataset.counts, cells=cells, is_orientation_assumed=False, notes=()),
        screening=texts,
        positive=dataset.counts.classes[positive],
        positive_index=positive,
    )


def has_whole_people(texts: Texts) -> bool:
    """Figures that cannot be used yet give no fractions of a person."""
    try:
        return all(count.denominator == 1 for count in outcome_counts(screened(texts)).values())
    except (Unusable, InputError):
        return True


def figures_of(derivation: Derivation | None) -> Texts:
    """The figures that give exactly the counts of a working. One that is undefined is left empty."""
    if derivation is None:
        return ("",) * len(FIGURES)
    assert isinstance(derivation.basis, Rates)
    rates = [derivation.basis.rates[id].exact({}) for id in ("recall", "specificity", "prevalence")]
    texts = ["" if isnan(rate) else proportion_text(Fraction(rate)) for rate in rates]
    return (*texts, str(sum(outcome_counts(derivation).values())))
