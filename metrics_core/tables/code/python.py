"""Follows pasted Python from top to bottom, keeping only the values that are certain."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np

from metrics_core.inputs.errors import InputError
from metrics_core.registry import METRICS
from metrics_core.tables.code.call_finder import MOST_TURNS, CallFinder
from metrics_core.tables.code.expressions import FAILURES, Evaluator, unknown_value
from metrics_core.tables.code.mutations import Mutations, changed_by_broken, names_in, rebound, root_of
from metrics_core.tables.code.operators import items_of
from metrics_core.tables.code.source import Broken, Labelled, Statement, statements
from metrics_core.tables.code.values import (
    Argument,
    Frame,
    IndexedSeries,
    Instance,
    Program,
    Reference,
    excerpt,
    is_scalar,
)
from metrics_core.tables.formats.field_roles import role_of
from metrics_core.tables.limits import refusal
from metrics_core.tables.roles.names import TRUTHS


def read_python(text: str) -> Program:
    reader = _Reader()
    shown: list[str] = []
    for kind, group in groupby(statements(text), _kind):
        run: list[Any] = list(group)
        if kind == "output" and len(shown) == len(run) and all(shown):
            for name, statement in zip(shown, run, strict=True):
                reader.take_output(name, statement.value)
        else:
            reader.read_all(run)
        shown = [_shown_variable(statement.value) for statement in run] if kind == "display" else []
    return reader.program


def _kind(statement: Statement) -> str:
    match statement:
        case ast.Expr(ast.List() | ast.Call(ast.Name("array" | "tensor") | ast.Attribute(_, "Tensor"))):
            return "output"
        case ast.Expr():
            return "display"
    return "other"


def _shown_variable(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Call(ast.Name("print"), [ast.Name(name)]):
            return name
        case ast.Attribute(owner, "values") | ast.Call(ast.Attribute(owner, "tolist" | "numpy"), []):
            return _shown_variable(owner)
        case ast.Call(ast.Name("print"), [inner]):
            return _shown_variable(inner)
    return ""


class _Reader:
    def __init__(self) -> None:
        self.program = Program()
        self.variables, self.budget = self.program.variables, self.program.budget
        self.evaluator, self.mutations = Evaluator(self.program), Mutations(self.variables)
        # The lists and buffers that each variable holds, by id. Two variables may hold the same.
        self.storage: dict[str, dict[int, Any]] = {}
        self.calls = CallFinder(self.evaluator)
        self.labels: set[str] = set()

    def read_all(self, body: Iterable[Statement]) -> None:
        for statement in body:
            try:
                self._read(statement)
            except RecursionError:
                raise refusal("much_work") from None

    def take_output(self, name: str, node: ast.expr) -> None:
        """What was printed for a variable stands in for a value that could not be worked out."""
        if isinstance(self.variables.get(name, Reference(name)), InputError | Reference):
            self._assign(name, self.evaluator.attempt(node), node)

    def _read(self, statement: Statement) -> None:
        match statement:
            case Broken(text):
                self._skip(text)
            case Labelled(label) if label in self.labels:
                self.variables[label] = refusal("repeated_label", name=excerpt(label))
            case Labelled(label, node):
                self.labels.add(label)
                self.take_output(label, node)
            case ast.Import() | ast.ImportFrom():
                self._import(statement)
            case (ast.FunctionDef(name) as function) | ast.Assign([ast.Name(name)], ast.Lambda() as function):
                self.mutations.define(name, function)
                self._assign(name, refusal("computed", code=excerpt(f"{name}(…)")), ast.Constant(None))
            case ast.ClassDef(name):
                self._assign(name, refusal("computed", code=excerpt(f"{name}(…)")), ast.Constant(None))
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), body, []):
                self.read_all(body)
            case ast.With(items, body):
                self._forget({name for item in items for name in rebound(item)}, unknown_value(statement))
                self.read_all(body)
            case ast.Assign() | ast.AnnAssign() | ast.Expr():
                self._simple(statement)
            case _:
                self._uncertain(statement)

    def _skip(self, text: str) -> None:
        error = refusal("shortened") if re.search(r"\[[^\]]{0,500}\.\.\.", text[:5000]) else None
        error = error or refusal("bad_code", code=excerpt(text))
        self._change(changed_by_broken(text), error)
        if text.startswith(("[", "array(", "tensor(")) and not re.match(r"\[[^\W\d]", text):
            self.program.outputs.append(error)
        elif re.match(r"(?:\w+ *= *|print\()?[\w.]+\(", text) and METRICS.keys() & re.findall(
            r"\b(\w++)\(", text
        ):
            self.program.broken_calls.append(error)

    def _import(self, statement: ast.Import | ast.ImportFrom) -> None:
        prefix = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
        for alias in statement.names:
            if alias.name == "*" and re.match(r"torchmetrics|sklearn\.metrics|.*keras\.", prefix):
                self.calls.star_import = prefix
            path = alias.name if alias.asname else alias.name.partition(".")[0]
            self.variables[alias.asname or path] = Reference(prefix + path, is_imported=True)

    def _simple(self, statement: ast.Assign | ast.AnnAssign | ast.Expr) -> None:
        if (node := statement.value) is None:
            return
        targets = getattr(
            statement, "targets", [statement.target] if isinstance(statement, ast.AnnAssign) else []
        )
        effects = ast.Expr(node) if isinstance(statement, ast.Expr) else node
        if changed := self.mutations.within(effects):
            self._change(changed, self._changed(statement))
        self._forget(rebound(node), unknown_value(statement))
        self.calls.find(node, is_certain=True)
        value = self.evaluator.attempt(node)
        for target in targets:
            self._store(target, value, node, statement)
        is_literal = isinstance(node, ast.List | ast.Tuple | ast.Dict) or _kind(statement) == "output"
        is_array = isinstance(value, np.ndarray | Frame) and not names_in(node) & self.storage.keys()
        if (
            not targets
            and isinstance(value, Instance)
            and value.maker.name.endswith(("Output", "Prediction"))
        ):
            # A named tuple, as Hugging Face's Trainer prints its predictions.
            self.program.outputs.append({key: given.value for key, given in value.settings.keywords.items()})
        elif not targets and (is_literal or is_array):
            is_several = (
                isinstance(node, ast.Tuple) and isinstance(value, list) and not any(map(is_scalar, value))
            )
            self.program.outputs += value if is_several else [value]

    def _store(self, target: ast.expr, value: Any, node: ast.expr, statement: ast.stmt) -> None:
        match target:
            case ast.Name(name):
                self._assign(name, value, node)
            case ast.Tuple() | ast.List():
                try:
                    parts = self.evaluator.unpacked(target, value)
                except FAILURES:
                    error = value if isinstance(value, InputError) else unknown_value(statement)
                    self._change(self.mutations.within(target), error)
                    parts = dict.fromkeys(rebound(target), error)
                for name, part in parts.items():
                    self._assign(name, part, node)
            case ast.Subscript(ast.Name(name), ast.Constant(str(key))) if isinstance(
                self.variables.get(name), dict
            ):
                table = self.variables[name]
                table[key] = self._column(value, node) if isinstance(table, Frame) else value
                self.storage.setdefault(name, {}).update(self._storage_of(table[key]))
            case _:
                self._change(root_of(target), self._changed(statement))

    def _column(self, value: Any, node: ast.expr) -> Any:
        try:
            return unknown_value(node) if isinstance(value, IndexedSeries) else self.budget.array(value)
        except InputError as error:
            return error
        except FAILURES:
            return unknown_value(node)

    def _assign(self, name: str, value: Any, node: ast.expr) -> None:
        storage = self._storage_of(value)
        if isinstance(value, InputError):
            # An unknown part or view of a variable may still share its storage.
            for root in root_of(node):
                storage = self.storage.get(root, {})
        sources = names_in(node) & self.storage.keys()
        self.program.sources[name] = sources.union(*[self.program.sources.get(s, ()) for s in sources]) - {
            name
        }
        self.budget.spend(len(self.program.sources[name]))
        self.variables[name], self.storage[name] = value, storage
        self.calls.assigned[name] = node, value

    def _storage_of(self, value: Any) -> dict[int, Any]:
        found, pending = {}, [value]
        while pending:
            value = pending.pop()
            while isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
                value = value.base
            if isinstance(value, list | dict | np.ndarray) and id(value) not in found:
                found[id(value)] = value
                if not isinstance(value, np.ndarray):
                    self.budget.spend(len(value) / 2 + 5)
                    items = value.values() if isinstance(value, dict) else value
                    pending += [item for item in items if type(item) not in (int, float, str)]
        return found

    def _changed(self, statement: ast.stmt) -> InputError:
        return refusal("changed", code=unknown_value(statement).phrase.facts["code"])

    def _forget(self, names: Iterable[str], error: InputError) -> None:
        self.variables.update(dict.fromkeys(names, error))

    def _change(self, names: set[str], error: InputError) -> None:
        """Forget variables whose contents may have changed, and all that share those contents."""
        names = {
            name
            for name in names
            if name not in self.variables or not isinstance(self.variables[name], Reference)
        }
        names -= {"np", "pd", "torch", "tf", "plt"}
        if touched := {key for name in names for key in self.storage.get(name, ())}:
            self.budget.spend(len(touched) + sum(map(len, self.storage.values())))
            names |= {name for name, storage in self.storage.items() if not touched.isdisjoint(storage)}
        self._forget(names, error)

    def _uncertain(self, statement: ast.stmt) -> None:
        """A loop or a branch: whatever it assigns is unknown afterwards."""
        error = self._changed(statement)
        self._change(self.mutations.within(statement), error)
        if isinstance(statement, ast.For) and (turns := self._turns(statement)):
            for bindings in turns:
                self.variables.update(bindings)
                self._name_models(statement, bindings)
        else:
            self._forget(rebound(statement), error)
            self.calls.find(statement, is_certain=False)
        self._forget(rebound(statement), error)

    def _turns(self, loop: ast.For) -> list[dict[str, Any]]:
        """The variables of each turn, for a short loop with no branch, such as one over models or options."""
        if loop.orelse or not all(isinstance(part, ast.Assign | ast.Expr) for part in loop.body):
            return []
        try:
            items = items_of(self.budget, self.evaluator.attempt(loop.iter))
            self.budget.spend(100 * min(len(items), MOST_TURNS) * sum(1 for _ in ast.walk(loop)))
            return (
                [self.evaluator.unpacked(loop.target, item) for item in items]
                if len(items) <= MOST_TURNS
                else []
            )
        except FAILURES:
            return []

    def _name_models(self, loop: ast.For, bindings: dict[str, Any]) -> None:
        """Read one turn. In `for name, y_pred in models.items()`, the predictions go by the name."""
        start = len(self.program.calls)
        self.read_all(loop.body)
        titles = [v if isinstance(v, str) else f"{name} {v}" for name, v in bindings.items() if is_scalar(v)]
        varying = bindings.keys() | rebound(loop)
        for call in self.program.calls[start:] if titles else ():
            for batch in call.batches:
                batch.positional[:] = [
                    Argument(a.value, titles[0]) if a.name in varying and role_of(a.name) not in TRUTHS else a
                    for a in batch.positional
                ]
