"""Python lists, printed arrays and tutorial snippets. The text is parsed, never run."""

from __future__ import annotations

import ast
import math
import re
import textwrap
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from metrics_core.inputs.errors import InputError, shown
from metrics_core.locales import Code
from metrics_core.tables.limits import LONGEST_CODE, MOST_ROWS, refusal

_TOKEN = re.compile(
    r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*|\.\.\.|[+-]?[\w.]+(?:(?<=\d[eE]|\.[eE])[+-]\d+)?|\s+|."""
)
_PUNCTUATION = str.maketrans("，［］（）＝：−０１２３４５６７８９．", ",[]()=:-0123456789.")
_PROMPT = re.compile(r"^\s*(?:>>>|\.\.\.:?|In \[\d*\]:)(?: |$)")
_ARRAY_MAKERS = frozenset({"array", "asarray", "Series", "tensor", "Tensor", "constant", "DataFrame", "list"})
_SAME_VALUES = frozenset({"values", "tolist", "to_numpy", "numpy", "copy"})
_HARMLESS_KEYWORDS = frozenset({"dtype", "name", "index", "device"})
_SCALAR_TYPES = re.compile(r"(?:u?int|float)\d+|str_|bool_?")
_CONVERTERS = re.compile("|".join([*_ARRAY_MAKERS, _SCALAR_TYPES.pattern, "float"]))
_CONSTANTS = {"nan": math.nan, "NaN": math.nan, "inf": math.inf, "True_": True, "False_": False}
_LOOKS_LIKE_CODE = re.compile(
    r"""(?mx) ^[ \t]* (?: >>>\ * | In\ \[\d*\]:\ * )?
    (?: (?: \w+\ *[=:＝：]\ * )? (?: [\w.]+\( )* [\[［]  # a list or array, perhaps named
      | \w+\ *=\ *[\w.]*\(                            # any call, assigned
      | from\ [\w.]+\ import | import\ [\w.]+(?:\ as\ \w+)?$ )"""
)


class Vector(list[Any]):
    """An array, on which + and * do not join and repeat as they do on a list."""


@dataclass(slots=True)
class Program:
    """`values` holds each variable, or the error to raise if it is needed; `calls` holds metric calls."""

    values: dict[str, Any] = field(default_factory=dict)
    calls: list[tuple[str, list[Any], dict[str, Any]]] = field(default_factory=list)


def is_code(text: str) -> bool:
    head = text[:5000]
    is_table = (
        len({line.count("\t") or line.count(",") for line in head.splitlines()[:5]}) == 1 and "[" not in head
    )
    return bool(_LOOKS_LIKE_CODE.search(head)) and not (is_table and "=" not in head)


def _statements(text: str) -> str:
    """The text without fences, prompts, printed results and notebook commands."""
    lines = [line for line in text.splitlines() if not line.lstrip().startswith(("```", "%", "!"))]
    if any(line.lstrip().startswith(">>>") for line in lines):
        lines = [line for line in lines if _PROMPT.match(line)]
    quoted = "\n".join(_PROMPT.sub("", line) for line in lines).translate(
        str.maketrans("‘’“”\xa0", "''\"\" ")
    )
    return textwrap.dedent(quoted)


def _with_commas(source: str) -> str:
    """Put commas into arrays as NumPy prints them."""
    out: list[str] = []
    opened: list[str] = []
    after_value = False
    for token in _TOKEN.findall(source):
        if token[0] not in "\"'#":
            token = token.translate(_PUNCTUATION)
        if token == "...":
            raise refusal("shortened")
        is_value = token[0] in "\"'" or token[-1].isalnum() or (token[-1] == "." and len(token) > 1)
        if opened[-1:] == ["["] and after_value and (is_value or token == "[") and out[-1].isspace():
            out.append(",")
        if token in ("[", "(", "{"):
            opened.append(token)
        elif token in ("]", ")", "}") and opened:
            opened.pop()
        if not token.isspace() and token[0] != "#":
            after_value = is_value or token == "]"
        out.append(token)
    return "".join(out)


def parse_program(text: str, metrics: Collection[str]) -> Program:
    if len(text) > LONGEST_CODE:
        raise refusal("long_code", limit=f"{LONGEST_CODE:,}")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_with_commas(_statements(text)))
        reader = _Reader(metrics)
        for statement in tree.body:
            reader.read(statement)
    except SyntaxError as error:
        raise refusal("bad_code", code=shown((error.text or "").strip())) from None
    except (RecursionError, MemoryError, UnicodeError):
        raise refusal("bad_code", code=shown(text.strip())) from None
    return reader.program


def _unreadable(node: ast.AST) -> InputError:
    return refusal("computed", code=Code(textwrap.shorten(ast.unparse(node), 60, placeholder=" …")))


def needed(value: Any) -> Any:
    if isinstance(value, InputError):
        raise value
    return value


def _size(value: Any) -> int:
    return sum(map(_size, value)) + 1 if isinstance(value, list) else 1


class _Reader:
    def __init__(self, metrics: Collection[str]) -> None:
        self.metrics, self.program, self.budget = metrics, Program(), 3 * MOST_ROWS

    def read(self, statement: ast.stmt) -> None:
        values = self.program.values
        for node in ast.walk(statement):
            if isinstance(node, ast.Call) and _last_name(node.func) in self.metrics:
                keywords = {word.arg or "**": self.attempt(word.value) for word in node.keywords}
                self.program.calls.append(
                    (_last_name(node.func), list(map(self.attempt, node.args)), keywords)
                )
        match statement:
            case ast.Assign([ast.Name(name)], node) | ast.AnnAssign(ast.Name(name), _, ast.expr() as node):
                values[name] = self.attempt(node)
            case ast.AnnAssign(ast.Name(name), node, None):
                values[name] = self.attempt(node)
            case ast.Assign([ast.Tuple(names)], ast.Tuple(nodes)) if len(names) == len(nodes):
                values |= zip(map(_last_name, names), list(map(self.attempt, nodes)), strict=True)
            case ast.Expr(node) if isinstance(value := self.attempt(node), list):
                for part in value if isinstance(node, ast.Tuple) else [value]:
                    values[str(len(values) + 1)] = part
            case _:
                self._forget_changed(statement)

    def _forget_changed(self, statement: ast.stmt) -> None:
        """A variable that a statement may have changed no longer has a known value."""
        for node in ast.walk(statement):
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
            target = (
                node.func if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else node
            )
            if is_stored or (target is not node and _last_name(target) not in _SAME_VALUES):
                for name in ast.walk(target):
                    if isinstance(name, ast.Name) and name.id in self.program.values:
                        self.program.values[name.id] = _unreadable(statement)

    def attempt(self, node: ast.expr) -> Any:
        try:
            return self.value(node)
        except InputError as error:
            return error

    def _counted(self, value: Any, times: int = 1) -> Any:
        self.budget -= _size(value) * max(times, 0)
        if self.budget < 0:
            raise refusal("many_rows", limit=f"{MOST_ROWS:,}")
        return value

    def value(self, node: ast.expr, in_list: bool = False) -> Any:
        match node:
            case ast.Constant(str() | int() | float() | None as constant):
                return constant
            case ast.List(items) | ast.Tuple(items):
                return [self.value(item, in_list=True) for item in items]
            case ast.Dict(keys, items) if all(isinstance(key, ast.Constant) for key in keys):
                return {
                    str(self.value(key)): self.value(item)
                    for key, item in zip(keys, items, strict=True)
                    if key
                }
            case ast.Name(name) if name in self.program.values:
                return self._counted(needed(self.program.values[name]))
            case ast.Name(name) | ast.Attribute(_, name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.Name(name) if in_list:
                return name
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand) if _is_number(
                number := self.value(operand)
            ):
                return -number if isinstance(sign, ast.USub) else number
            case ast.BinOp(left, operator, right):
                return self._combined(node, self.value(left), operator, self.value(right))
            case ast.Attribute(owner, name) | ast.Call(ast.Attribute(owner, name), [], []) if (
                name in _SAME_VALUES
            ):
                return self.value(owner)
            case ast.Call(function, [argument], keywords) if _CONVERTERS.fullmatch(_last_name(function)):
                if {word.arg for word in keywords} <= _HARMLESS_KEYWORDS:
                    return self._converted(node, _last_name(function), self.value(argument))
            case ast.Subscript(owner, ast.Constant(key)) | ast.Attribute(owner, key):
                if isinstance(frame := self.value(owner), dict) and key in frame:
                    return frame[key]
        raise _unreadable(node)

    def _converted(self, node: ast.Call, function: str, value: Any) -> Any:
        casts = [ast.unparse(word.value) for word in node.keywords if word.arg == "dtype"]
        if function in _ARRAY_MAKERS and not (
            re.search("int|bool|long", "".join(casts)) and _has_fraction(value)
        ):
            return Vector(value) if isinstance(value, list) else value
        if _SCALAR_TYPES.fullmatch(function) and not isinstance(value, list):
            return value
        if function == "float" and value in ("nan", "inf"):
            return float(value)
        raise _unreadable(node)

    def _combined(self, node: ast.expr, left: Any, operator: ast.operator, right: Any) -> Any:
        if isinstance(operator, ast.Div) and _is_number(left) and _is_number(right) and right:
            return left / right
        if isinstance(operator, ast.Add) and type(left) is type(right) is list:
            return self._counted(left + right)
        for items, times in (left, right), (right, left):
            if isinstance(operator, ast.Mult) and type(items) is list and type(times) is int:
                return self._counted(items, times) * max(times, 0)
        raise _unreadable(node)


def _is_number(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, int) and abs(value) < 1e300)


def _has_fraction(value: Any) -> bool:
    return (
        any(map(_has_fraction, value))
        if isinstance(value, list)
        else isinstance(value, float) and not value.is_integer()
    )


def _last_name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
