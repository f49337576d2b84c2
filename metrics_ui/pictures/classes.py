"""Pictures with a bar for each class."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metrics_core.engine import Array, Axis, Labels
from metrics_core.engine.node import graph
from metrics_ui.pictures.marks import MOST_MARKS, Picture, Scene, aggregated, clipped, short

_MOST_STACKS = 6
_OUTCOMES = (("tp", "TP", "hit"), ("fp", "FP", "predicted"), ("fn", "FN", "true"))


def _stacks(picture: Picture, axis: Axis, parts: Sequence[tuple[str, str, Array]]) -> Picture:
    """A lying bar for each of the largest classes, made of (tag, tone, amounts) parts."""
    totals = np.sum([np.abs(amounts) for _, _, amounts in parts], axis=0)
    kept = np.sort(np.argsort(-totals, kind="stable")[:_MOST_STACKS]).tolist()
    if len(kept) < axis.size:
        picture.notes.append(aggregated("largest", shown=len(kept), classes=axis.size))
    longest = float(totals.max()) or 1
    for line, position in enumerate(kept):
        start = 0.0
        for tag, tone, amounts in parts:
            if length := abs(float(amounts[position])):
                picture.box((start, start + length), (-line - 0.38, -line + 0.38), tone, 0.4)
                picture.rule((start, start), (-line - 0.38, -line + 0.38), tone)
                if length > longest / 11:
                    picture.text(start + length / 2, -line, f"{tag} {short(amounts[position])}")
            start += length
        picture.text(0, -line, clipped(axis.name(position), 8), "muted", align="right", dx=-6)
    spare = max(0, 3 - len(kept)) / 2
    picture.extent((0, longest), (0.5 - len(kept) - spare, 0.5 + spare))
    picture.left_margin = 64
    return picture


def class_sizes(scene: Scene) -> Picture | None:
    true, predicted, *weights = scene.derivation.inputs
    if not isinstance(true, Labels):
        return None
    is_right, weight = true.array == predicted.array, weights[0].values() if weights else 1
    right, wrong = [
        np.bincount(true.array, kept * weight, true.classes.size) for kept in (is_right, ~is_right)
    ]
    return _stacks(Picture("class_sizes"), true.classes, [("✓", "hit", right), ("✗", "error", wrong)])


def ratios(scene: Scene) -> Picture:
    """The classes' scores beside their average; where nothing is averaged, the counts in the fraction."""
    score = scene.derivation.score
    if scene.options.get("average") in ("binary", "micro"):
        used = {node.symbol.id for node in graph(score) if node.symbol}
        parts = [(tag, tone, scene.quantity(id).values()) for id, tag, tone in _OUTCOMES if id in used]
        return _stacks(Picture("fraction"), scene.quantity("tp").axes[0], parts)
    each = next(n for n in graph(score) if n.symbol and n.symbol.is_ratio and n.axes)
    axis, values = each.axes[0], each.values()
    average = None if score.axes else scene.derivation.quantity("balanced_accuracy") or score
    name = average.symbol.suffix or average.symbol.text if average and average.symbol else ""
    facts: dict[str, object] = {
        "kind": scene.say(axis.kind),
        "average": scene.say("averaged" if average else "unaveraged"),
    }
    defined = values[np.isfinite(values)]
    if axis.size > MOST_MARKS and len(defined):
        picture = Picture(
            "ratio_spread",
            scene.say("score"),
            scene.say("count"),
            facts,
            notes=[aggregated("bins", count=axis.size)],
        )
        top = picture.histogram(defined, "accent")
        picture.extent((0, 1), (0, top * 1.15))
        if average:
            picture.upright(
                average.number({}), top * 1.15, name, align="left" if average.number({}) < 0.6 else "right"
            )
        return picture
    picture, shown = Picture("ratios", facts=facts, left_margin=12), range(min(axis.size, MOST_MARKS))
    strengths = [scene.strength(p) if axis.kind == "row" else 1 for p in shown]
    picture.bars(
        values[:MOST_MARKS], [axis.name(p) for p in shown], "accent", strengths, scene.say(axis.kind)
    )
    right = len(shown) * 1.4 - 0.5
    picture.extent((-0.5, right), (0, 1))
    if average:
        picture.level((-0.5, right), average.number({}), name)
    return picture
