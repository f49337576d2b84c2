"""The reliability diagram, and how the samples are spread over its bins."""

from __future__ import annotations

from metrics_core.charts import handles
from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, short, thinned, traced
from metrics_core.charts.scene import Scene
from metrics_core.engine import Cell
from metrics_core.metrics.probabilities.calibration import Reliability

_MOST_BINS = 60


def _across(scene: Scene) -> str:
    return scene.say("top_confidence" if scene.basis(Reliability).forecasts.top_class else "bin_probability")


def _in_view(picture: Picture, bins: Reliability) -> list[int]:
    kept: list[int] = thinned(bins.axis.size, _MOST_BINS).tolist()
    if len(kept) < bins.axis.size:
        picture.notes.append(aggregated("points", shown=len(kept), count=bins.axis.size))
    return kept


def _samples(picture: Picture, scene: Scene) -> None:
    """Each sample at its probability, along the top if the event happened and along the bottom if not."""
    forecasts = scene.basis(Reliability).forecasts
    is_typed = forecasts.p is forecasts.data.scores
    pairs = zip(forecasts.p.values().tolist(), forecasts.happened.values().tolist(), strict=True)
    for row, (p, happened) in enumerate(pairs):
        if is_typed or scene.shows(forecasts.p, row):
            picture.dot(p, happened, "muted", 0.6 * scene.strength(row), "diamond", 70)
            drag = handles.prediction("x", row, 0, 1, within=(0, 1)) if is_typed else None
            picture.sample(p, float(happened), scene, row, drag=drag)
    picture.legend.append(("◆", "muted", scene.say("one_sample")))


def reliability(scene: Scene) -> Picture:
    bins = scene.basis(Reliability)
    id, up = (
        ("top_reliability", "bin_accuracy") if bins.forecasts.top_class else ("reliability", "bin_frequency")
    )
    picture = Picture(id, _across(scene), scene.say(up), is_tall=True, aspect=1.1)
    picture.extent((0, 1), (0, 1))
    for edge in bins.edges.values().tolist() if bins.n_bins <= MOST_MARKS else ():
        picture.rule((edge, edge), (0, 1), "muted", 0.2)
    picture.rule((0, 1), (0, 1), "muted", 0.6, dash=4)
    picture.legend += [("●", "accent", scene.say("one_bin")), ("╌", "muted", scene.say("calibrated"))]
    known = [
        b for b in _in_view(picture, bins) if scene.shows(bins.predicted, b) and scene.shows(bins.observed, b)
    ]
    xs, ys, sizes = bins.predicted.values(), bins.observed.values(), bins.size.values()
    picture.curve(xs[known], ys[known], "accent")
    for b in known:
        x, y = xs.item(b), ys.item(b)
        if scene.metric.is_score:
            picture.rule((x, x), (x, y), "error")
        picture.dot(x, y, "accent", size=60 + 240 * sizes.item(b) / int(sizes.max()))
        facts = (
            ("bin", bins.axis.name(b)),
            ("bin_size", short(sizes.item(b))),
            ("mean", short(x)),
            (up, short(y)),
        )
        picture.target(
            x, y, "\n".join(scene.line(*fact) for fact in facts), traced(Cell(bins.observed, {bins.axis: b}))
        )
    if scene.metric.is_score:
        picture.legend.append(("┃", "error", scene.say("bin_error")))
    if scene.derivation.rows.size <= MOST_MARKS:
        _samples(picture, scene)
    else:
        picture.notes.append(aggregated("binned", rows=scene.derivation.rows.size))
    return picture


def bin_sizes(scene: Scene) -> Picture:
    bins = scene.basis(Reliability)
    picture = Picture("bin_sizes", _across(scene), scene.say("bin_size"))
    edges, sizes = bins.edges.values().tolist(), bins.size.values().tolist()
    picture.extent((0, 1), (0, max(sizes) * 1.12))
    for b in _in_view(picture, bins):
        low, high = edges[bins.bins.occupied[b] : bins.bins.occupied[b] + 2]
        if not scene.shows(bins.size, b):
            picture.text((low + high) / 2, 0, "?", "muted", dy=-11)
            continue
        # Equal quantiles make a bin of no width, which still has to be seen.
        inset = min((high - low) * 0.03, (high - low - 0.006) / 2)
        picture.box((low + inset, high - inset), (0, sizes[b]), "accent", 0.6)
        if high - low > 0.022 * len(short(sizes[b])):
            picture.text((low + high) / 2, sizes[b], short(sizes[b]), dy=-11)
        tip = f"{scene.line('bin', bins.axis.name(b))}\n{scene.line('bin_size', short(sizes[b]))}"
        picture.target((low, high), (0, sizes[b]), tip, traced(Cell(bins.size, {bins.axis: b})))
    return picture
