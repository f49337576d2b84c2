"""Pictures of the errors of predicted numbers, and of any metric's terms sample by sample."""

from __future__ import annotations

from math import nan

import numpy as np

from metrics_core.charts import handles
from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, lying_bars, short
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Labels, Node, Quantile, Skill, Sum
from metrics_core.inputs.errors import InputError

# What each sample costs. A metric has one of these, or several of which the first is nearest its score.
ROW_TERMS = (
    "loss",
    "squared_gap",
    "shortfall",
    "pinball_term",
    "huber_term",
    "symmetric_error",
    "deviance",
    "squared_error",
    "relative_error",
    "absolute_error",
    "residual",
)
_RANKING_TERMS = ("dcg", "depth", "row_precision", "disorder")
_SUMMARIES = ("log_loss", "unscaled_brier", "pinball", "mse", "msle", "mape", "mae", "max_error", "median")
_DENSITY_BINS = 24
_QUANTILES = 100
# Closer together at the low end, where a penalty curves most.
_PENALTY_STEPS = np.linspace(0, 1, 60) ** 1.5


def _offer_outputs(picture: Picture, scene: Scene) -> Picture:
    axes = scene.derivation.inputs[0].axes
    if axes[1:] and axes[1].kind == "output":
        picture.choice = axes[1], scene.position(axes[1])
    return picture


def _sides(scene: Scene) -> list[Array]:
    true, predicted = scene.derivation.inputs[:2]
    sides = scene.quantity("outcome") if isinstance(true, Labels) else true, predicted
    return [scene.column(side).astype(float, copy=False) for side in sides]


def _name(quantity: Node) -> str:
    return quantity.symbol.text if quantity.symbol else ""


def _residuals(scene: Scene, id: str, centre: Node | None = None) -> Picture:
    """Each sample's error. With a `centre`, the errors of predicting that instead, on the same scale."""
    true, predicted = _sides(scene)
    if len(true) > MOST_MARKS:
        return _density(scene, true, predicted)
    values = true.tolist() + predicted.tolist()
    low, high = min(values), max(values)
    margin = (high - low) * 0.12 or abs(high) / 2 or 1
    tone, has_squares = "error" if centre is None else "true", id.endswith("squares")
    picture = _offer_outputs(Picture(id, y_title=scene.say("value")), scene)
    picture.legend = [("●", "true", scene.say("true_value"))]
    if centre is None:
        picture.legend.append(("◆", "predicted", scene.say("predicted_value")))
    else:
        predicted = np.full(len(true), float(scene.column(centre)))
    # Only the projector needs to know when each error is worked out.
    term = scene.is_revealed and scene.find(*(("squared_deviation",) if centre else ROW_TERMS))
    output, size = picture.choice[1] if picture.choice else 0, 1 if len(true) <= 12 else 0.5
    limits = {"within": handles.OPEN_UNIT} if scene.metric.inputs.kind == "scores" else {}
    for row, (y, guess) in enumerate(zip(true.tolist(), predicted.tolist(), strict=True)):
        strength = scene.strength(row)
        if scene.shows(term, row) if term else not centre or scene.shows(centre):
            if has_squares:
                picture.square(row, (y, guess), tone, 0.25 * strength)
            picture.rule((row, row), (y, guess), tone, strength)
        picture.dot(row, y, "true", strength, size=170 * size)
        picture.sample(row, y, scene, row)
        if centre is None:
            picture.dot(row, guess, "predicted", strength, "diamond", 300 * size)
            drag = handles.prediction("y", row, output, high - low + 2 * margin, **limits)
            picture.sample(row, guess, scene, row, drag=drag)
    side = max(0.5, len(true) * (0.24 if has_squares else 0))
    picture.extent((-side, len(true) - 1 + side), (low - margin, high + margin))
    if centre and scene.shows(centre):
        picture.level((-side, len(true) - 1 + side), predicted[0], scene.say("mean"))
    picture.ticks([str(row + 1) for row in range(len(true))], low - margin, scene.say("row"))
    return picture


def _density(scene: Scene, true: Array, predicted: Array) -> Picture:
    picture = Picture(
        "density",
        scene.say("true_value"),
        scene.say("predicted_value"),
        notes=[aggregated("cells", rows=len(true))],
    )
    low, high = float(min(true.min(), predicted.min())), float(max(true.max(), predicted.max()))
    size = (high - low) / _DENSITY_BINS or 1
    across, up = [
        np.minimum((side - low) / size, _DENSITY_BINS - 1).astype(int) for side in (true, predicted)
    ]
    counts = np.bincount(across * _DENSITY_BINS + up)
    cells = np.flatnonzero(counts)
    xs, ys = [(low + size * index).tolist() for index in np.divmod(cells, _DENSITY_BINS)]
    fills = (0.15 + 0.8 * np.sqrt(counts[cells] / counts.max())).round(3).tolist()
    for x, y, fill in zip(xs, ys, fills, strict=True):
        picture.box((x, x + size), (y, y + size), "error", fill)
    picture.rule((low, high), (low, high), "muted", dash=4)
    return _offer_outputs(picture, scene)


def segments(scene: Scene) -> Picture:
    return _residuals(scene, "segments")


def outcome_errors(scene: Scene) -> Picture | None:
    """For a formula of probabilities, if it reads both the outcomes and their probabilities."""
    return _residuals(scene, "outcome_errors") if len(scene.derivation.inputs) == 2 else None


def squares(scene: Scene) -> Picture:
    return _residuals(scene, "squares")


def _with_total(picture: Picture, scene: Scene, id: str) -> Picture:
    total = scene.quantity(id)
    picture.facts["total"] = short(float(scene.column(total))) if scene.shows(total) else "?"
    return picture


def model_squares(scene: Scene) -> Picture:
    if scene.derivation.rows.size < 2:
        return squares(scene)
    return _with_total(_residuals(scene, "model_squares"), scene, "residual_sum")


def mean_squares(scene: Scene) -> Picture | None:
    if not 2 <= scene.derivation.rows.size <= MOST_MARKS:
        return against_baseline(scene)
    centre = scene.quantity("true_mean")
    picture = _with_total(_residuals(scene, "mean_squares", centre), scene, "total_sum")
    picture.choice = None
    return picture


def against_baseline(scene: Scene) -> Picture | None:
    skill = scene.quantity("r2", "explained_variance", "d2")
    if not isinstance(skill, Skill):
        return None
    loss, baseline = [float(scene.column(operand)) for operand in skill.operands]
    bars = [(scene.say("baseline"), baseline, "true"), (scene.say("model"), loss, "error")]
    return lying_bars(Picture("against_baseline"), bars, [*map(scene.shows, skill.operands[::-1])])


def sample_bars(
    picture: Picture,
    scene: Scene,
    term: Node,
    rows: list[int],
    tone: str,
    summary: Node | None,
    strengths: list[float] | None = None,
) -> Picture:
    """A bar for the term of each of `rows`, and a dashed line for their `summary`."""
    values = scene.column(term)[rows]
    # The summary's label has room of its own, right of the bars.
    right = len(rows) * (1.25 + 0.035 * min(len(_name(summary)) if summary else 0, 10)) - 0.5
    level = float(scene.column(summary)) if summary and scene.shows(summary) else nan
    strengths = [
        strength * scene.strength(row) * scene.shows(term, row)
        for row, strength in zip(rows, strengths or [1] * len(rows), strict=True)
    ]
    picture.bars(values, [str(row + 1) for row in rows], tone, strengths, scene.say("row"), level)
    top = float(values.max()) or 1
    picture.extent((-0.5, right if summary else 0), (0, top))
    for x, (row, value) in enumerate(zip(rows, values.tolist(), strict=True)):
        more = f"{_name(term)} = {short(value)}" if strengths[x] else ""
        picture.sample((x - 0.42, x + 0.42), (min(value, 0), top), scene, row, more)
    if summary:
        picture.level((-0.5, right), level, _name(summary))
    picture.left_margin = 12
    return picture


def row_terms(scene: Scene) -> Picture:
    term = scene.quantity(*ROW_TERMS, *_RANKING_TERMS)
    summary = scene.find(*_SUMMARIES) or scene.derivation.score
    tone = "accent" if scene.metric.higher_is_better else "error"
    # A sum would lie far above its terms.
    is_drawn = not isinstance(summary, Sum)
    title, count = scene.say(term.symbol.id if term.symbol else ""), scene.derivation.rows.size
    if count <= MOST_MARKS:
        picture = Picture("row_terms", facts={"term": title})
        return sample_bars(picture, scene, term, list(range(count)), tone, summary if is_drawn else None)
    picture = Picture("term_spread", title, scene.say("count"), notes=[aggregated("bins", count=count)])
    values, level = scene.column(term), float(scene.column(summary))
    top = picture.histogram(values, tone)
    if is_drawn and scene.shows(summary):
        picture.upright(
            level, top * 1.15, _name(summary), align="left" if level < 0.6 * values.max() else "right"
        )
    return picture


def sorted_errors(scene: Scene) -> Picture:
    errors, median = scene.column(scene.quantity("absolute_error")), scene.quantity("median")
    assert isinstance(median, Quantile)
    at = {axis: scene.position(axis) for axis in median.axes}
    order, level = median.order(at), median.number(at)
    if len(errors) > MOST_MARKS:
        picture = Picture("quantiles", scene.say("percentile"), scene.say("absolute_error"))
        picture.notes.append(aggregated("quantiles", rows=len(errors)))
        shares = np.linspace(0, 1, _QUANTILES + 1)
        picture.curve(100 * shares, errors[order[(shares * (len(order) - 1)).round().astype(int)]], "error")
        picture.level((0, 100), level if scene.shows(median) else nan, _name(median))
        return picture
    term, middle = scene.quantity("absolute_error"), median.selected(at)
    # Their order would tell of the errors that are still hidden.
    rows = order.tolist() if scene.shows(term) else list(range(len(errors)))
    strengths = [1 if row in middle or not scene.shows(median) else 0.4 for row in rows]
    return sample_bars(Picture("sorted_errors"), scene, term, rows, "error", median, strengths)


def penalty(scene: Scene) -> Picture:
    """One sample's loss as a function of its prediction, computed by the metric itself."""
    truth, guess = [float(side[scene.row]) for side in _sides(scene)]
    term = scene.quantity(*ROW_TERMS)
    id = term.symbol.id if term.symbol else ""
    reach = max(3 * abs(truth), 1.1 * abs(guess)) or 1
    low, high = min(0, guess, -reach if truth < 0 else 0), max(guess, reach if truth >= 0 else 0)
    if id == "squared_error":
        low, high = min(guess, 0 if truth > 0 else (truth - 1) / 2), max(high, 1 if truth <= 0 else 0)
    elif id == "pinball_term" or scene.options.get("power") == 0:
        spread = 2 * abs(truth - guess) or abs(truth) / 2 or 1
        low, high = truth - spread, truth + spread
    elif id == "huber_term":
        spread = max(1.3 * abs(truth - guess), 2.5 * scene.quantity("huber_delta").number({}))
        low, high = truth - spread, truth + spread
    elif id == "deviance":
        low, high = 0.8 * min(guess, truth / 3 if truth > 0 else guess / 4), max(high, 2 * guess)
    guesses = np.append(low + (high - low) * _PENALTY_STEPS, [guess, max(truth, low)])
    guesses = np.unique(guesses)
    shaping = {name: value for name, value in scene.options.items() if name in ("alpha", "power")}
    if id == "huber_term":
        shaping["delta"] = scene.quantity("huber_delta").number({})
    try:
        costs = scene.metric.call(np.full(len(guesses), truth), guesses, **shaping).quantity(id)
    except InputError:
        return _residuals(scene, "segments")
    assert costs is not None
    facts: dict[str, object] = {"row": scene.row + 1}
    picture = Picture(f"penalty_{id}", scene.say("predicted_value"), scene.say(id), facts)
    picture.curve(guesses, costs.values(), "error")
    picture.upright(truth, float(costs.values().max()), scene.say("true"), "true")
    picture = _offer_outputs(picture, scene)
    cost = float(scene.column(term)[scene.row]) if scene.shows(term, scene.row) else 0
    picture.dot(guess, cost, "predicted", shape="diamond", size=340)
    drag = handles.prediction("x", scene.row, picture.choice[1] if picture.choice else 0, high - low)
    picture.sample(guess, cost, scene, scene.row, drag=drag)
    picture.legend = [("◆", "predicted", scene.say("predicted_value"))]
    return picture
