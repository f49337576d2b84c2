"""What can be quoted of a table, with the numbers that teachers want most at the top."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import islice, product
from typing import NamedTuple

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Cell, Node
from metrics_core.engine.counts import table_of
from metrics_core.locales import Label, Listing, Phrase, lookup
from metrics_core.metrics.labels.rates import Rates
from metrics_core.metrics.uncertainty.mistakes import STATISTIC_MISTAKES
from metrics_core.practice.statements import name_in_a_sentence
from metrics_core.registry import FAMILIES, METRICS
from metrics_core.render.steps import meaning_of
from metrics_ui.lessons.aliases import COUNTED, OTHER_RATES, OUTCOMES, USUAL_RATES
from metrics_ui.lessons.placeholders import written
from metrics_ui.lessons.source import Found, Source
from metrics_ui.table.catalogue import RATES, TABLE_PAGES

_MOST_LISTED = 12
# The inputs, a limit too small to be written, and numbers that are listed under another name.
_UNLISTED = ("true", "predicted", "reference_text", "predicted_text", "clip", "score", "cut", "grand_total")


class Entry(NamedTuple):
    name: str
    meaning: object
    # For a quantity of the working: its definition and what it is taken for, which a question words apart.
    quantity: tuple[object, object] | None = None


def plain_name(id: str) -> Phrase:
    """Of one of the four counts, or of a rate."""
    return Phrase(f"learn.choice.{id}" if id in OUTCOMES else f"rates.rate.{id}.title")


def at_threshold(source: Source, name: object) -> object:
    """The name of a number that depends on the threshold, if the table has one."""
    if not source.has_threshold or source.threshold is None:
        return name
    return Phrase("lesson_file.at_threshold", name=name, threshold=written(source.threshold).text)


def place_of(axis: Axis, position: int) -> object:
    """Such as "row 2" or "class “cat”"."""
    if axis.kind == "end":
        return Phrase(f"lesson_file.bound.{axis.name(position)}")
    # A box's "corners" are its four coordinates.
    if axis.kind == "corner" and axis.names:
        return Label(axis.name(position))
    if axis.noun in lookup("lesson_file.place", "en"):
        return Phrase(f"lesson_file.place.{axis.noun}", name=axis.title(position))
    if axis.noun in lookup("words.list", "en"):
        return Listing(axis.noun, [axis.title(position)], 1)
    return Label(axis.name(position))


def _part_of_result(derivation: Derivation, position: int) -> Phrase | None:
    """An interval or a test is not one number, so the score is named as its bound or its p-value."""
    ends = [axis.name(position) for axis in derivation.score.axes if axis.kind == "end"]
    if not (ends or derivation.metric in STATISTIC_MISTAKES):
        return None
    name = name_in_a_sentence(METRICS[derivation.metric])
    return Phrase(f"lesson_file.part.{ends[0] if ends else 'p_value'}", name=name)


def _scores(id: str, derivation: Derivation, meaning: object) -> Iterator[Entry]:
    for position, entry in enumerate(_cells(id, derivation.score, meaning)):
        yield Entry(entry.name, part) if (part := _part_of_result(derivation, position)) else entry


def _cells(id: str, node: Node, meaning: object) -> Iterator[Entry]:
    axes = [axis for axis in node.axes if axis.size > 1]
    for at in islice(product(*[range(axis.size) for axis in axes]), _MOST_LISTED):
        places = [axis.name(n) for axis, n in zip(axes, at, strict=True)]
        words = list(map(place_of, axes, at))
        if len(axes) == 1 and table_of(axes[0]) and places[0].count(",") == 1:
            places = places[0].split(",")
            words = [*map(Label, places)]
        name = id + "".join(f"[{place}]" for place in places)
        if id == "cell_count" and len(places) == 2:
            yield Entry(name, Phrase("lesson_file.cell", actual=Label(places[0]), predicted=Label(places[1])))
        elif places:
            place = Listing("plain", words, len(words))
            yield Entry(name, Phrase("lesson_file.at", place=place, name=meaning), (meaning, place))
        else:
            yield Entry(name, meaning, None if id == "score" else (meaning, Phrase("lesson_file.whole")))


def names(source: Source) -> Iterator[Entry]:
    """Some may turn out to have no value."""
    own, metric, has_rates = source.worked(), source.metric, source.rates() is not None
    if own.is_score:
        yield from _scores("score", own, own.title)
    elif metric is RATES:
        yield Entry("score", plain_name(source.rate))
    for id in (*USUAL_RATES, *OUTCOMES, *OTHER_RATES) if has_rates else ():
        yield Entry(id, at_threshold(source, plain_name(id)))
    family = next((each for each in FAMILIES.values() if metric in each), FAMILIES["labels"])
    others = [each for each in family if each.is_score and each.is_common and each is not metric]
    for other in others[:_MOST_LISTED]:
        if not has_rates or other.name.removesuffix("_score") not in COUNTED:
            yield Entry(other.name, Phrase(f"{other.name}.title"))
    if source.has_threshold:
        yield Entry("threshold", Phrase("lesson_file.name.threshold"))
    yield Entry("samples", Phrase("lesson_file.name.samples"))
    for node in own.quantities:
        if node.symbol and (id := node.symbol.id) not in _UNLISTED and not (has_rates and id in COUNTED):
            meaning = meaning_of(node)
            yield from _scores(id, own, meaning) if node is own.score else _cells(id, node, meaning)


def described(found: Found, cell: Cell) -> tuple[object, list[object]]:
    """What any number is called, listed or not, and the places that it is taken for."""
    symbol, metric = cell.quantity.symbol, TABLE_PAGES.get(found.derivation.metric)
    name: object = meaning_of(cell.quantity)
    if found.position is not None:
        if part := _part_of_result(found.derivation, found.position):
            return part, []
        name = found.derivation.title
    elif symbol and symbol.id in COUNTED and symbol.id != "tpr":
        name = plain_name(symbol.id)
    if metric is None or metric.inputs.kind == "classes":
        name = at_threshold(found.source, name)
    return name, [place_of(axis, at) for axis, at in cell.at.items() if axis.size > 1]


def identity(name: str, found: Found | None) -> Hashable:
    """What two names of one number share, as `score` and `f1` do, with its value."""
    if found is None or found.cell is None or (symbol := found.cell.quantity.symbol) is None:
        return name
    if symbol.id == "rows":
        return "samples"
    if symbol.id == "cell_count" and (rates := found.source.rates()) and isinstance(rates.basis, Rates):
        sides = rates.basis.negative.text, rates.basis.positive.text
        cells = [f"cell_count[{true}][{predicted}]" for true, predicted in product(sides, sides)]
        return (dict(zip(cells, ("tn", "fp", "fn", "tp"), strict=True)).get(name, name),)
    places = [axis.name(at) for axis, at in found.cell.at.items() if axis.size > 1]
    return symbol.id, *places
