"""Which variables a Python statement may change, judged from its syntax alone."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Mapping
from typing import Any

from metrics_core.registry import METRICS
from metrics_core.tables.code.source import masked
from metrics_core.tables.code.values import Instance, Reference

_MUTATING_METHOD = (
    r"append|extend|insert|remove|pop|popitem|clear|sort|reverse|fill|put|resize|update|setdefault|"
    r"partition|itemset|assign\w*|(?!requires_grad_)\w+_"
)
_MUTATING_FUNCTION = (
    r"shuffle|put|place|putmask|put_along_axis|copyto|fill_diagonal|at|heap\w+|insort|set(?:item|attr)|\w+_"
)
_ONLY_READS = re.compile(
    r"(?i)plot|print|show|display|draw|report|log|eval|score|metric|loss|matrix|curve|assert|accuracy|"
    r"precision|recall|entropy|error|auroc|output|prediction|^array$|^tensor$"
)
_LIBRARIES = {"numpy", "pandas", "torch", "torchmetrics", "tensorflow", "keras", "sklearn", "scipy"}
_LIBRARIES |= {"matplotlib", "seaborn", "pprint", "IPython"}


def walk(node: ast.AST) -> Iterator[ast.AST]:
    """Every node but the constants, of which a long list is made."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        children = node.elts if isinstance(node, ast.List) else ast.iter_child_nodes(node)
        pending += [child for child in children if not isinstance(child, ast.Constant)]


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in walk(node) if isinstance(part, ast.Name)}


def root_of(node: ast.AST) -> set[str]:
    """The variable that `a` is in `a.b[0].c()`, if there is one."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Starred):
        node = node.func if isinstance(node, ast.Call) else node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def rebound(node: ast.AST) -> set[str]:
    """The names that it assigns or deletes, leaving out those local to a comprehension."""
    parts = list(walk(node))
    local = {id(name) for part in parts if isinstance(part, ast.comprehension) for name in walk(part.target)}
    return {
        part.id
        for part in parts
        if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load) and id(part) not in local
    }


class Mutations:
    """Finds the variables whose contents may be changed in place."""

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.variables = variables
        # For each function of the text: whether it changes its arguments, and the outer variables it changes.
        self.functions: dict[str, tuple[bool, set[str]]] = {}

    def define(self, name: str, function: ast.FunctionDef | ast.Lambda) -> None:
        parameters = {part.arg for part in walk(function.args) if isinstance(part, ast.arg)}
        shared = {name for part in walk(function) if isinstance(part, ast.Global) for name in part.names}
        changed = self.within(function)
        self.functions[name] = bool(changed & parameters), (changed - parameters - rebound(function)) | shared

    def within(self, statement: ast.AST) -> set[str]:
        parts = list(walk(statement))
        changed = {name for part in parts for name in self._changed_by(part)}
        # A change to `row` in `for row in rows` is a change to `rows`.
        aliases = [alias for part in parts if (alias := _alias(part))] if changed else []
        for _ in range(min(len(aliases), 10)):
            changed |= {source for names, sources in aliases if names & changed for source in sources}
        return changed

    def _changed_by(self, node: ast.AST) -> set[str]:
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                return root_of(node)
            case ast.AugAssign(target):
                return root_of(target)
            case ast.Expr(ast.Call(ast.Name(name)) as call) if self._is_unknown_procedure(name):
                return _passed(call)
            case ast.Call(ast.Name("exec" | "eval" | "globals" | "locals" | "vars")):
                return set(self.variables)
            case ast.Call(ast.Name(name)) if name in self.functions:
                changes_arguments, outer = self.functions[name]
                return outer | (_passed(node) if changes_arguments else set())
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
                return self._changed_by_call(node, name)
        return set()

    def _changed_by_call(self, call: ast.Call, name: str) -> set[str]:
        keywords = {word.arg: word.value for word in call.keywords}
        changed = names_in(keywords["out"]) if "out" in keywords else set()
        owner = root_of(call.func) if isinstance(call.func, ast.Attribute) else set()
        is_object = any(isinstance(self.variables.get(root), Instance | Reference) for root in owner)
        if "inplace" in keywords or (re.fullmatch(_MUTATING_METHOD, name) and not is_object):
            changed |= owner
        is_in_place = "inplace" in keywords or (name == "nan_to_num" and "copy" in keywords)
        if is_in_place or re.fullmatch(_MUTATING_FUNCTION, name):
            changed |= {root for first in call.args[:1] for root in root_of(first)}
        return changed

    def _is_unknown_procedure(self, name: str) -> bool:
        """Whether a function that is called only for its effect could be anything."""
        known = self.variables.get(name)
        return not (
            name in self.functions
            or name in METRICS
            or hasattr(builtins, name)
            or isinstance(known, Instance)
            or (isinstance(known, Reference) and known.path.partition(".")[0] in _LIBRARIES)
            or _ONLY_READS.search(name)
        )


def _passed(call: ast.Call) -> set[str]:
    return {name for node in [*call.args, *(word.value for word in call.keywords)] for name in root_of(node)}


def _alias(node: ast.AST) -> tuple[set[str], set[str]] | None:
    match node:
        case ast.For(target, source) | ast.comprehension(target, source):
            return names_in(target), names_in(source)
        case ast.Assign(targets, ast.Name() | ast.Subscript() | ast.Attribute() as source):
            return {target.id for target in targets if isinstance(target, ast.Name)}, root_of(source)
    return None


def changed_by_broken(text: str) -> set[str]:
    """The variables that lines which do not parse seem to assign or change."""
    bare = masked(text)
    targets = re.findall(
        r"(?m)(?:^|[;:])[ \t]*+(?:(?:const|let|var) )?([\w, ]{1,200}+)(?:\[[^\n=]{0,200}|\.[^\n=(]{0,200})?"
        r"(?:[-+*/%&|^]{0,2}[=＝](?!=)|<-|[:：] *[\[［])",
        bare,
    )
    owners = re.findall(rf"\b(\w++)(?:\[[^\]\n]{{0,80}}\])?\.(?:{_MUTATING_METHOD})\(", bare)
    passed = re.findall(r"(?:shuffle\(|\bdel )\s*+(\w+)", bare)
    return {name.strip() for names in targets for name in names.split(",")} | {*owners, *passed}
