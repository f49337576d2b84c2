"""Finds the calls in a Python statement that may be to metrics, with their arguments' values."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from metrics_core.tables.code.expressions import FAILURES, Evaluator, makes_object, name_of, unknown_value
from metrics_core.tables.code.mutations import walk
from metrics_core.tables.code.scorings import may_be_metric
from metrics_core.tables.code.values import (
    Argument,
    Arguments,
    Call,
    Instance,
    Reference,
)
from metrics_core.tables.formats.field_roles import role_of

MOST_TURNS = 20
_MOST_CALLS = 200
_UPDATES = ("update", "update_state", "add_batch")
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class CallFinder:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.program = evaluator, evaluator.program
        # The module that names with no import of their own come from.
        self.star_import = ""
        # The call that each expression makes, and the expression and value that each variable was given.
        self.made: dict[ast.AST, Call] = {}
        self.assigned: dict[str, tuple[ast.AST, object]] = {}

    def find(self, node: ast.AST, is_certain: bool) -> None:
        if isinstance(node, ast.Lambda | ast.FunctionDef | ast.ClassDef):
            return
        if isinstance(node, _COMPREHENSIONS):
            self._find_within(node, is_certain)
            return
        for child in node.elts if isinstance(node, ast.List) else ast.iter_child_nodes(node):
            if not isinstance(child, ast.Constant):
                self.find(child, is_certain)
        if isinstance(node, ast.Call) and len(self.program.calls) < _MOST_CALLS:
            earlier = self.program.calls[-1:]
            self._record(node, is_certain)
            if self.program.calls[-1:] != earlier and self.program.calls:
                self.made[node] = self.program.calls[-1]
        if (radicand := _radicand(node)) is not None:
            self._take_root(radicand)

    def _take_root(self, node: ast.AST) -> None:
        """`sqrt(mean_squared_error(…))` is one call. A result that was given a name counts as well."""
        calls = self.program.calls
        if isinstance(node, ast.Name) and node.id in self.assigned:
            source, value = self.assigned[node.id]
            is_current = self.program.variables.get(node.id) is value
            if is_current and source in self.made and len(calls) < _MOST_CALLS:
                calls.append(replace(self.made[source], is_rooted=True))
        elif calls and self.made.get(node) is calls[-1]:
            calls[-1] = replace(calls[-1], is_rooted=True)

    def _find_within(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp, is_certain: bool
    ) -> None:
        item, scope = node.value if isinstance(node, ast.DictComp) else node.elt, self.evaluator.scope
        if not any(isinstance(part, ast.Call) and may_be_metric(name_of(part.func)) for part in walk(item)):
            return
        turns = self.evaluator.turns(node.generators)
        try:
            for _ in islice(turns, MOST_TURNS):
                self.find(item, is_certain)
        except FAILURES:
            self.program.broken_calls.append(unknown_value(node))
        finally:
            turns.close()
            self.evaluator.scope = scope

    def _record(self, node: ast.Call, is_certain: bool) -> None:
        function, method = node.func, ""
        if isinstance(function, ast.Attribute):
            owner = self.evaluator.attempt(function.value)
            method = function.attr if isinstance(owner, Instance) else ""
            if not isinstance(owner, Instance | Reference):
                return
            if isinstance(owner, Reference) and function.attr == "compute":
                self._compute(owner, node, is_certain)
                return
        callee = owner if method else self.evaluator.attempt(function)
        if isinstance(callee, Instance) and may_be_metric(callee.maker.name):
            self._use(callee, method, node, is_certain)
        elif isinstance(callee, Reference) and may_be_metric(callee.name) and not makes_object(callee):
            self.program.calls.append(Call(self._resolved(callee), [self.evaluator.arguments(node)]))

    def _compute(self, metric: Reference, node: ast.Call, is_certain: bool) -> None:
        """A Hugging Face metric that the text never loads. Its name may say which it is."""
        given = self.evaluator.arguments(node).keywords
        if "references" not in given:
            return
        name = Argument(metric.name.removesuffix("_metric").removeprefix("metric_"))
        self._use(Instance(Reference("load"), Arguments([name])), "compute", node, is_certain)
        for key in "references", "predictions", "prediction_scores", "sample_weight":
            if is_certain and key in given and not (given[key].name and role_of(given[key].name)):
                self.program.variables[key] = given[key].value

    def _resolved(self, function: Reference) -> Reference:
        is_starred = self.star_import and not function.is_imported and "." not in function.path
        return Reference(self.star_import + function.path, is_imported=True) if is_starred else function

    def _use(self, instance: Instance, method: str, node: ast.Call, is_certain: bool) -> None:
        """A metric object scores one batch when called, and all its batches when asked for its result."""
        if method.startswith("reset") or method == "add":
            # What it was given without being asked for a result was never scored.
            self.program.calls = [
                call
                for call in self.program.calls
                if call.instance is not instance or call.method not in _UPDATES
            ]
            instance.batches = [] if is_certain and method != "add" else [_unknown_batch(node)]
        if method not in ("", "forward", "compute", "result", *_UPDATES):
            return
        batches: Sequence[Arguments] = []
        if node.args or node.keywords:
            batches = [self.evaluator.arguments(node)]
            instance.batches.append(batches[0] if is_certain else _unknown_batch(node))
        if method not in ("", "forward"):
            batches, first = list(instance.batches), instance.batches[:1]
            self.program.calls = (
                [
                    call
                    for call in self.program.calls
                    if call.instance is not instance
                    or not any(call.batches[0] is batch for batch in instance.batches)
                ]
                if first
                else self.program.calls
            )
        if batches:
            self.program.calls.append(Call(self._resolved(instance.maker), batches, instance, method))
        if method == "compute" and instance.maker.name in ("load", "load_metric", "combine"):
            # Hugging Face forgets its batches once they are scored.
            instance.batches = []


def _radicand(node: ast.AST) -> ast.AST | None:
    """What an expression takes the square root of."""
    match node:
        case ast.Call(ast.Name("sqrt") | ast.Attribute(_, "sqrt"), [inner]):
            return inner
        case ast.Call(ast.Attribute(inner, "sqrt"), []):
            return inner
        case ast.BinOp(inner, ast.Pow(), power) | ast.Call(
            ast.Name("pow") | ast.Attribute(_, "pow" | "power"), [inner, power]
        ):
            match power:
                case ast.Constant(0.5) | ast.BinOp(ast.Constant(1), ast.Div(), ast.Constant(2)):
                    return inner
    return None


def _unknown_batch(node: ast.Call) -> Arguments:
    return Arguments([Argument(unknown_value(node))] * 2)
