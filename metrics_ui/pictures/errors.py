"""Pictures of the errors of predicted numbers, and of any metric's terms row by row."""

from __future__ import annotations

import numpy as np

from metrics_core.engine import Array, Median, Node
from metrics_ui.pictures.marks import MOST_MARKS, Picture, Scene, aggregated

_TERMS = ("loss", "squared_error", "relative_error", "absolute_error")
_SUMMARIES = ("log_loss", "mse", "msle", "mape", "mae", "max_error", "median")
_DENSITY_BINS = 24
_QUANTILES = 100


def _offer_outputs(picture: Picture, scene: Scene) -> Picture:
    axes = scene.derivation.inputs[0].axes
    if axes[1:] and axes[1].kind == "output":
        picture.choice = axes[1], scene.position(axes[1])
    return picture


def _sides(scene: Scene) -> list[Array]:
    return [scene.column(side).astype(float, copy=False) for side in scene.derivation.inputs[:2]]


def _name(quantity: Node) -> str:
    return quantity.symbol.text if quantity.symbol else ""


def _residuals(scene: Scene, id: str) -> Picture:
    true, predicted = _sides(scene)
    if len(true) > MOST_MARKS:
        return _density(scene, true, predicted)
    picture = Picture(id, y_title=scene.say("value"))
    for row, (y, guess) in enumerate(zip(true.tolist(), predicted.tolist(), strict=True)):
        strength = scene.strength(row)
        if id == "squares":
            picture.add("square", row, y, "error", 0.25 * strength, y2=guess)
        picture.rule((row, row), (y, guess), "error", strength)
        picture.dot(row, y, "true", strength)
        picture.dot(row, guess, "predicted", strength, shape="diamond")
    low, high = min(true.min(), predicted.min()), max(true.max(), predicted.max())
    margin, side = (high - low) * 0.06 or 1, max(0.5, len(true) * (0.22 if id == "squares" else 0))
    picture.extent((-side, len(true) - 1 + side), (low - margin, high + margin))
    picture.ticks([str(row + 1) for row in range(len(true))], low - margin, scene.say("row"))
    return _offer_outputs(picture, scene)


def _density(scene: Scene, true: Array, predicted: Array) -> Picture:
    picture = Picture(
        "density", scene.say("true"), scene.say("predicted"), notes=[aggregated("cells", rows=len(true))]
    )
    low, high = float(min(true.min(), predicted.min())), float(max(true.max(), predicted.max()))
    size = (high - low) / _DENSITY_BINS or 1
    across, up = [
        np.minimum((side - low) / size, _DENSITY_BINS - 1).astype(int) for side in (true, predicted)
    ]
    counts = np.bincount(across * _DENSITY_BINS + up)
    for cell in np.flatnonzero(counts).tolist():
        x, y = [low + size * index for index in divmod(cell, _DENSITY_BINS)]
        picture.box((x, x + size), (y, y + size), "error", 0.15 + 0.8 * (counts[cell] / counts.max()) ** 0.5)
    picture.rule((low, high), (low, high), "muted", dash=4)
    return _offer_outputs(picture, scene)


def segments(scene: Scene) -> Picture:
    return _residuals(scene, "segments")


def squares(scene: Scene) -> Picture:
    return _residuals(scene, "squares")


def row_terms(scene: Scene) -> Picture:
    term, summary = scene.quantity(*_TERMS), scene.quantity(*_SUMMARIES)
    values, level = scene.column(term), float(scene.column(summary))
    is_drawn = scene.options.get("normalize", True)
    title = scene.say(term.symbol.id if term.symbol else "")
    if len(values) > MOST_MARKS:
        picture = Picture(
            "term_spread", title, scene.say("count"), notes=[aggregated("bins", count=len(values))]
        )
        top = picture.histogram(values, "error")
        if is_drawn:
            picture.upright(
                level, top * 1.15, _name(summary), align="left" if level < 0.6 * values.max() else "right"
            )
        return picture
    picture, rows = Picture("row_terms", facts={"term": title}, left_margin=12), range(len(values))
    picture.bars(
        values, [str(row + 1) for row in rows], "error", [*map(scene.strength, rows)], scene.say("row")
    )
    right = len(values) * 1.4 - 0.5
    picture.extent((-0.5, right), (0, float(values.max()) or 1))
    if is_drawn:
        picture.level((-0.5, right), level, _name(summary))
    return picture


def sorted_errors(scene: Scene) -> Picture:
    errors, median = scene.column(scene.quantity("absolute_error")), scene.quantity("median")
    assert isinstance(median, Median)
    at = {axis: scene.position(axis) for axis in median.axes}
    order, level = median.order(at), median.number(at)
    if len(errors) > MOST_MARKS:
        picture = Picture("quantiles", scene.say("percentile"), scene.say("absolute_error"))
        picture.notes.append(aggregated("quantiles", rows=len(errors)))
        shares = np.linspace(0, 1, _QUANTILES + 1)
        picture.curve(100 * shares, errors[order[(shares * (len(order) - 1)).round().astype(int)]], "error")
        picture.level((0, 100), level, _name(median))
        return picture
    picture, middle = Picture("sorted_errors", left_margin=12), median.selected(at)
    strengths = [(1 if row in middle else 0.4) * scene.strength(row) for row in order.tolist()]
    picture.bars(errors[order], [str(row + 1) for row in order], "error", strengths, scene.say("row"))
    right = len(errors) * 1.4 - 0.5
    picture.extent((-0.5, right), (0, float(errors.max()) or 1))
    picture.level((-0.5, right), level, _name(median))
    return picture


def penalty(scene: Scene) -> Picture:
    """What every possible prediction would cost in one row, by the metric itself."""
    truth, guess = [float(side[scene.row]) for side in _sides(scene)]
    term = scene.quantity(*_TERMS)
    id = term.symbol.id if term.symbol else ""
    reach = max(3 * abs(truth), 1.1 * abs(guess)) or 1
    low, high = min(0, guess, -reach if truth < 0 else 0), max(guess, reach if truth >= 0 else 0)
    if id != "relative_error":
        low, high = min(guess, 0 if truth > 0 else (truth - 1) / 2), max(high, 1 if truth <= 0 else 0)
    guesses = np.unique(np.append(low + (high - low) * np.linspace(0, 1, 60) ** 1.5, [truth, guess]))
    costs = scene.metric.function(np.full(len(guesses), truth), guesses).quantity(id)
    assert costs is not None
    facts: dict[str, object] = {"row": scene.row + 1}
    picture = Picture(f"penalty_{id}", scene.say("predicted"), scene.say(id), facts)
    picture.curve(guesses, costs.values(), "error")
    picture.upright(truth, float(costs.values().max()), scene.say("true"), "true")
    picture.dot(guess, float(scene.column(term)[scene.row]), "predicted", shape="diamond", size=130)
    return _offer_outputs(picture, scene)
