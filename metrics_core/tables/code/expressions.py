"""The value of a Python expression, worked out from its syntax tree. Nothing in it is ever run."""

from __future__ import annotations

import ast
import math
import operator
from collections import ChainMap
from collections.abc import Callable, Generator
from typing import Any

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.tables.code.functions import call_function
from metrics_core.tables.code.library import Library
from metrics_core.tables.code.operators import combine, items_of, select, truth_of
from metrics_core.tables.code.values import (
    Argument,
    Arguments,
    Frame,
    Instance,
    Program,
    Reference,
    Tensor,
    excerpt,
    is_scalar,
    needed,
)
from metrics_core.tables.limits import refusal

_STEP = 20
_CONSTANTS = {"nan": math.nan, "NaN": math.nan, "inf": math.inf, "True_": True, "False_": False}
_CONSTANTS |= {"true": True, "false": False}
_USUAL_IMPORTS = {
    "np": "numpy",
    "pd": "pandas",
    "tf": "tensorflow",
    "nn": "torch.nn",
    "F": "torch.nn.functional",
    "K": "keras.backend",
}
_ARRAY_LIBRARIES = frozenset(
    {"numpy", "pandas", "torch", "tensorflow", "keras", "scipy", "jax", "math", "copy"}
)
_BUILTINS = frozenset({"abs", "round", "sum", "max", "min"})
_UNARY: dict[type, Callable[[Any], Any]] = {ast.USub: operator.neg, ast.UAdd: operator.pos}
FAILURES = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError, RecursionError)


def unknown_value(node: ast.AST) -> InputError:
    """The refusal of code whose value is not known. Only its first few items are quoted."""
    if sum(1 for _ in zip(ast.walk(node), range(100), strict=False)) == 100:
        names = (name_of(part) for part, _ in zip(ast.walk(node), range(100), strict=False))
        return refusal("computed", code=excerpt(f"{next(filter(None, names), '')}(…)"))
    try:
        return refusal("computed", code=excerpt(ast.unparse(node)))
    except ValueError:
        return refusal("computed", code=excerpt("…"))


def name_of(node: ast.AST) -> str:
    """The variable or column that an expression mostly is: `probs` for `np.array(probs)[:, 1]`."""
    while True:
        match node:
            case ast.Name(name) | ast.Subscript(_, ast.Constant(str(name))):
                return name
            case ast.Attribute(owner, name) if name not in ("values", "T", "data", "indices"):
                return name
            case ast.Call(
                ast.Attribute(ast.Name("np" | "numpy" | "torch" | "tf" | "F")) | ast.Name(), [first, *_]
            ):
                node = first
            case (
                ast.Call(ast.Attribute(owner))
                | ast.Subscript(owner)
                | ast.Attribute(owner)
                | ast.Compare(owner)
            ):
                node = owner
            case _:
                return ""


class Evaluator:
    def __init__(self, program: Program) -> None:
        self.program, self.budget = program, program.budget
        self.scope: ChainMap[str, Any] = ChainMap(program.variables)

    def attempt(self, node: ast.expr) -> Any:
        """The value, or the InputError that says why it is unknown."""
        try:
            with np.errstate(all="ignore"):
                return self.value(node)
        except InputError as error:
            return error.with_traceback(None)
        except FAILURES:
            return unknown_value(node)

    def arguments(self, call: ast.Call) -> Arguments:
        keywords: dict[str, Argument] = {}
        for word in call.keywords:
            value = self.attempt(word.value)
            if word.arg is None and isinstance(value, dict):
                keywords |= {str(key): Argument(item, str(key)) for key, item in value.items()}
            else:
                keywords[word.arg or "**"] = Argument(value, name_of(word.value))
        return Arguments([Argument(self.attempt(node), name_of(node)) for node in call.args], keywords)

    def value(self, node: ast.expr) -> Any:
        self.budget.spend(_STEP)
        value = self._value(node)
        if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
            value = value.item()
        if isinstance(value, complex | bytes) or (isinstance(value, int) and value.bit_length() > 400):
            raise ValueError
        return value

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(constant):
                if constant is ...:
                    raise refusal("shortened")
                return constant
            case ast.List(items) | ast.Tuple(items):
                return [cell for item in items for cell in self._cells(item)]
            case ast.Set(items):
                return sorted({cell for item in items for cell in self._cells(item)})
            case ast.Dict(keys, items) if None not in keys:
                return {self.value(k): self.attempt(item) for k, item in zip(keys, items, strict=True) if k}
            case ast.Name(name):
                if isinstance(value := self.scope.get(name), InputError):
                    needed(value)
                if name in self.scope:
                    return value
                return (
                    None
                    if name == "null"
                    else _CONSTANTS.get(name, Reference(_USUAL_IMPORTS.get(name, name)))
                )
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner), name)
            case ast.UnaryOp(sign, operand):
                return self._unary(sign, needed(self.value(operand)))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return combine(self.budget, self.value(left), sign, self.value(right))
            case ast.BoolOp(sign, [*earlier, final]):
                for part in earlier:
                    if truth_of(value := self.value(part)) == isinstance(sign, ast.Or):
                        return value
                return self.value(final)
            case ast.IfExp(test, chosen, other):
                return self.value(chosen if truth_of(self.value(test)) else other)
            case ast.Subscript(owner, index):
                return self._subscript(self.value(owner), index)
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return [needed(self.value(item)) for _ in self.turns(loops)]
            case ast.DictComp(key, item, loops):
                return {self.value(key): self.value(item) for _ in self.turns(loops)}
            case ast.Call():
                return self._call(node)
        raise TypeError

    def _cells(self, item: ast.expr) -> list[Any]:
        if isinstance(item, ast.Constant) and type(item.value) in (str, float):
            return [item.value]
        if isinstance(item, ast.Starred):
            return items_of(self.budget, self.value(item.value))
        value = self.value(item)
        # Class names are often written without quotation marks.
        is_word = isinstance(item, ast.Name) and isinstance(value, Reference) and item.id not in self.scope
        return [getattr(item, "id", "") if is_word else needed(value)]

    def turns(self, loops: list[ast.comprehension]) -> Generator[None]:
        """Bind the variables of a comprehension for each of its items in turn."""
        if not loops:
            yield
            return
        items, outer = items_of(self.budget, self.value(loops[0].iter)), self.scope
        try:
            for item in items:
                self.scope = outer.new_child(self.unpacked(loops[0].target, item))
                if all(truth_of(self.value(test)) for test in loops[0].ifs):
                    yield from self.turns(loops[1:])
        finally:
            self.scope = outer

    def unpacked(self, target: ast.expr, value: Any) -> dict[str, Any]:
        if isinstance(target, ast.Name):
            return {target.id: value}
        if not isinstance(target, ast.Tuple | ast.List):
            raise TypeError
        is_torch_max = isinstance(value, dict) and list(value) == ["values", "indices"]
        pairs = zip(
            target.elts, value.values() if is_torch_max else items_of(self.budget, value), strict=True
        )
        return {name: part for pair in pairs for name, part in self.unpacked(*pair).items()}

    def _unary(self, sign: ast.unaryop, value: Any) -> Any:
        if isinstance(sign, ast.Not):
            return not truth_of(value)
        if isinstance(sign, ast.Invert) and not isinstance(value, np.ndarray):
            # Python's True and NumPy's invert differently, and are not told apart here.
            raise TypeError
        self.budget.spend(getattr(value, "size", 0))
        return _UNARY.get(type(sign), operator.invert)(value)

    def _attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Reference):
            return _CONSTANTS.get(
                name, None if name == "newaxis" else Reference(f"{owner.path}.{name}", owner.is_imported)
            )
        if isinstance(owner, dict) and name in owner:
            return needed(owner[name])
        if name == "shape":
            return list(self.budget.array(owner).shape)
        if name in ("values", "T", "data") and not (isinstance(owner, Frame) and name == "T"):
            return self._method(owner, name, [], {})
        raise TypeError

    def _subscript(self, owner: Any, index: ast.expr) -> Any:
        def key(node: ast.expr) -> Any:
            match node:
                case ast.Slice(lower, upper, step):
                    return slice(*[part and self.value(part) for part in (lower, upper, step)])
                case ast.Constant(constant) if constant is ...:
                    return ...
            return needed(self.value(node))

        keys = tuple(map(key, index.elts)) if isinstance(index, ast.Tuple) else key(index)
        if isinstance(owner, Reference) and owner.path == "numpy.r_":
            return call_function(Library(self.program, "numpy"), "hstack", [list(keys)], {})
        return needed(select(self.budget, needed(owner), keys))

    def _call(self, node: ast.Call) -> Any:
        owner = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else None
        if isinstance(node.func, ast.Attribute) and not isinstance(owner, Reference):
            function = node.func.attr
        else:
            function = self.value(node.func)
        if isinstance(owner, Instance) and function in ("to", "cuda", "cpu"):
            return owner
        if isinstance(function, Reference) and makes_object(function):
            return Instance(function, self.arguments(node))
        if isinstance(function, Reference) and function.path.endswith("device"):
            return "cpu"
        positional = [self.value(argument) for argument in node.args]
        keywords = {word.arg or "**": self.value(word.value) for word in node.keywords}
        if isinstance(function, str) and owner is not None:
            return self._method(needed(owner), function, positional, keywords)
        if isinstance(function, Instance) and function.maker.name in ("Softmax", "LogSoftmax", "Sigmoid"):
            positional += [argument.value for argument in function.settings.positional]
            keywords = {key: argument.value for key, argument in function.settings.keywords.items()}
            name = function.maker.name.lower().replace("log", "log_")
            return call_function(Library(self.program, "torch"), name, positional, keywords)
        return self._function(function, positional, keywords)

    def _method(self, owner: Any, name: str, positional: list[Any], keywords: dict[str, Any]) -> Any:
        if type(owner) is dict and name in ("items", "keys", "values") and not positional:
            self.budget.spend(len(owner))
            return [list(item) if name == "items" else item for item in getattr(owner, name)()]
        if isinstance(owner, str) and name in ("split", "lower", "upper", "strip") and not keywords:
            self.budget.spend(len(owner))
            return getattr(owner, name)(*positional)
        if is_scalar(owner) and name == "item":
            return owner
        library = Library(self.program, "torch" if isinstance(owner, Tensor) else "numpy", is_method=True)
        return call_function(library, name, [owner, *positional], keywords)

    def _function(self, function: Any, positional: list[Any], keywords: dict[str, Any]) -> Any:
        root = function.path.partition(".")[0]
        if function.is_imported or "." in function.path:
            if root not in _ARRAY_LIBRARIES or ".random." in function.path:
                raise TypeError
            library = (
                "backend" if ".backend." in function.path else "keras" if ".keras." in function.path else root
            )
            return call_function(Library(self.program, library), function.name, positional, keywords)
        match function.name, positional:
            case "list" | "tuple", [items] if not keywords:
                return items_of(self.budget, items)
            case "len", [list() | np.ndarray() as items]:
                return len(items)
            case "range", _:
                self.budget.allocate([len(numbers := range(*positional))])
                return list(numbers)
            case "zip", _ if not keywords:
                lists = [items_of(self.budget, items) for items in positional]
                self.budget.spend(5 * min(map(len, lists)))
                return [list(row) for row in zip(*lists, strict=False)]
            case "enumerate", [items] if not keywords:
                return self._function(Reference("zip"), [list(range(len(items))), items], {})
            case "dict", []:
                return keywords
            case "map", [Reference("int" | "float" | "round") as cast, items]:
                self.budget.spend(_STEP * len(items))
                return [
                    np.asarray(self._function(cast, [x], {})).item() for x in items_of(self.budget, items)
                ]
        name = "builtins" if function.name in _BUILTINS else "torch" if function.name == "tensor" else ""
        return call_function(Library(self.program, name), function.name, positional, keywords)


def makes_object(function: Reference) -> bool:
    name = function.name
    if name in ("load", "combine"):
        return function.path.startswith("evaluate.") or function.path == name
    is_array = name.endswith("Tensor") or name in ("Series", "DataFrame", "Variable")
    return name == "load_metric" or (name[0].isupper() and not is_array and name not in ("MSE", "MAE"))
