"""Pictures that set groups side by side: their confusion matrices, and their rates."""

from __future__ import annotations

import numpy as np

from metrics_core.charts.marks import DIMMED, LONGEST_NAME, Picture, aggregated, clipped, short, traced
from metrics_core.charts.scene import Scene
from metrics_core.engine import Array, Cell, Count
from metrics_core.locales import Label
from metrics_core.metrics.fairness.groups import LAYOUT, MOST_SIDE_BY_SIDE, GroupOutcomes

_MOST_BARS = 6
_RATE_TONES = {"selection_rate": "predicted", "tpr": "hit", "fpr": "error"}
_TONES = {"tp": "hit", "fp": "predicted", "fn": "true", "tn": "muted"}
# From the start of one group's matrix to the next, in cells.
_PITCH = 2.35


def _in_view(picture: Picture, outcomes: GroupOutcomes, most: int, rates: Array) -> list[int]:
    """The groups with the highest and the lowest rate, and then the largest."""
    count = outcomes.groups.size
    if count <= most:
        return list(range(count))
    picture.notes.append(aggregated("some_groups", shown=most, groups=count))
    largest = np.argsort(-outcomes.size().values(), kind="stable")[:most].tolist()
    return sorted(list(dict.fromkeys([int(rates.argmax()), int(rates.argmin()), *largest]))[:most])


def _strength(scene: Scene, members: Array) -> float:
    return 1 if scene.lit is None or scene.lit[members].any() else DIMMED


def _draw_count(picture: Picture, scene: Scene, name: str, group: int, x: float, y: float) -> None:
    outcomes = scene.basis(GroupOutcomes)
    count, at = outcomes.counts[name], {outcomes.groups: group}
    assert isinstance(count, Count)
    members, is_shown = count.members(at), scene.shows(count, group)
    strength = _strength(scene, members)
    size = sum(each.number(at) for each in outcomes.counts.values())
    fill = 0.16 + 0.4 * len(members) / size if len(members) and is_shown else 0.07
    across, up, opacity = (x - 0.48, x + 0.48), (y - 0.47, y + 0.47), max(strength, 0.45)
    text = short(len(members)) if is_shown else "?"
    picture.box(across, up, _TONES[name], fill * strength)
    picture.text(x, y, name.upper(), opacity=opacity, dy=-12, size=13)
    picture.text(x, y, text, "ink" if len(members) else "muted", opacity, dy=8, size=min(22, 70 // len(text)))
    tip = f"{scene.line('group', outcomes.groups.name(group))}\n{scene.line(name, text)}"
    picture.target(across, up, tip, traced(Cell(count, at)))


def matrices(scene: Scene) -> Picture | None:
    outcomes = scene.basis(GroupOutcomes)
    if not outcomes.has_truth:
        return None
    picture = Picture("group_matrices", facts={"name": Label(str(outcomes.positive))}, left_margin=44)
    kept = _in_view(picture, outcomes, MOST_SIDE_BY_SIDE, scene.quantity("selection_rate", "tpr").values())
    for place, group in enumerate(kept):
        left = place * _PITCH
        picture.text(
            left + 0.5, 0.5, clipped(outcomes.groups.name(group), LONGEST_NAME), dy=-11, size=16, room=2
        )
        for side, sign in enumerate("+−"):
            picture.text(left + side, -1.5, sign, "predicted", dy=12, size=18)
            for actual in range(2):
                _draw_count(picture, scene, LAYOUT[actual][side], group, left + side, -actual)
    for actual, sign in enumerate("+−"):
        picture.text(-0.5, -actual, sign, "true", align="right", dx=-8, size=18)
    picture.text(-0.5, 0.5, scene.say("true"), "true", align="right", dx=-2, dy=-11, size=13)
    picture.text(((len(kept) - 1) * _PITCH + 1) / 2, -1.5, scene.say("predicted"), "predicted", dy=31)
    return picture


def _draw_rates(picture: Picture, scene: Scene, id: str, left: float, most: int) -> float:
    """A bar for each group from `left` on, and their difference beside them. Gives the right edge."""
    outcomes, rate = scene.basis(GroupOutcomes), scene.quantity(id)
    values, difference = rate.values(), scene.quantity(f"{id}_difference")
    kept = _in_view(picture, outcomes, most, values)
    for place, group in enumerate(kept):
        x, name, value = left + place, outcomes.groups.name(group), float(values[group])
        is_shown, strength = scene.shows(rate, group), _strength(scene, outcomes.group.array == group)
        height = value if is_shown and not np.isnan(value) else 0
        picture.box((x - 0.36, x + 0.36), (0, height), _RATE_TONES[id], 0.8 * strength)
        picture.text(
            x,
            height,
            short(value, 2 if len(kept) > 3 else 3) if is_shown else "?",
            dy=-11,
        )
        picture.text(x, 0, clipped(name, LONGEST_NAME), "muted", dy=13, size=13, room=1.05)
        picture.target(
            (x - 0.4, x + 0.4),
            (0, 1),
            scene.line("group", name),
            traced(Cell(rate, {outcomes.groups: group})),
        )
    edge = left + len(kept) - 0.4
    picture.rule((left - 0.5, edge), (0, 0), "muted", 0.5)
    picture.text(left + (len(kept) - 1) / 2, 0, scene.say(f"group_{id}"), _RATE_TONES[id], dy=31)
    if scene.shows(difference) and not np.isnan(values).any():
        high, low = float(values.max()), float(values.min())
        for level, end in (high, values.argmax()), (low, values.argmin()):
            picture.rule((left + kept.index(int(end)) + 0.36, edge), (level, level), "accent", 0.7, dash=4)
        picture.rule((edge, edge), (low, high), "accent")
        picture.tag(
            edge, (low + high) / 2, f"Δ {short(difference.number({}), 2)}", "accent", align="left", dx=5
        )
    return edge + 0.5 * len(kept)


def rates(scene: Scene) -> Picture:
    ids = [id for id in _RATE_TONES if scene.find(id)]
    picture, edge = Picture(f"group_{'_'.join(ids)}", y_title=scene.say("group_rate")), -0.5
    for id in ids:
        edge = _draw_rates(picture, scene, id, edge + 0.5, _MOST_BARS // len(ids))
    picture.extent((-0.5, edge), (0, 1.1))
    del picture.notes[1:]
    return picture
