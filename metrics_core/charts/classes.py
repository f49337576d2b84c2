"""Pictures with a bar for each class."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metrics_core.charts.marks import MOST_MARKS, Picture, Scene, aggregated, clipped, lying_bars, short
from metrics_core.engine import Array, Axis, Labels
from metrics_core.engine.node import graph
from metrics_core.metrics.labels.averaging import Ratios
from metrics_core.metrics.labels.ratios import f_beta

_MOST_STACKS = 6
_MOST_RESCORED = 5_000
_OUTCOMES = (("tp", "TP", "hit"), ("fp", "FP", "predicted"), ("fn", "FN", "true"))


def _stacks(picture: Picture, scene: Scene, axis: Axis, parts: Sequence[tuple[str, str, Array]]) -> Picture:
    """A horizontal bar for each of the largest classes, made of (tag, tone, amounts) parts."""
    totals = np.sum([np.abs(amounts) for _, _, amounts in parts], axis=0)
    kept = scene.in_order(axis, sorted(np.argsort(-totals, kind="stable")[:_MOST_STACKS].tolist()))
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
    return _stacks(Picture("class_sizes"), scene, true.classes, [("✓", "hit", right), ("✗", "error", wrong)])


def ratios(scene: Scene) -> Picture:
    """The classes' scores beside their average; where nothing is averaged, the counts in the fraction."""
    score = scene.derivation.score
    if scene.options.get("average") in ("binary", "micro"):
        used = {node.symbol.id for node in graph(score) if node.symbol}
        parts = [(tag, tone, scene.quantity(id).values()) for id, tag, tone in _OUTCOMES if id in used]
        return _stacks(Picture("fraction"), scene, scene.quantity("tp").axes[0], parts)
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


def three_ratios(scene: Scene) -> Picture:
    """Precision, recall and F side by side, for the first few classes or rows."""
    each = scene.basis(Ratios).each
    axis = each[0].axes[0] if each[0].axes else None
    count = min(axis.size, _MOST_STACKS) if axis else 1
    picture = Picture("three_ratios", y_title=scene.say("score"))
    if axis and count < axis.size:
        picture.notes.append(aggregated("first", shown=count, count=axis.size))
    for place, (ratio, tone) in enumerate(zip(each, ("predicted", "true", "accent"), strict=True)):
        for x, value in enumerate(np.nan_to_num(np.ravel(ratio.values())[:count]).tolist()):
            middle = x + 0.27 * (place - 1)
            picture.box((middle - 0.12, middle + 0.12), (0, value), tone, 0.75)
            picture.text(middle, value, "PRF"[place], tone, dy=-8)
    picture.ticks(
        [axis.name(p) for p in range(count)] if axis else ["micro"], 0, scene.say(axis.kind) if axis else ""
    )
    picture.extent((-0.5, count - 0.5), (0, 1))
    return picture


def beta_curve(scene: Scene) -> Picture:
    """The F-beta score of the same counts, as beta varies."""
    found, beta = scene.basis(Ratios), min(float(scene.options["beta"]), 1e3)
    betas = np.unique([*np.linspace(0, 1, 9), *np.geomspace(1, max(4, 1.2 * beta), 14), beta])

    def score(beta: float) -> float:
        ratio = f_beta(found.outcomes, beta, found.on_zero)
        again = Ratios([ratio], found.outcomes, found.weights, found.zero_division)
        with np.errstate(all="ignore"):
            return float(np.ravel(again.averaged(scene.options.get("average"))[0].values())[0])

    if found.outcomes.tp.values().size > _MOST_RESCORED:
        return ratios(scene)
    scores = np.array([score(b) for b in betas.tolist()])
    picture = Picture("beta_curve", "β", scene.say("score"))
    picture.curve(betas, scores, "accent")
    picture.extent((0, float(betas[-1])), (0, 1))
    for value, name, tone, side in (
        (scores[0], "precision", "predicted", 0),
        (score(np.inf), "recall", "true", -1),
    ):
        if np.isfinite(value):
            picture.rule((0, betas[-1]), (value, value), tone, 0.6, dash=4)
            picture.text(
                betas[side],
                value,
                scene.say(name),
                tone,
                align="right" if side else "left",
                dx=0 if side else 4,
                dy=-8 if value >= np.nanmean(scores) else 10,
            )
    if np.isfinite(own := score(beta)):
        picture.dot(beta, own, "accent", size=130)
    return picture


def beyond_chance(scene: Scene) -> Picture | None:
    if scene.find("expected_agreement"):
        id, bars = "beyond_chance", [("expected_agreement", "muted"), ("observed_agreement", "hit")]
    elif scene.find("expected_cost"):
        id, bars = "cost_of_chance", [("expected_cost", "muted"), ("observed_cost", "error")]
    else:
        return None
    drawn = [(scene.say(name), float(scene.quantity(name).values().sum()), tone) for name, tone in bars]
    if id == "beyond_chance":
        drawn.append((scene.say("perfect"), 1, "accent"))
    return lying_bars(Picture(id), drawn)


def odds(scene: Scene) -> Picture:
    picture, before = Picture("odds", scene.say("before"), scene.say("after")), np.linspace(0, 1, 41)
    picture.rule((0, 1), (0, 1), "muted", dash=4)
    for ratio, name, tone in zip(
        scene.derivation.numbers, ("LR+", "LR−"), ("predicted", "true"), strict=True
    ):
        if 0 <= ratio < np.inf:
            after = ratio * before[:-1] / (ratio * before[:-1] + 1 - before[:-1])
            picture.curve(before, np.append(after, ratio > 0), tone)
            picture.text(
                0.5,
                after[20],
                f"{name} {short(ratio)}",
                tone,
                dx=-26 if name == "LR+" else 26,
                dy=-10 if name == "LR+" else 10,
            )
    return picture
