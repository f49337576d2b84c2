"""`@mc.metric`: from a formula to a function that returns a derivation, and its record for the catalogue."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from metrics_core.custom import functions  # noqa: F401  It gives `Value` NumPy's functions.
from metrics_core.custom.formula import Formula
from metrics_core.custom.kinds import KINDS, Columns, Kind, Problems, Reading
from metrics_core.custom.steps import default_steps
from metrics_core.custom.value import FormulaError
from metrics_core.custom.words import lesson
from metrics_core.derivation import Derivation
from metrics_core.engine.substitution import unnamed
from metrics_core.locales import Text, Words
from metrics_core.metrics.generators import problem
from metrics_core.metrics.mistakes import NOT_DIVIDED, PERCENTAGE, Change, Mistake, Parts
from metrics_core.metrics.records import Example, Metric

Function = Callable[..., Any]


def metric(
    kind: str,
    *,
    title: Words = "",
    meaning: Words = "",
    higher_is_better: bool | None = None,
    examples: Mapping[str, Columns] | None = None,
    mistakes: Sequence[Function] = (),
    problems: Problems | None = None,
    pictures: Sequence[str] | None = None,
) -> Callable[[Function], Callable[..., Derivation]]:
    """Turn a function of ordinary arithmetic into a metric that shows its working.

    The function may use `+ - * / **`, `abs`, comparisons, and `mc.sum`, `mean`, `median`, `max`, `min`,
    `count`, `sqrt`, `log`, `exp`, `maximum`, `minimum` and `where`. A value that is `.named("e")` gets a
    step. Further parameters, each with a default, are the metric's options.

    Args:
        kind: What the function takes. "regression" and "classification": `y_true, y_pred`.
            "probabilities": `y_true` as 1 or 0, and `y_proba`. "binary": any of `tp, fp, fn, tn`.
        title, meaning: A text, or one for each language, as {"en": …, "zh": …}. By default they are the
            function's name and the first paragraph of its docstring.
        higher_is_better: None if neither direction is better.
        examples: The actual and the predicted values of each example on its page, by title.
        mistakes: Wrong versions of the function, each with a docstring that tells the learner what was done.
        problems: A function of a `SeededRandom` and a level that draws the two columns of a problem.
        pictures: The names of built-in pictures, in place of the kind's own.

    Returns: A decorator. The function that it gives takes the two columns, and returns a `Derivation`.

    Example:
        >>> @mc.metric("regression")
        ... def mean_error(y_true, y_pred):
        ...     "How far the predictions are too high, on average."
        ...     return mc.mean((y_pred - y_true).named("e"))
        >>> mean_error([2, 4], [3, 6]).exact
        Fraction(3, 2)
    """
    if not isinstance(kind, str) or kind not in KINDS:
        raise FormulaError(f'Name the kind of input, as in @mc.metric("regression"): {", ".join(KINDS)}.')
    chosen = KINDS[kind]

    def decorate(function: Function) -> Callable[..., Derivation]:
        formula, draw = Formula(function, chosen), problems or chosen.problems
        signature = _signature(formula, chosen)

        def derive(*arguments: Any, **keywords: Any) -> Derivation:
            call = signature.bind(*arguments, **keywords)
            call.apply_defaults()
            options = {name: call.arguments.pop(name) for name in formula.defaults}
            reading = chosen.read(**call.arguments)
            result = formula.result(reading, options)
            return Derivation(
                function.__name__,
                result,
                reading.samples.rows,
                lambda: [*reading.steps(), *default_steps(result, reading.arguments.values())],
                options={**reading.options, **options},
                basis=reading,
                record=derive.__dict__["record"],
            )

        for attribute in "__name__", "__qualname__", "__doc__", "__module__":
            setattr(derive, attribute, getattr(function, attribute))
        pairs = enumerate((examples or {}).values(), start=1)
        given = [Example(str(n), list(true), list(predicted)) for n, (true, predicted) in pairs]
        record = Metric(
            derive,
            chosen.inputs,
            (
                *chosen.options,
                *[replace(o, words=f"{function.__name__}.options.{o.name}") for o in formula.options],
            ),
            tuple(given) or (chosen.example,),
            chosen.pictures if pictures is None else tuple(pictures),
            higher_is_better,
            is_common=True,
            is_compared=higher_is_better is not None,
            lesson=lesson(function, title, meaning, list(examples or ()), formula.options),
            mistakes=(*[_mistake(wrong, chosen) for wrong in mistakes], NOT_DIVIDED, PERCENTAGE),
            generator=lambda random, level: problem(*draw(random, level)),
        )
        derive.__dict__.update(__signature__=signature, record=record)
        return derive

    return decorate


def _signature(formula: Formula, kind: Kind) -> inspect.Signature:
    """The two columns, and then every option by keyword."""
    true, predicted, *shared = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(kind.read).parameters.values()
    ]
    defaults = {parameter.name: parameter.default for parameter in shared} | formula.defaults
    options = [inspect.Parameter(name, true.KEYWORD_ONLY, default=value) for name, value in defaults.items()]
    return inspect.Signature([true, predicted, *options])


def _mistake(function: Function, kind: Kind) -> Mistake:
    wrong = Formula(function, kind)
    if not (told := inspect.getdoc(function)):
        raise FormulaError(f"The mistake {function.__name__} needs a docstring, for the learner to read.")

    def changes(parts: Parts) -> Iterator[Change]:
        reading = parts.basis(Reading)
        yield {parts.score: unnamed(wrong.result(reading, {**wrong.defaults, **parts.options}))}

    return Mistake(function.__name__, changes, screens=False, told=Text(" ".join(told.split())))
