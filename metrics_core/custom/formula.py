"""A function of ordinary arithmetic, run on a graph's inputs in place of numbers."""

from __future__ import annotations

import inspect
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any, Literal, get_args, get_origin

from metrics_core.custom.kinds import Kind, Reading
from metrics_core.custom.steps import name_the_rest
from metrics_core.custom.value import FormulaError, Value, constant, symbol_of
from metrics_core.engine import Quantity, Symbol
from metrics_core.engine.choices import Same
from metrics_core.engine.node import graph
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.options import require_choice, require_flag
from metrics_core.locales import Text
from metrics_core.metrics.records import Option

_LONGEST_SYMBOL = 14


def _result_symbol(name: str) -> Symbol:
    """MeanError for mean_error, and initials for a long name."""
    words = [word for word in name.split("_") if word]
    whole = "".join(word[0].upper() + word[1:] for word in words)
    with suppress(FormulaError):
        return symbol_of(whole if len(whole) <= _LONGEST_SYMBOL else "".join(w[0] for w in words).upper())
    return symbol_of("Score")


def _option_symbol(name: str) -> Symbol:
    """δ for delta, and otherwise the option's own name."""
    text = name
    with suppress(KeyError):
        text = unicodedata.lookup(f"GREEK SMALL LETTER {name}")
    return symbol_of(text, Text.at("custom.option", name=name))


def _option(parameter: inspect.Parameter) -> Option:
    name, default = parameter.name, parameter.default
    choices = get_args(parameter.annotation) if get_origin(parameter.annotation) is Literal else ()
    if default in choices and all(isinstance(choice, str) for choice in choices):
        return Option(name, "choice", choices)
    if isinstance(default, bool):
        return Option(name, "flag")
    if isinstance(default, Real):
        _option_symbol(name)
        return Option(name, "number")
    raise FormulaError(f"The option {name} needs a default: a number, True or False, or a Literal's text.")


class Formula:
    """A metric's function, with its signature checked against its kind of input."""

    def __init__(self, function: Callable[..., Any], kind: Kind) -> None:
        self.function, self.kind = function, kind
        parameters = list(inspect.signature(function, eval_str=True).parameters.values())
        if kind.by_name:
            taken = [p for p in parameters if p.name in kind.by_name]
            wanted = f"any of {', '.join(kind.by_name)}"
        else:
            taken = [p for p in parameters[:2] if p.kind is not p.KEYWORD_ONLY]
            wanted = " and ".join(kind.inputs.arguments)
        rest = [p for p in parameters if p not in taken]
        if len(taken) < (1 if kind.by_name else 2) or any(p.name == "pos_label" for p in rest):
            raise FormulaError(f"{function.__name__} must take {wanted}, and then only its own options.")
        self.arguments = [p.name for p in taken]
        self.options = tuple(map(_option, rest))
        self.defaults = {p.name: p.default for p in rest}

    def _checked(self, option: Option, given: Any, reading: Reading) -> Any:
        if option.kind == "flag":
            require_flag(given, option.name)
        elif option.kind == "choice":
            require_choice(given, option.name, list(map(str, option.choices)))
        elif number := constant(given):
            return Value(number.named(_option_symbol(option.name)), reading.samples)
        else:
            raise InputError("not_a_finite_option", option.name, value=shown(given))
        return given

    def result(self, reading: Reading, options: Mapping[str, Any]) -> Quantity:
        """The named result of the function, for these inputs and with every option given."""
        quantities = reading.arguments
        names = self.arguments if self.kind.by_name else quantities
        values = [Value(quantities[name], reading.samples) for name in names]
        chosen = {o.name: self._checked(o, options[o.name], reading) for o in self.options}
        returned = self.function(**dict(zip(self.arguments, values, strict=True)), **chosen)
        name = self.function.__name__
        if not isinstance(returned, Value) or not set(graph(returned.number)) & set(
            graph(*quantities.values())
        ):
            raise FormulaError(f"{name} must return a value worked out from its arguments.")
        result = returned.number
        if reading.samples.rows in result.axes:
            raise FormulaError(f"{name} returns a value for each sample. Combine them, as with mc.mean(…).")
        if result.symbol is None or result.symbol.meaning is None:
            result = (Same(result) if result.symbol else result).named(_result_symbol(name))
        name_the_rest(result, [*quantities.values(), reading.samples.size])
        return result
