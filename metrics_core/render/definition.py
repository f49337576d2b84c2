"""A metric's definition, read from its graph: the general formulas, and what each symbol in them means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass

from metrics_core.engine import Axis, Data, Labels, Node
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.choices import Choice, Stack
from metrics_core.engine.node import Symbol, graph
from metrics_core.engine.notation import Form, Math, Name
from metrics_core.engine.ops.restated import Restated
from metrics_core.locales import Phrase, lookup
from metrics_core.render.composer import Composer
from metrics_core.render.document import Definition
from metrics_core.render.equations import Chain
from metrics_core.render.general import GeneralWriter, NoFormulaError, particulars
from metrics_core.render.steps import meaning_of
from metrics_core.render.writer import RenderContext

# Textbooks define these quantities in words, and the working shows how they are found.
_IN_WORDS = frozenset(
    """rows tp fp fn tn positives negatives hits_so_far alarms_so_far
    support total_support grand_total true_total predicted_total true_size predicted_size cell_count place
    pair_rows pairs_joined pairs_split pairs_neither expected_information within nearest centre grand_centre
    ordered_pairs tied_pairs separation radius from_centre centre_offset
    corpus_matches corpus_ngrams corpus_length corpus_reference_length
    overlap_width overlap_height true_box_area predicted_box_area""".split()  # noqa: SIM905
)
# These keep their own symbols, where other terms are written out inside the formula that uses them.
_NAMED = frozenset(
    ("true_mean", "mean_residual", "sigmoid", "softmax", "width", "scatter", "penalty", "chance_count")
) | frozenset(("resample_score", "sorted_score", "percentile_level", "percentile_rank"))
# A term that would make its formula wider than this keeps its own line too.
_WIDEST_INLINED = 64
# Where one of these quantities occurs, the rows are not called samples.
_SETTINGS = {"text_length": "tokens", "problems": "problems"}
_MOST_RESULTS = 6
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
            key += symbol.id, symbol.text, symbol.suffix, symbol.meaning, not symbol.owner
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


def _subjects(results: Sequence[Node]) -> list[Node]:
    """The results to define. A report averages all its columns alike, so one stands for them all."""
    named = [(node, node.symbol) for node in map(_behind, results) if node.symbol]
    if len(named) <= _MOST_RESULTS:
        return [node for node, _ in named]
    kept = {s.suffix or s.id: node for node, s in named if s.id not in _IN_WORDS}
    return list(kept.values())


@dataclass(slots=True)
class _Line:
    quantity: Node
    symbol: Symbol
    name: Name
    formula: Math | None
    mentioned: Sequence[Node]
    indexed: Sequence[Axis]
    other_forms: Sequence[Math] = ()

    def chain(self, formula: Math) -> Chain:
        sides = self.name, formula, *self.other_forms
        return Chain(sides, ("=",) * (len(sides) - 1), len(sides))


def _line(node: Node, writer: GeneralWriter) -> _Line:
    symbol = node.symbol
    assert symbol is not None
    writer.mentioned, writer.indexed = [], []
    name = writer.name(node, {})
    in_words = _Line(node, symbol, name, None, (), list(writer.indexed))
    if symbol.id in _IN_WORDS and symbol.suffix != "all" and not symbol.meaning:
        return in_words
    try:
        formula = writer.definition(node)
    except NoFormulaError:
        return in_words
    # F1 is also given in counts, since that form holds where precision or recall is 0/0.
    in_counts = [writer.formula(node.general, {})] if isinstance(node, Restated) and not symbol.suffix else []
    return _Line(node, symbol, name, formula, writer.mentioned, writer.indexed, in_counts)


def _lines(subjects: Sequence[Node], writer: GeneralWriter) -> list[_Line]:
    """A line for each subject, and then for each symbol that an earlier line mentions."""
    lines: dict[Hashable, _Line] = {}
    waiting = list(subjects)
    for node in waiting:
        line = _line(node, writer)
        key = line.symbol.id, line.symbol.text, line.symbol.suffix, len(line.name.subscripts)
        if key not in lines:
            lines[key] = line
            waiting += line.mentioned
    return list(lines.values())


def _terms(lines: Sequence[_Line], subjects: Collection[Node]) -> Iterator[Node]:
    """The quantities that are named only for the working's sake, such as the squared error of a sample."""
    uses = Counter(node for line in lines for node in line.mentioned)
    for line in lines:
        node, symbol = line.quantity, line.symbol
        if line.formula is None or node in subjects or symbol.id in _NAMED or symbol.meaning:
            continue
        is_rate = symbol.is_ratio and symbol.text.isupper() and not symbol.suffix
        if (
            symbol.suffix == "all"
            or symbol.id == "chance_level"
            or (node.axes and uses[node] == 1 and len(symbol.text) == 1 and not is_rate)
        ):
            yield node


def _widest(lines: Sequence[_Line]) -> float:
    return max([line.formula.width for line in lines if line.formula is not None], default=0)


def read_definition(results: Sequence[Node], lang: str) -> Definition:
    """The definition of some results, read afresh."""
    subjects = _subjects(results)
    stacked = next((node.axes[0] for node in graph(*results) if isinstance(node, Stack)), None)
    inlined: set[Node] = set()
    writer = GeneralWriter(_silent_axes(results), inlined, stacked)
    lines = _lines(subjects, writer)
    for term in list(_terms(lines, subjects)):
        inlined.add(term)
        shorter = _lines(subjects, writer)
        if _widest(shorter) <= max(_widest(lines), _WIDEST_INLINED):
            lines = shorter
        else:
            inlined.remove(term)
    chains = {line.quantity: line.chain(line.formula) for line in lines if line.formula}
    prose = Composer(lang, RenderContext()).prose
    return Definition(
        [chain for node, chain in chains.items() if node in subjects],
        [chain for node, chain in chains.items() if node not in subjects],
        [(name, prose(meaning)) for name, meaning in _symbols(lines, writer)],
        [prose(Phrase(f"definition.notes.{id}")) for id in _notes(lines)],
    )


def _symbols(lines: Sequence[_Line], writer: GeneralWriter) -> list[tuple[Name, Phrase]]:
    axes = [axis for line in lines for axis in line.indexed]
    kinds = {axis.kind for axis in axes}
    setting = "queries" if "place" in kinds else "clusters" if kinds & {"cluster", "cell"} else ""
    if any(line.symbol.id in ("found", "found_in_r", "first_rank") for line in lines):
        setting = "queries"
    if any(line.symbol.id == "max_fpr" for line in lines):
        setting = "partial"
    if any(line.symbol.id == "folds" for line in lines):
        setting = "folds"
    setting = next((_SETTINGS[line.symbol.id] for line in lines if line.symbol.id in _SETTINGS), setting)
    symbols: dict[Hashable, tuple[Name, Phrase]] = {}
    for line in lines:
        key = line.symbol.id, line.symbol.text, line.symbol.suffix
        symbols.setdefault(key, (line.name, _meaning(line, setting)))
    # Where u stands alone, it runs over the classes of both sides.
    is_paired = {"u", "v"} <= {letter for axis in axes for letter in writer.letters(axis)} or setting
    own = {line.name.text for line in lines if not line.name.subscripts}
    for axis in axes if any(line.formula for line in lines) else ():
        for letter in [letter for letter in writer.letters(axis) if letter not in own]:
            side = letter if is_paired or letter not in ("u", "v") else ""
            details = f"{side}_{setting}", setting, side
            meaning = _first_of("index", *[f"{axis.kind}_{detail}" for detail in details], axis.kind)
            symbols.setdefault(letter, (Name(str(letter)), meaning or Phrase("definition.index.other")))
    return list(symbols.values())


def _first_of(table: str, *names: str) -> Phrase | None:
    known = lookup(f"definition.{table}", "en")
    return next((Phrase(f"definition.{table}.{name}") for name in names if name in known), None)


def _meaning(line: _Line, setting: str) -> Phrase:
    """A quantity's own sentence has to suit every metric. A definition knows enough to be more exact."""
    node, id = line.quantity, line.symbol.id
    if line.symbol.meaning:
        return meaning_of(node)
    is_flag = len(node.axes) == 2 and node.axes[1].kind == "label"
    holds = "class" if isinstance(node, Labels) else "label" if is_flag else "value"
    owner = "_".join([axis.kind for axis in node.axes]) if line.name.subscripts else ""
    details = line.symbol.suffix, setting, f"of_{owner}", holds
    return _first_of("meanings", *[f"{id}_{detail}" for detail in details]) or meaning_of(node)


def _uses(math: Math, kind: str) -> bool:
    return (isinstance(math, Form) and math.kind == kind) or any(_uses(part, kind) for part in math.operands)


def _is_weight(node: Node) -> bool:
    return isinstance(node, Data) and node.argument == "sample_weight"


def _notes(lines: Sequence[_Line]) -> Iterator[str]:
    for kind in ("sum", "test", "choose", "ln"):
        if any(line.formula is not None and _uses(line.formula, kind) for line in lines):
            yield "combinations" if kind == "choose" and lines[0].symbol.id == "pass_at_k" else kind
    in_words = [line.quantity for line in lines if line.formula is None and not _is_weight(line.quantity)]
    if any(map(_is_weight, graph(*in_words))):
        yield "weighted"
    ids = {line.symbol.id for line in lines}
    if "positives" in ids and any(axis.kind == "row" for line in lines for axis in line.indexed):
        yield "within_sample"
    if "ordered_pairs" in ids and "tied_pairs" not in ids:
        yield "no_ties"
