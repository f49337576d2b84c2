"""A metric's definition, read from its graph: the general formulas, and what each symbol in them means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

from metrics_core.engine import Axis, Data, Node
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.choices import Choice, Stack
from metrics_core.engine.node import graph
from metrics_core.engine.notation import Form, Math, Name
from metrics_core.engine.sums import Sum, Tally
from metrics_core.locales import Phrase, lookup
from metrics_core.render.document import Composer, Definition
from metrics_core.render.equations import Chain
from metrics_core.render.general import GeneralWriter, NoFormulaError, particulars
from metrics_core.render.steps import meaning_of
from metrics_core.render.writer import RenderContext

# A term that would make its formula wider than this keeps its own line.
_WIDEST_INLINED = 64
_MOST_KEPT = 1024
_known: dict[Hashable, Definition] = {}


def definition_of(results: Sequence[Node], lang: str) -> Definition:
    """The definition of some results. Graphs of the same shape give the very same object."""
    key = lang, _shape(results)
    definition = _known.get(key)
    if definition is None:
        if len(_known) >= _MOST_KEPT:
            _known.clear()
        definition = _known[key] = read_definition(results, lang)
    return definition


def _shape(results: Sequence[Node]) -> Hashable:
    """Everything about a graph that its definition depends on."""
    nodes = list(results)
    places = {node: place for place, node in enumerate(nodes)}
    key: list[object] = [len(nodes), len(_silent_axes(results))]
    for node in nodes:
        key.append(type(node))
        key.append(node.rule.notation if isinstance(node, Apply) else particulars(node))
        if symbol := node.symbol:
            key += symbol.id, symbol.text, symbol.suffix, not symbol.owner
        for axis in node.axes:
            key += axis.kind, axis.letter
        for operand in node.operands:
            place = places.get(operand)
            if place is None:
                place = places[operand] = len(nodes)
                nodes.append(operand)
            key.append(place)
    return tuple(key)


def _silent_axes(results: Sequence[Node]) -> tuple[Axis, ...]:
    """The axis of a score for one class alone, which a textbook gives no subscript."""
    axes = results[0].axes
    return axes if len(axes) == 1 and axes[0].size == 1 and axes[0].kind == "class" else ()


def _behind(result: Node) -> Node:
    """The named quantity that a curve's array is a selection of."""
    return _behind(result.operands[0]) if result.symbol is None and isinstance(result, Choice) else result


@dataclass(slots=True)
class _Line:
    quantity: Node
    name: Name
    formula: Math | None
    mentioned: Sequence[Node]
    indexed: Sequence[Axis]


def _identity(node: Node) -> Hashable:
    symbol = node.symbol
    assert symbol is not None
    return symbol.id, symbol.text, symbol.suffix


def _line(node: Node, writer: GeneralWriter) -> _Line:
    writer.mentioned, writer.indexed = [], []
    name = writer.name(node, {})
    own = list(writer.indexed)
    try:
        formula = writer.formula(node, {})
    except NoFormulaError:
        return _Line(node, name, None, (), own)
    if _is_total_of_counts(node, formula, writer.mentioned):
        return _Line(node, name, None, (), own)
    return _Line(node, name, formula, writer.mentioned, writer.indexed)


def _is_total_of_counts(node: Node, formula: Math, mentioned: Sequence[Node]) -> bool:
    """Whether a quantity only adds up partial counts, and so is itself a count."""
    return (
        isinstance(node, Sum)
        and isinstance(formula, Form)
        and any(isinstance(n, Tally) for n in mentioned)
        and node.over.kind not in ("class", "label", "row")
    )


def _lines(results: Sequence[Node], writer: GeneralWriter) -> list[_Line]:
    """A line for each result, and then for each symbol that an earlier line mentions."""
    lines: dict[Hashable, _Line] = {}
    waiting = [node for node in map(_behind, results) if node.symbol]
    for node in waiting:
        line = _line(node, writer)
        key = _identity(node), line.name.subscripts
        if key not in lines:
            lines[key] = line
            waiting += line.mentioned
    return list(lines.values())


def _terms(lines: Sequence[_Line], results: Collection[Node]) -> list[Node]:
    """The quantities that are named only for the working's tables, such as the squared error of a sample."""
    uses = Counter(node for line in lines for node in line.mentioned)
    return [
        node
        for line in lines
        if line.formula is not None
        and (node := line.quantity) not in results
        and node.axes
        and uses[node] == 1
        if node.symbol
        and len(node.symbol.text) == 1
        and not (node.symbol.is_ratio and node.symbol.text.isupper())
    ]


def _widest(lines: Sequence[_Line]) -> float:
    return max([line.formula.width for line in lines if line.formula is not None], default=0)


def read_definition(results: Sequence[Node], lang: str) -> Definition:
    """The definition of some results, read afresh."""
    nodes, named = graph(*results), set(map(_behind, results))
    stacked = next((node.axes[0] for node in nodes if isinstance(node, Stack)), None)
    inlined: set[Node] = set()
    writer = GeneralWriter(_silent_axes(results), inlined, stacked)
    lines = _lines(results, writer)
    for term in _terms(lines, named):
        inlined.add(term)
        shorter = _lines(results, writer)
        if _widest(shorter) <= max(_widest(lines), _WIDEST_INLINED):
            lines = shorter
        else:
            inlined.remove(term)
    formulas = [Chain((line.name, line.formula), ("=",), 2) for line in lines if line.formula is not None]
    leading = sum(line.formula is not None and line.quantity in named for line in lines)
    prose = Composer(lang, RenderContext()).prose
    symbols = [(name, prose(meaning)) for name, meaning in _symbols(lines, writer)]
    return Definition(formulas[:leading], formulas[leading:], symbols, list(map(prose, _notes(lines, nodes))))


def _symbols(lines: Sequence[_Line], writer: GeneralWriter) -> list[tuple[Name, Phrase]]:
    symbols: dict[Hashable, tuple[Name, Phrase]] = {}
    for line in lines:
        symbols.setdefault(_identity(line.quantity), (line.name, meaning_of(line.quantity)))
    own = {line.name.text for line in lines if not line.name.subscripts}
    for axis in [axis for line in lines for axis in line.indexed]:
        for letter in writer.letters(axis):
            if letter not in own:
                symbols.setdefault(letter, (Name(str(letter)), _index_meaning(axis, letter)))
    return list(symbols.values())


def _index_meaning(axis: Axis, letter: str) -> Phrase:
    kinds = lookup("definition.index", "en")
    kind = next((kind for kind in (f"{axis.kind}_{letter}", axis.kind) if kind in kinds), "other")
    return Phrase(f"definition.index.{kind}")


def _has_test(math: Math) -> bool:
    return (isinstance(math, Form) and math.kind == "test") or any(map(_has_test, math.operands))


def _is_weight(node: Node) -> bool:
    return isinstance(node, Data) and node.argument == "sample_weight"


def _notes(lines: Sequence[_Line], nodes: Sequence[Node]) -> list[Phrase]:
    notes = []
    if any(line.formula is not None and _has_test(line.formula) for line in lines):
        notes.append(Phrase("definition.brackets"))
    in_words = [line.quantity for line in lines if line.formula is None and not _is_weight(line.quantity)]
    if any(map(_is_weight, graph(*in_words))):
        notes.append(Phrase("definition.weighted"))
    return notes
