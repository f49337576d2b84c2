"""The value of an R expression. A vector is a list, and nothing is ever run."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code
from metrics_core.tables.code.expressions import FAILURES, name_of
from metrics_core.tables.code.operators import combine
from metrics_core.tables.code.values import Argument, Arguments, Frame, Program, excerpt, is_scalar, needed
from metrics_core.tables.limits import refusal

# A letter that stands for the dot in an R name, which Python's parser would take for an attribute.
DOT = "\N{LATIN LETTER SINOLOGICAL DOT}"
# Names that Python reserves, and how they are spelled for its parser.
RESERVED = {name: f"{name}_" for name in ("class", "lambda", "True")}


class Factor(list[Any]):
    def __init__(self, values: Iterable[Any], levels: list[Any]) -> None:
        super().__init__(values)
        self.levels = levels


@dataclass(frozen=True, slots=True)
class RCall:
    package: str
    function: str
    given: Arguments


def _r_name(name: str) -> str:
    """A name as it was written in R, before it was respelled for Python's parser."""
    return name[:-1] if name in RESERVED.values() else name.replace(DOT, ".")


def levels_of(values: list[Any]) -> list[Any]:
    if isinstance(values, Factor):
        return values.levels
    distinct = set(values) - {None}
    # R sorts names as a dictionary does.
    return sorted(
        distinct, key=lambda value: (value.casefold(), value.swapcase()) if isinstance(value, str) else value
    )


def _vector(value: Any) -> list[Any]:
    if isinstance(needed(value), list):
        return value  # type: ignore[no-any-return]
    if not (value is None or is_scalar(value)):
        raise TypeError
    return [value]


class REvaluator:
    def __init__(self, program: Program) -> None:
        self.program, self.budget = program, program.budget
        self.calls: list[RCall] = []
        self.packages: list[str] = []

    def attempt(self, node: ast.expr, source: str, columns: Frame | None = None) -> Any:
        try:
            with np.errstate(all="ignore"):
                return self.value(node, columns or Frame())
        except InputError as error:
            return error
        except FAILURES:
            return refusal("computed", code=excerpt(source))

    def value(self, node: ast.expr, columns: Frame) -> Any:
        """`columns` are those of the data frame within which a name is looked for first."""
        self.budget.spend(20)
        match node:
            case ast.Constant(str() | int() | float() | None as constant) if len(str(constant)) < 1000:
                return constant
            case ast.Name(name):
                name = _r_name(name)
                return needed(
                    columns.get(name, self.program.variables.get(name, refusal("undefined", name=Code(name))))
                )
            case ast.Attribute(owner, name) | ast.Subscript(owner, ast.List([ast.Constant(str(name))])):
                return needed(self.value(owner, columns)[_r_name(name)])
            case ast.UnaryOp(ast.USub(), operand):
                return self._combined(0, ast.Sub(), self.value(operand, columns))
            case ast.BinOp(left, ast.RShift(), ast.Call(function, rest, keywords)):
                return self.value(ast.Call(function, [left, *rest], keywords), columns)
            case ast.BinOp(
                left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow() as sign, right
            ) | ast.Compare(left, [sign], [right]):
                return self._combined(self.value(left, columns), sign, self.value(right, columns))
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name(), name)):
                return self._call(node, _r_name(name), columns)
        raise TypeError

    def _combined(self, left: Any, sign: ast.AST, right: Any) -> Any:
        sides = [self.budget.array(_vector(side)) for side in (left, right)]
        result = combine(
            self.budget, sides[0] if sides[0].dtype.kind == "U" else sides[0] * 1.0, sign, sides[1]
        ).tolist()
        if is_scalar(left) and is_scalar(right):
            return (
                int(result[0])
                if isinstance(result[0], float) and abs(result[0]) < 1e15 and result[0] % 1 == 0
                else result[0]
            )
        return result

    def _call(self, node: ast.Call, name: str, columns: Frame) -> Any:
        if name in ("library", "require"):
            self.packages += map(name_of, node.args)
            return None
        scope, given = columns, Arguments()
        for key, part in [
            *((None, part) for part in node.args),
            *((word.arg, word.value) for word in node.keywords),
        ]:
            value = self.value(part, scope) if name in _FUNCTIONS else self.attempt(part, f"{name}(…)", scope)
            argument = Argument(value, _r_name(name_of(part)))
            if key is None:
                given.positional.append(argument)
            else:
                given.keywords[_r_name(key)] = argument
            if isinstance(value, Frame) and scope is columns:
                scope = value
            elif key and name in ("tibble", "mutate"):
                scope = Frame({**scope, _r_name(key): value})
        if name not in _FUNCTIONS:
            package = name_of(node.func.value) if isinstance(node.func, ast.Attribute) else ""
            self.calls.append(RCall(package, name, given))
            raise TypeError
        values = [argument.value for argument in given.positional]
        keywords = {key: argument.value for key, argument in given.keywords.items()}
        if name in ("data.frame", "tibble"):
            keywords, values = {argument.name: argument.value for argument in given.positional} | keywords, []
        self.budget.pay_for([*values, *keywords.values()], 4)
        if name in ("rep", "seq", "matrix"):
            keywords["budget"] = self.budget
        return _FUNCTIONS[name](*values, **keywords)


def _c(*parts: Any, **named: Any) -> list[Any]:
    return [cell for part in [*parts, *named.values()] for cell in _vector(part)]


def _rep(x: Any, times: Any = 1, each: int = 1, *, budget: Any) -> list[Any]:
    values, counts = _vector(x), _vector(times)
    budget.allocate([len(values) * int(each) * max(int(max(counts)), 1)])
    values = [value for value in values for _ in range(each)]
    if len(counts) == 1:
        values = values * int(counts[0])
    else:
        values = [value for value, count in zip(values, counts, strict=True) for _ in range(int(count))]
    return Factor(values, x.levels) if isinstance(x, Factor) else values


def _seq(start: float, to: float, by: float | None = None, *, budget: Any) -> list[float]:
    step = (1 if to >= start else -1) if by is None else by
    budget.allocate([count := int((to - start) / step + 1e-10) + 1, 5])
    return [round(start + n * step, 12) for n in range(count)]


def _factor(x: Any, levels: Any = None, labels: Any = None, ordered: bool = False) -> Factor:
    levels = levels_of(_vector(x)) if levels is None else _vector(levels)
    labels = levels if labels is None else _vector(labels)
    # R compares values with levels as text, so 1 matches "1".
    names = {_text(level): label for level, label in zip(levels, labels, strict=True)}
    return Factor([names.get(_text(value)) for value in _vector(x)], list(labels))


def _text(value: Any) -> str:
    return str(value).upper() if isinstance(value, bool) else str(value).removesuffix(".0")


def _as_number(kind: type) -> Callable[[Any], list[Any]]:
    def convert(x: Any) -> list[Any]:
        codes = {level: n for n, level in enumerate(x.levels, start=1)} if isinstance(x, Factor) else None
        return [None if value is None else codes[value] if codes else kind(value) for value in _vector(x)]

    return convert


def _ifelse(test: Any, yes: Any, no: Any) -> list[Any]:
    if isinstance(yes, Factor) or isinstance(no, Factor):
        raise TypeError
    sides = _vector(no), _vector(yes)
    return [
        None if t is None else sides[bool(t)][n % len(sides[bool(t)])] for n, t in enumerate(_vector(test))
    ]


def _frame(*tables: Frame, **columns: Any) -> Frame:
    columns.pop("stringsAsFactors", None)
    return Frame({**dict(*tables), **columns})


def _matrix(data: Any, nrow: int = -1, ncol: int = -1, byrow: bool = False, *, budget: Any) -> Any:
    return budget.array(_vector(data)).reshape((nrow, ncol), order="C" if byrow else "F")


def _structure(x: Any, **attributes: Any) -> Any:
    """What `dput` writes for a factor or a data frame."""
    if (levels := attributes.get("levels", attributes.get(".Label"))) is not None:
        return _factor(x, list(range(1, len(_vector(levels)) + 1)), levels)
    if not isinstance(x, Frame):
        raise TypeError
    return x


def _relevel(x: Factor, ref: Any) -> Factor:
    return Factor(x, sorted(x.levels, key=lambda level: _text(level) != _text(ref)))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "c": _c,
    "rep": _rep,
    "seq": _seq,
    "factor": _factor,
    "as.factor": _factor,
    "ordered": _factor,
    "relevel": _relevel,
    "levels": lambda x: x.levels,
    "as.numeric": _as_number(float),
    "as.integer": _as_number(int),
    "as.character": lambda x: [None if value is None else _text(value) for value in _vector(x)],
    "round": lambda x, digits=0: [round(value, min(max(digits, -20), 20)) for value in _vector(x)],
    "ifelse": _ifelse,
    "if_else": _ifelse,
    "data.frame": _frame,
    "tibble": _frame,
    "list": _frame,
    "structure": _structure,
    "mutate": _frame,
    "matrix": _matrix,
    "rbind": lambda *rows: np.array([_vector(row) for row in rows]),
    "cbind": lambda *columns: np.array([_vector(column) for column in columns]).T,
}
