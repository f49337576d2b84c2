"""Pictures with a bar for each class."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, clipped, lying_bars, short, traced
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Axis, Cell, Labels, Measurements
from metrics_core.engine.node import graph
from metrics_core.locales import Phrase, Variable
from metrics_core.metrics.labels.averaging import Ratios
from metrics_core.metrics.labels.formulas import (
    F_BETA,
    LARGEST_BETA,
    Ratio,
    f_score,
    harmonic_mean,
    precision,
    recall,
)

_MOST_STACKS = 6
_MOST_RESCORED = 5_000
_OUTCOMES = (("tp", "TP", "hit"), ("fp", "FP", "predicted"), ("fn", "FN", "true"), ("tn", "TN", "muted"))
_NUMERATORS = {
    "specificity_score": "tn",
    "negative_predictive_value": "tn",
    "false_positive_rate": "fp",
    "false_negative_rate": "fn",
}


def _stacks(
    picture: Picture, scene: Scene, axis: Axis, parts: Sequence[tuple[str, str, str, Array]]
) -> Picture:
    """A horizontal bar for each of the largest classes, made of (name, tag, tone, amounts) parts."""
    totals = np.sum([np.abs(amounts) for *_, amounts in parts], axis=0)
    kept = scene.in_order(axis, sorted(np.argsort(-totals, kind="stable")[:_MOST_STACKS].tolist()))
    if len(kept) < axis.size:
        picture.notes.append(aggregated("largest", shown=len(kept), classes=axis.size))
    longest = float(totals.max()) or 1
    # The counts that the working names can be traced, and wait for their step on the projector.
    counts = [scene.find(name) if name in ("tp", "fp", "fn") else None for name, *_ in parts]
    for line, position in enumerate(kept):
        start, height = 0.0, (-line - 0.38, -line + 0.38)
        for (name, tag, tone, amounts), count in zip(parts, counts, strict=True):
            length = abs(float(amounts[position]))
            if length and (not count or scene.shows(count, position)):
                picture.box((start, start + length), height, tone, 0.4)
                picture.rule((start, start), height, tone)
                amount = short(amounts[position])
                if length > longest / 8:
                    picture.text(start + length / 2, -line, f"{tag} {amount}", size=16)
                tip = f"{clipped(axis.name(position), 60)}\n{scene.line(name, amount)}"
                picture.target(
                    (start, start + length),
                    height,
                    tip,
                    traced(Cell(count, {axis: position})) if count else None,
                )
            start += length
    picture.left_margin = 12
    picture.side_names([(-line, axis.name(position)) for line, position in enumerate(kept)], 0)
    picture.legend = [("■", tone, scene.say(name)) for name, _, tone, _ in parts]
    spare = max(0, 3 - len(kept)) / 2
    picture.extent((0, longest), (0.5 - len(kept) - spare, 0.5 + spare))
    return picture


def class_sizes(scene: Scene) -> Picture | None:
    true, predicted, *weights = scene.derivation.inputs
    if not isinstance(true, Labels):
        return None
    is_right, weight = true.array == predicted.array, weights[0].values() if weights else 1
    right, wrong = [
        np.bincount(true.array, kept * weight, true.classes.size) for kept in (is_right, ~is_right)
    ]
    parts = [("correct", "✓", "hit", right), ("wrong", "✗", "error", wrong)]
    if not scene.shows_result:
        parts = [("count", "", "muted", right + wrong)]
    return _stacks(Picture("class_sizes"), scene, true.classes, parts)


def ratios(scene: Scene) -> Picture:
    """The classes' scores beside their average; where nothing is averaged, the counts in the fraction."""
    score = scene.derivation.score
    if scene.options.get("average") == "macro_pr":
        return three_ratios(scene)
    if scene.options.get("average") in ("binary", "micro"):
        used = {node.symbol.id for node in graph(score) if node.symbol}
        parts = [(id, tag, tone, scene.quantity(id).values()) for id, tag, tone in _OUTCOMES if id in used]
        # The bar starts with the count that is in the numerator.
        top = _NUMERATORS.get(scene.metric.name, "tp")
        parts.sort(key=lambda part: part[0] != top)
        picture = Picture("fraction", facts={"top": Variable(top.upper())})
        return _stacks(picture, scene, scene.quantity(top).axes[0], parts)
    candidates = [n for n in graph(score) if n.symbol and n.symbol.is_ratio and n.axes]
    # F1 is made of precision and recall, so the ratio nearest the score is the one that is averaged.
    each = candidates[-1]
    axis, values = each.axes[0], each.values()
    average = None if score.axes else scene.derivation.quantity("balanced_accuracy") or score
    name = average.symbol.suffix or average.symbol.text if average and average.symbol else ""
    name = scene.say(name) if name in ("macro", "weighted", "samples") else name
    facts: dict[str, object] = {
        "kind": Phrase(f"pictures.each.{axis.kind}"),
        "average": scene.say("averaged" if average else "unaveraged"),
    }
    defined = values[np.isfinite(values)]
    level = average.number({}) if average and scene.shows(average) else np.nan
    if axis.size > MOST_MARKS and len(defined):
        picture = Picture(
            "ratio_spread",
            scene.say("score"),
            scene.say("count"),
            facts,
            notes=[aggregated("bins", count=axis.size)],
        )
        tallest = picture.histogram(defined, "accent")
        picture.extent((0, 1), (0, tallest * 1.15))
        picture.upright(level, tallest * 1.15, name, align="left" if level < 0.6 else "right")
        return picture
    picture = Picture("ratios", facts=facts, left_margin=12)
    shown = scene.in_order(axis, range(min(axis.size, MOST_MARKS)))
    strengths = [(scene.strength(p) if axis.kind == "row" else 1) * scene.shows(each, p) for p in shown]
    names = [axis.name(p) for p in shown]
    picture.bars(values[shown], names, "accent", strengths, scene.say(axis.kind), level, reach=1)
    for x, position in enumerate(shown):
        if strengths[x] and each.symbol:
            name_line = scene.line(axis.kind, axis.name(position))
            tip = f"{name_line}\n{each.symbol.text} = {short(values[position])}"
            picture.target((x - 0.42, x + 0.42), (0, 1), tip, traced(Cell(each, {axis: position})))
    right = len(shown) * (1.45 if average else 1) - 0.5
    picture.extent((-0.5, right), (0, 1))
    picture.level((-0.5, right), level, name)
    return picture


def three_ratios(scene: Scene) -> Picture:
    """Precision, recall and F side by side, for the first few classes or samples."""
    each = scene.basis(Ratios).each
    axis = each[0].axes[0] if each[0].axes else None
    count = min(axis.size, _MOST_STACKS) if axis else 1
    picture = Picture("three_ratios" if len(each) == 3 else "two_ratios", y_title=scene.say("score"))
    if axis and count < axis.size:
        picture.notes.append(aggregated("first", shown=count, count=axis.size))
    kinds = ("precision", "predicted"), ("recall", "true"), ("f_score", "accent")
    for place, (ratio, (name, tone)) in enumerate(zip(each, kinds, strict=False)):
        picture.legend.append(("■", tone, scene.say(name)))
        shift = 0.27 * (place - (len(each) - 1) / 2)
        for x, value in enumerate(np.ravel(ratio.values())[:count].tolist()):
            span = x + shift - 0.12, x + shift + 0.12
            if scene.shows(ratio, x):
                picture.box(span, (0, value), tone, 0.75)
                picture.tag(sum(span) / 2, value, "PRF"[place], tone, dy=-11)
                click = traced(Cell(ratio, {axis: x} if axis else {}))
                picture.target(span, (0, 1), scene.line(name, short(value)), click)
    picture.ticks(
        [axis.name(p) for p in range(count)] if axis else ["micro"], 0, scene.say(axis.kind) if axis else ""
    )
    picture.extent((-0.5, count - 0.5), (0, 1))
    return picture


def _f_scores(found: Ratios, average: str | None, betas: Array) -> Array:
    """The score of the same counts at each beta."""
    counts, on_zero = found.outcomes, found.on_zero
    p, r = precision(counts, on_zero), recall(counts, on_zero)
    every_beta = Measurements(betas, (Axis("beta", "", len(betas)),))

    def averaged(ratio: Ratio) -> Array:
        return np.ravel(
            Ratios([ratio], counts, found.weights, found.zero_division).averaged(average)[0].values()
        )

    if average == "macro_pr":
        means = found.averaged("macro")
        return harmonic_mean(means[0], means[1], every_beta).values()
    # One graph serves every beta, unless a 0/0 has a value of its own or weights are negative.
    is_plain = (counts.tp.values() > 0).all() or (on_zero == 0 and (counts.tp.values() >= 0).all())
    if is_plain and not p.is_recipe:
        return averaged(harmonic_mean(p, r, every_beta).named(F_BETA))[: len(betas)]
    return np.array([averaged(f_score(counts, p, r, on_zero, beta))[0] for beta in betas.tolist()])


def beta_curve(scene: Scene) -> Picture:
    """The F-beta score of the same counts, as beta varies."""
    found, beta = scene.basis(Ratios), min(float(scene.options["beta"]), 1e3)
    if found.outcomes.tp.values().size > _MOST_RESCORED:
        return ratios(scene)
    betas = np.unique([*np.linspace(0, 1, 9), *np.geomspace(1, max(4, 1.2 * beta), 14), beta])
    with np.errstate(all="ignore"):
        # At the largest beta, the score is the recall.
        *finite, limit = _f_scores(found, scene.options.get("average"), np.append(betas, LARGEST_BETA))
    scores = np.array(finite)
    picture = Picture("beta_curve", "β", scene.say("score"))
    picture.extent((0, float(betas[-1])), (0, 1))
    if not scene.shows_result:
        return picture
    picture.curve(betas, scores, "accent")
    for value, name, tone, side in (
        (scores[0], "precision", "predicted", 0),
        (limit, "recall", "true", -1),
    ):
        if np.isfinite(value):
            picture.rule((0, betas[-1]), (value, value), tone, 0.6, dash=4)
            picture.tag(
                betas[side],
                value,
                scene.say(name),
                tone,
                align="right" if side else "left",
                dx=0 if side else 4,
                dy=-12 if value >= np.nanmean(scores) else 13,
            )
    if np.isfinite(own := scores[betas.searchsorted(beta)]):
        picture.dot(beta, own, "accent", size=260)
        picture.target(beta, own, f"β = {short(beta)}\n{scene.line('score', short(own))}")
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
    return lying_bars(Picture(id), drawn, [*[scene.shows(scene.quantity(name)) for name, _ in bars], True])


def odds(scene: Scene) -> Picture:
    picture, before = Picture("odds", scene.say("before"), scene.say("after")), np.linspace(0, 1, 41)
    picture.rule((0, 1), (0, 1), "muted", dash=4)
    for result, name, tone in zip(
        scene.derivation.results, ("LR+", "LR−"), ("predicted", "true"), strict=True
    ):
        ratio = result.values().item()
        if 0 <= ratio < np.inf and scene.shows(result):
            after = ratio * before[:-1] / (ratio * before[:-1] + 1 - before[:-1])
            picture.curve(before, np.append(after, ratio > 0), tone)
            picture.tag(
                0.5,
                after[20],
                f"{name} {short(ratio)}",
                tone,
                dx=-34 if name == "LR+" else 34,
                dy=-10 if name == "LR+" else 10,
            )
    return picture
