"""Every rate of a 2 × 2 confusion matrix, on one graph."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from numbers import Real
from typing import Any

from metrics_core.derivation import Bundle, Derivation
from metrics_core.engine import Axis, Cell, Constant, Divide, Quantity, Symbol
from metrics_core.engine.counts import store_exact
from metrics_core.engine.exact import as_typed
from metrics_core.engine.ops.restated import Restated
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.classification import read_classification_inputs
from metrics_core.inputs.counts import LARGEST_COUNT, read_class_names
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import require_choice, require_count
from metrics_core.inputs.positive import ONE
from metrics_core.inputs.weights import read_weights
from metrics_core.locales import Label, Phrase, Variable
from metrics_core.locales import labels as listed
from metrics_core.metrics.crosstab import PREDICTED_TOTAL, TRUE_TOTAL
from metrics_core.metrics.labels.accuracy import ACCURACY, ERROR_RATE, correct, errors
from metrics_core.metrics.labels.confusion import Confusion
from metrics_core.metrics.labels.counting import read_positive_class
from metrics_core.metrics.labels.diagnostic import fnr, fpr, npv, specificity
from metrics_core.metrics.labels.formulas import Ratio, precision_recall_f
from metrics_core.metrics.labels.outcomes import FN, FP, TN, TP, FourOutcomes
from metrics_core.render.steps import (
    Across,
    Lines,
    Marked,
    Notice,
    Part,
    Step,
    StepColumn,
    StepTable,
    heading,
)

PREVALENCE = Symbol("prevalence", "Prev", is_ratio=True)
RATES = (
    "accuracy",
    "error_rate",
    "precision",
    "recall",
    "specificity",
    "npv",
    "fpr",
    "fnr",
    "f1",
    "prevalence",
)
_GIVEN = (
    Symbol("given_sensitivity", "Sens"),
    Symbol("given_specificity", "Spec"),
    Symbol("given_prevalence", "Prev"),
)
_POPULATION = Symbol("population", "N")
_POSITIVES = Symbol("positives", "N", suffix="+")
_NEGATIVES = Symbol("negatives", "N", suffix="−")
_POPULATIONS: list[int] = [10**zeros for zeros in range(3, 10)]


class Rates:
    """The rates of four counts. `counts` and `rates` are keyed by the ids of their symbols."""

    def __init__(
        self,
        outcomes: FourOutcomes,
        total: Quantity,
        classes: Sequence[Any],
        opening: Callable[[], list[Step]],
    ) -> None:
        """`classes` are the positive and the negative one, and `opening` works out the counts."""
        self._outcomes, self._opening = outcomes, opening
        self.positive, self.negative = [Label(str(name)) for name in classes]
        self.counts, self.total = outcomes.by_name, total
        p, r, f1 = precision_recall_f(outcomes, math.nan)
        rates = (
            Divide(correct(outcomes), self.total).named(ACCURACY),
            Divide(errors(outcomes), self.total).named(ERROR_RATE),
            p,
            r,
            specificity(outcomes),
            npv(outcomes),
            fpr(outcomes),
            fnr(outcomes),
            f1,
            Divide(outcomes.tp + outcomes.fn, self.total).named(PREVALENCE),
        )
        self.rates: dict[str, Ratio] = dict(zip(RATES, rates, strict=True))

    def cells(self, id: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The counts in a rate's numerator, and those in its denominator."""
        rate = self.rates[id]
        top, bottom = (rate.general if isinstance(rate, Restated) else rate).operands
        used_by = self._outcomes.used_by
        return used_by(top), tuple(self.counts) if bottom is self.total else used_by(bottom)

    @property
    def _names(self) -> dict[str, object]:
        return {"positive": self.positive, "negative": self.negative}

    @property
    def opening(self) -> list[Step]:
        """The steps that give the four counts, and name the two kinds of error."""
        kinds = Step(
            "confusion_rates.errors", Lines(self.counts["fp"]), Lines(self.counts["fn"]), **self._names
        )
        return [*self._opening(), kinds]

    def step(self, id: str) -> Step:
        """The working of one rate, which can be read without the other rates' steps."""
        rate = self.rates[id]
        parts: list[Part] = [Lines(self.total)] if rate.bottom is self.total else []
        if isinstance(rate, Restated):
            parts += [Lines(self.rates["precision"]), Lines(self.rates["recall"])]
        parts.append(Lines(rate))
        if rate.is_undefined({}):
            reason = Phrase(f"confusion_rates.{id}.zero", **self._names)
            parts.append(Notice("undefined_rate", {"reason": reason}))
        elif isinstance(rate, Restated) and not rate.applies.number({}):
            parts.append(Phrase("outcomes.without_tp"))
        return Step(f"confusion_rates.{id}", *parts, **self._names)

    def derivation(self, metric: str, rows: Axis) -> Derivation:
        def explain() -> Iterator[Step]:
            yield from self.opening
            yield from map(self.step, RATES)

        result = Bundle(list(self.rates.values()), lambda *values: dict(zip(RATES, values, strict=True)))
        return Derivation(metric, result, rows, explain, basis=self)


def confusion_rates(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = ONE) -> Derivation:
    """Every rate of a two-class confusion matrix.

    Args:
        y_true, y_pred: The true and the predicted class of each sample, or the two halves of `from_counts`.
        pos_label: The positive class.

    Returns: A `Derivation` whose `value` is a dictionary of accuracy, error_rate, precision, recall,
        specificity, npv, fpr, fnr, f1 and prevalence. A rate whose denominator is 0 is NaN.

    Example:
        >>> d = mc.confusion_rates(*mc.from_counts([[40, 10], [5, 45]], ["ill", "well"], positive="ill"))
        >>> d.value["recall"], d.value["specificity"], d.value["error_rate"]
        (0.8, 0.9, 0.15)
    """
    data = read_classification_inputs(y_true, y_pred, allow_multilabel=False, keeps_empty=True)
    if len(data.names) > 2:
        raise InputError("two_classes", "y_true", count=len(data.names), classes=listed(data.names))
    name = read_positive_class(data, pos_label)
    (positive,) = data.positions([name], "pos_label").tolist()
    if len(data.names) == 1:
        # Asking for the missing negative class adds it, so that the matrix is 2 × 2.
        data.positions([int(not name) if name in (0, 1) else f"≠ {name}"], "pos_label")
    matrix = Confusion(data, None, read_weights(None, data.rows))
    outcomes = matrix.outcomes(positive)
    rates = Rates(
        outcomes,
        outcomes.total(),
        (name, data.names[1 - positive]),
        lambda: [matrix.outcomes_step(outcomes, positive)],
    )
    return rates.derivation("confusion_rates", data.rows)


def screening_rates(
    sensitivity: float,
    specificity: float,
    prevalence: float,
    *,
    population: int | None = None,
    labels: ArrayLike = ("positive", "negative"),
    truth: str = "rows",
) -> Derivation:
    """Every rate of a test of known sensitivity and specificity, worked out as counts of people.

    Args:
        sensitivity, specificity, prevalence: Proportions from 0 to 1.
        population: How many people to imagine. By default, the first of 1,000, 10,000 and so on that gives
            whole counts. The rates do not depend on it.
        labels: The positive class and then the negative one.
        truth: Whether the working's table has the actual classes in its "rows" or its "columns".

    Returns: A `Derivation` whose `value` is a dictionary, as from `confusion_rates`. Its precision is the
        probability of the condition after a positive result.

    Example:
        >>> mc.screening_rates(0.9, 0.91, 0.01).value["precision"] == 90 / 981
        True
    """
    require_choice(truth, "truth", ("rows", "columns"))
    classes = read_class_names(labels, "labels", 2)
    arguments = {"sensitivity": sensitivity, "specificity": specificity, "prevalence": prevalence}
    sens, spec, prev = [
        Constant(_read_proportion(value, argument)).named(symbol)
        for (argument, value), symbol in zip(arguments.items(), _GIVEN, strict=True)
    ]
    if population is None:
        population = _fewest_people(sens.value, spec.value, prev.value)
    require_count(population, "population")
    if population > LARGEST_COUNT:
        raise InputError("counts.population", "population", most=f"{LARGEST_COUNT:,}")

    people = Constant(int(population)).named(_POPULATION)
    positives = (people * prev).named(_POSITIVES)
    negatives = (people - positives).named(_NEGATIVES)
    tp, tn = (positives * sens).named(TP), (negatives * spec).named(TN)
    fn, fp = (positives - tp).named(FN), (negatives - tn).named(FP)
    outcomes = FourOutcomes(None, tp, fp, fn, tn=tn)

    def opening() -> list[Step]:
        names = {"positive": rates.positive, "negative": rates.negative}
        are_whole = all(count.exact({}) % 1 == 0 for count in rates.counts.values())
        return [
            Step(
                "screening_rates.people", Lines(positives), Lines(negatives), people=Cell(people, {}), **names
            ),
            Step("screening_rates.positives", Lines(tp), Lines(fn), **names),
            Step("screening_rates.negatives", Lines(tn), Lines(fp), **names),
            Step(
                "screening_rates.table",
                _people_table(outcomes, people, classes, truth == "rows"),
                *([] if are_whole else [Phrase("screening_rates.table.fractions")]),
                layout=Phrase(f"confusion.truth_in.{truth}"),
            ),
        ]

    rates = Rates(outcomes, people, classes, opening)
    store_exact(*rates.rates.values())
    return rates.derivation("screening_rates", Axis.of_rows(0))


def _read_proportion(value: object, argument: str) -> float:
    if isinstance(value, Real) and 0 <= value <= 1:  # type: ignore[operator]
        return float(value)
    raise InputError("counts.proportion", argument, value=shown(value))


def _fewest_people(*proportions: float) -> int:
    """The smallest round population whose four counts are whole, if there is one."""
    sensitivity, specificity, prevalence = [Fraction(as_typed(value)) for value in proportions]
    parts = prevalence, prevalence * sensitivity, (1 - prevalence) * specificity
    whole = (people for people in _POPULATIONS if all(people * part % 1 == 0 for part in parts))
    return next(whole, _POPULATIONS[2])


def _people_table(
    outcomes: FourOutcomes, people: Quantity, classes: Sequence[Any], truth_in_rows: bool
) -> StepTable:
    names = [["tp", "fn"], ["fp", "tn"]] if truth_in_rows else [["tp", "fp"], ["fn", "tn"]]
    counts = [[outcomes.by_name[name] for name in row] for row in names]
    sides = [("true_class", TRUE_TOTAL), ("predicted_class", PREDICTED_TOTAL)]
    (side, row_total), (top, column_total) = sides if truth_in_rows else sides[::-1]
    axis = Axis.of_labels("class", "u", classes)

    def total(first: Quantity, second: Quantity, symbol: Symbol, at: int) -> Cell:
        return Cell((first + second).named(symbol.of(axis.name(at))), {})

    def class_column(v: int) -> StepColumn:
        def entry(u: int) -> object:
            tagged = Variable(names[u][v].upper()), " = ", Cell(counts[u][v], {})
            return Marked(tagged) if u == v else tagged

        return StepColumn(axis.title(v), entry, total(counts[0][v], counts[1][v], column_total, v))

    title = Phrase("confusion.total")
    totals = StepColumn(title, lambda u: total(counts[u][0], counts[u][1], row_total, u), Cell(people, {}))
    return StepTable(axis, heading(side), [Across(axis.twin("v"), heading(top), class_column), totals], title)
