"""What can be quoted of a table, with the numbers that teachers want most at the top."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from metrics_core.engine import Node
from metrics_core.engine.counts import table_of
from metrics_core.locales import Label, Listing, Phrase
from metrics_core.registry import FAMILIES
from metrics_core.render.steps import meaning_of
from metrics_ui.lessons.aliases import COUNTED, OTHER_RATES, OUTCOMES, USUAL_RATES
from metrics_ui.lessons.placeholders import written
from metrics_ui.lessons.source import Source
from metrics_ui.table.catalogue import RATES

_MOST_LISTED = 12
# The inputs, and numbers that are listed under another name.
_UNLISTED = ("true", "predicted", "score", "cut", "grand_total")

Named = Iterator[tuple[str, object]]


def plain_name(id: str) -> Phrase:
    """Of one of the four counts, or of a rate."""
    return Phrase(f"learn.choice.{id}" if id in OUTCOMES else f"rates.rate.{id}.title")


def at_threshold(source: Source, name: object) -> object:
    """The name of a number that depends on the threshold, if the table has one."""
    if not source.has_threshold or source.threshold is None:
        return name
    return Phrase("lesson_file.at_threshold", name=name, threshold=written(source.threshold).text)


def _cells(id: str, node: Node, meaning: object) -> Named:
    axes = [axis for axis in node.axes if axis.size > 1]
    for at in islice(product(*[range(axis.size) for axis in axes]), _MOST_LISTED):
        places = [axis.name(n) for axis, n in zip(axes, at, strict=True)]
        if len(axes) == 1 and table_of(axes[0]) and places[0].count(",") == 1:
            places = places[0].split(",")
        labels, name = list(map(Label, places)), id + "".join(f"[{place}]" for place in places)
        if id == "cell_count" and len(places) == 2:
            yield name, Phrase("lesson_file.cell", actual=labels[0], predicted=labels[1])
        elif [axis.kind for axis in axes] == ["row"]:
            yield name, Phrase("lesson_file.of_sample", number=places[0], name=meaning)
        elif places:
            yield name, Phrase("lesson_file.at", place=Listing("plain", labels, len(labels)), name=meaning)
        else:
            yield name, meaning


def names(source: Source) -> Named:
    """Each with its meaning. Some may turn out to have no value."""
    own, metric, has_rates = source.worked(), source.metric, source.rates() is not None
    if own.is_score:
        yield from _cells("score", own.score, own.title)
    elif metric is RATES:
        yield "score", plain_name(source.rate)
    for id in (*USUAL_RATES, *OUTCOMES, *OTHER_RATES) if has_rates else ():
        yield id, at_threshold(source, plain_name(id))
    family = next((each for each in FAMILIES.values() if metric in each), FAMILIES["labels"])
    others = [each for each in family if each.is_score and each.is_common and each is not metric]
    for other in others[:_MOST_LISTED]:
        if not has_rates or other.name.removesuffix("_score") not in COUNTED:
            yield other.name, Phrase(f"{other.name}.title")
    if source.has_threshold:
        yield "threshold", Phrase("lesson_file.name.threshold")
    yield "samples", Phrase("lesson_file.name.samples")
    for node in own.quantities:
        if node.symbol and (id := node.symbol.id) not in _UNLISTED and not (has_rates and id in COUNTED):
            yield from _cells(id, node, meaning_of(node))
