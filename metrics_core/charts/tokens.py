"""Pictures of entities along their sentences, of each token's loss, and of the draws behind pass@k."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np

from metrics_core.charts.marks import MOST_MARKS, Picture, aggregated, short, thinned, traced
from metrics_core.charts.scene import Scene
from metrics_core.engine import Labels
from metrics_core.locales import Phrase
from metrics_core.metrics.text.entities import Scores, words_of
from metrics_core.metrics.text.pass_at_k import pass_at_k

_MOST_SENTENCES, _MOST_TOKENS = 2, 16
_TONES = {"tp": "hit", "fp": "predicted", "fn": "true"}
_MOST_DRAWS, _MOST_DOTS = 36, 10
_MOST_CURVE_POINTS, _MOST_CURVE_PROBLEMS = 12, 20_000


def entities(scene: Scene) -> Picture:
    scores = scene.basis(Scores)
    matching, data = scores.matching, scores.matching.data
    start = max(0, min(scene.row, data.rows.size - _MOST_SENTENCES))
    rows = range(start, min(start + _MOST_SENTENCES, data.rows.size))
    picture, names, widest = Picture("entities", left_margin=16, is_tall=len(rows) > 1), [], 1
    sides = (
        ("true", 1, matching.true, matching.is_found, scores.fn, "fn"),
        ("predicted", -1, matching.predicted, matching.is_correct, scores.fp, "fp"),
    )
    for line, row in enumerate(rows):
        words, middle, offset = words_of(data, row)[:_MOST_TOKENS], -3.6 * line, data.true.starts.item(row)
        widest = max(widest, len(words))
        for x, word in enumerate(words):
            picture.text(x, middle, word, opacity=scene.strength(row), size=13, room=1)
        for side, above, found, is_matched, unmatched, miss in sides:
            y = middle + above
            names.append((y, scene.say(side)))
            for n in found.in_row(row):
                first, stop = found.first.item(n) - offset, min(found.stop.item(n) - offset, _MOST_TOKENS)
                if first >= stop:
                    break
                count, tone = (scores.tp, "tp") if is_matched.item(n) else (unmatched, miss)
                cell, name = scores.cell(count, found.types.item(n)), data.types[found.types.item(n)]
                is_shown = scene.shows(count, *cell.at.values())
                box = (first - 0.45, stop - 0.55), (y - 0.42, y + 0.42)
                picture.box(*box, _TONES[tone] if is_shown else "muted", 0.35 * scene.strength(row))
                picture.text((first + stop - 1) / 2, y, name, size=13, room=stop - first)
                if is_shown:
                    picture.target(*box, f"{name}\n{scene.say(f'entity_{tone}')}", traced(cell))
    if len(rows) < data.rows.size:
        picture.notes.append(
            Phrase("pictures.entities.some", first=start + 1, last=rows.stop, count=data.rows.size)
        )
    if any(len(data.true.sentences[row]) > _MOST_TOKENS for row in rows):
        picture.notes.append(Phrase("pictures.entities.cut", shown=_MOST_TOKENS))
    picture.side_names(names)
    picture.extent((-0.5, widest - 0.5), (-3.6 * (len(rows) - 1) - 1.5, 1.5))
    picture.legend += [("■", tone, scene.say(f"entity_{outcome}")) for outcome, tone in _TONES.items()]
    return picture


def _token_bars(scene: Scene, picture: Picture, id: str, tone: str, level: float, name: str) -> Picture:
    """A bar for each token, with a dashed line at `level`."""
    quantity, tokens = scene.quantity(id), scene.derivation.inputs[0]
    assert isinstance(tokens, Labels)
    values, given = quantity.values(), scene.derivation.inputs[1].array
    if len(values) > MOST_MARKS:
        picture.x_title, picture.y_title = picture.y_title, scene.say("count")
        picture.notes.append(aggregated("bins", count=f"{len(values):,}"))
        if len(finite := values[np.isfinite(values)]):
            picture.upright(level, picture.histogram(finite, tone), name)
        return picture
    rows = range(len(values))
    strengths = [
        scene.strength(row) if id == "token_probability" or scene.shows(quantity, row) else 0 for row in rows
    ]
    picture.bars(values, [tokens.classes.name(row) for row in rows], tone, strengths, "", level)
    picture.level((-0.5, len(values) - 0.5), level, name)
    for row in rows:
        lines = (
            scene.line("text_token", tokens.classes.name(row)),
            scene.line("token_probability", short(given.item(row))),
        )
        tip = "\n".join(lines)
        picture.target((row - 0.4, row + 0.4), (0, values.item(row)), tip, {"do": "trace_row", "row": row})
    return picture


def losses(scene: Scene) -> Picture:
    entropy = scene.quantity("cross_entropy")
    picture = Picture("token_losses", None, scene.say(f"loss_in_{scene.derivation.options['unit']}"))
    level = entropy.number({}) if scene.shows(entropy) else math.nan
    return _token_bars(scene, picture, "token_loss", "error", level, "H =")


def probabilities(scene: Scene) -> Picture:
    picture = Picture("token_probabilities", None, scene.say("token_probability"))
    level = 1 / float(scene.derivation) if scene.shows_result else math.nan
    return _token_bars(scene, picture, "token_probability", "predicted", level, "1/PPL =")


def draws(scene: Scene) -> Picture | None:
    """Every way to draw k of one problem's solutions, if they are few."""
    row, k = min(scene.row, scene.derivation.rows.size - 1), int(scene.derivation.options["k"])
    n, c = [int(side.array.item(row)) for side in scene.derivation.inputs]
    if n > _MOST_DOTS or k > 4 or math.comb(n, k) > _MOST_DRAWS:
        return None
    picture = Picture("draws", facts={"row": row + 1, "k": k, "n": n}, left_margin=8)
    ways, is_shown = list(combinations(range(n), k)), scene.shows(scene.quantity("pass_chance"), row)
    across = min(len(ways), {1: 10, 2: 5 if len(ways) <= 15 else 7}.get(k, 4 if len(ways) <= 16 else 5))
    for place, way in enumerate(ways):
        left, y = place % across * (k + 0.7), -(place // across)
        tone = "muted" if not is_shown else "hit" if way[0] < c else "error"
        picture.box((left - 0.6, left + k - 0.4), (y - 0.42, y + 0.42), tone, 0.18)
        for x, solution in enumerate(way):
            if solution < c:
                picture.dot(left + x, y, "hit", 0.45, size=300)
            picture.text(left + x, y, str(solution + 1), size=13)
    picture.extent((-0.7, across * (k + 0.7) - 1), (-((len(ways) - 1) // across) - 0.5, 0.5))
    picture.legend += [("●", "hit", scene.say("correct_solution")), ("■", "error", scene.say("failing_draw"))]
    return picture


def pass_curve(scene: Scene) -> Picture:
    n, c = [side.array for side in scene.derivation.inputs]
    k, picture = int(scene.derivation.options["k"]), Picture("pass_curve", "k", "pass@k")
    picture.extent((1, max(n.min(), 2)), (0, 1))
    if not scene.shows_result:
        return picture
    if len(n) > _MOST_CURVE_PROBLEMS:
        picture.notes.append(aggregated("first", shown=f"{_MOST_CURVE_PROBLEMS:,}", count=f"{len(n):,}"))
        n, c = n[:_MOST_CURVE_PROBLEMS], c[:_MOST_CURVE_PROBLEMS]
    ks = np.array(sorted({k, *(thinned(int(n.min()), _MOST_CURVE_POINTS) + 1).tolist()}))
    values = np.array([pass_at_k(n, c, k=each).value for each in ks.tolist()])
    picture.x_ticks = ks.tolist() if n.min() <= _MOST_CURVE_POINTS else None
    picture.curve(ks, 1 - ((1 - c / n) ** ks[:, None]).mean(axis=1), "muted", dash=5)
    picture.curve(ks, values, "accent")
    for each, value in zip(ks.tolist(), values.tolist(), strict=True):
        picture.dot(each, value, "accent", size=130 if each == k else 30)
        picture.target(each, value, f"pass@{each} = {short(value)}")
    picture.legend += [("—", "accent", "pass@k"), ("┄", "muted", scene.say("with_replacement"))]
    return picture
