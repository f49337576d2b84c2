"""Pictures of two groupings: every pair of samples, and the information that they share."""

from __future__ import annotations

from itertools import combinations

from metrics_core.charts.marks import Picture, aggregated, lying_bars, short, word
from metrics_core.charts.scene import Scene
from metrics_core.metrics.clustering.information import Information
from metrics_core.metrics.clustering.pairs import Pairs

_MOST_PAIRED_ROWS = 12
# By whether the truth, and the prediction, put a pair together.
_KINDS = {
    (True, True): ("TP", "hit", "both"),
    (False, True): ("FP", "predicted", "joined"),
    (True, False): ("FN", "true", "split"),
    (False, False): ("TN", "muted", "neither"),
}


def pair_grid(scene: Scene) -> Picture:
    pairs = scene.basis(Pairs)
    true, predicted = pairs.groupings.true.array, pairs.groupings.predicted.array
    counts = [(tag, getattr(pairs, name).number({}), tone) for tag, tone, name in _KINDS.values()]
    is_shown = [scene.shows(getattr(pairs, name)) for _, _, name in _KINDS.values()]
    if scene.derivation.rows.kind != "row":
        return lying_bars(Picture("pair_counts", is_tall=True), counts, is_shown)
    if not 2 <= len(true) <= _MOST_PAIRED_ROWS:
        notes = [aggregated("rows", rows=len(true))]
        return lying_bars(Picture("pair_counts", notes=notes, is_tall=True), counts, is_shown)
    picture, last = Picture("pair_grid", left_margin=24, is_tall=True), len(true) - 1
    for first, second in combinations(range(len(true)), 2):
        tag, tone, name = _KINDS[true[first] == true[second], predicted[first] == predicted[second]]
        place = (first - 0.46, first + 0.46), (-second - 0.44, -second + 0.44)
        if not is_shown[0]:
            picture.box(*place, "muted", 0.1)
            continue
        pair = word("pair", scene.lang, first=first + 1, second=second + 1)
        picture.target(*place, f"{pair}\n{scene.say(name)}")
        strength = max(scene.strength(first), scene.strength(second))
        fill = (0.1 if tag == "TN" else 0.45) * strength
        picture.box(*place, tone, fill)
        if tag != "TN" and last < 9:
            picture.text(first, -second, tag, opacity=max(strength, 0.45))
    for row in range(1, len(true)):
        picture.text(-0.5, -row, str(row + 1), "muted", align="right", dx=-5)
    picture.ticks([str(row + 1) for row in range(last)], -last - 0.5, scene.say("row"))
    for line, (tag, count, tone) in enumerate(counts):
        text = f"{tag} {count if is_shown[line] else '?'}"
        picture.tag(max(last, 4) - 0.5, -0.5, text, tone, align="right", dy=18 * line)
    return picture


def entropies(scene: Scene) -> Picture:
    """Two bars that overlap by the mutual information."""
    shared = scene.basis(Information)
    true, predicted, mutual = [
        abs(part.number({})) for part in (shared.true_entropy, shared.predicted_entropy, shared.mutual)
    ]
    picture, start = Picture("entropies", left_margin=12), true - mutual
    # Where the second bar starts would give the mutual information away.
    offset = start if scene.shows(shared.mutual) else 0
    if scene.shows(shared.mutual):
        picture.box((start, true), (-1.35, 0.1), "accent", 0.2)
        align = "center" if mutual else "left"
        picture.tag(start + mutual / 2, -1.35, f"MI {short(mutual)}", "accent", align=align, dy=14)
    for line, (entropy, left, size, name, tone) in enumerate(
        (
            (shared.true_entropy, 0, true, "true_groups", "true"),
            (shared.predicted_entropy, offset, predicted, "clusters", "predicted"),
        )
    ):
        if is_shown := scene.shows(entropy):
            picture.box((left, left + size), (-line - 0.35, -line + 0.1), tone, 0.6)
        text, is_right = f"{scene.say(name)} {short(size) if is_shown else '?'}", bool(left and size)
        picture.text(
            left + size if is_right else 0, 0.1 - line, text, tone, 1, "right" if is_right else "left", dy=-11
        )
    picture.extent((0, start + predicted or 1), (-1.35, 0.4))
    return picture
