"""The working of mean average precision."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from metrics_core.engine import Array, Axis, Cell, Data, Node, Position, Quantity
from metrics_core.engine.ops.box_matching import IOU_TOLERANCE, Outcome
from metrics_core.engine.ops.class_curves import LevelsReached
from metrics_core.engine.substitution import substituted
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.vision.detection_graph import Curves, Detections
from metrics_core.metrics.vision.overlap import are_normalised
from metrics_core.render.steps import (
    Across,
    Each,
    Lines,
    Marked,
    Notice,
    Part,
    Step,
    StepColumn,
    StepTable,
    column,
    heading,
)


def steps(curves: Curves) -> list[Step]:
    with np.errstate(all="ignore"):
        return list(_steps(curves.first, curves))


def _steps(first: Curves, all_curves: Curves) -> Iterator[Step]:
    """`first`, at the first threshold, is worked in full. With one threshold it is `all_curves` itself."""
    boxes = first.boxes
    if not boxes.is_scored.any():
        yield Step("detection.count", Lines(boxes.true_boxes))
        yield Step("detection.mean", Lines(all_curves.score), Notice("no_true_boxes"), at="")
        return
    if boxes.paired.size:
        yield _overlap_step(boxes)
    if boxes.ranked.size:
        yield _matching_step(first, all_curves)
    skipped = [] if boxes.is_scored.all() else [_notice("classes_skipped", boxes.classes, ~boxes.is_scored)]
    yield Step("detection.count", Lines(boxes.true_boxes), *skipped)
    if first.points.axis.size:
        yield from _curve_steps(first)
    levels, is_missed = boxes.protocol.levels, boxes.is_scored & (first.ap.values() == 0)
    yield Step(
        "detection.levels" if levels else "detection.area",
        Lines(first.ap, only=boxes.is_scored),
        *([_notice("class_not_found", boxes.classes, is_missed)] if is_missed.any() else []),
        levels=levels,
    )
    if all_curves is first:
        yield Step("detection.mean", Lines(first.map), *_rounding_notices(all_curves), at="")
        return
    yield Step("detection.mean", Lines(first.map), at=Phrase("detection.at_50"))
    yield Step("detection.thresholds", _thresholds_table(all_curves))
    yield Step("detection.overall", Lines(all_curves.score), *_rounding_notices(all_curves))


def _notice(id: str, axis: Axis, flags: Array, **facts: object) -> Notice:
    return Notice(id, {"where": axis.listing(flags.nonzero()[0]), **facts})


def _overlap_step(boxes: Detections) -> Step:
    overlap, paired = boxes.overlap, boxes.paired
    columns = [
        column(heading("det_intersection"), overlap.intersection),
        column(heading("det_union"), boxes.union),
        column("IoU", boxes.iou),
    ]
    worked = next((n for n in range(min(paired.size, 100)) if 0 < boxes.iou.number({paired: n}) < 1), 0)
    is_swamped = boxes.protocol.inclusive and are_normalised(boxes.numbers.array.T[:4])
    shown = overlap.intersection, overlap.true_area, overlap.predicted_area, boxes.union, boxes.iou
    return Step(
        "detection.overlap",
        *[Lines(quantity, {paired: worked}) for quantity in shown],
        *([StepTable(paired, heading("det_pair"), columns)] if paired.size > 1 else []),
        *([Notice("crowd_overlap")] if boxes.has_crowds else []),
        *([Notice("pixel_added")] if is_swamped else []),
        sides=Phrase(f"detection.sides.{'pixels' if boxes.protocol.inclusive else 'lengths'}"),
        detection=boxes.ranked.name(boxes.pairs.detection.item(worked)),
        box=boxes.name(boxes.pairs.box.item(worked)),
    )


def _verdict(outcome: Outcome) -> Marked | Phrase:
    if outcome >= Outcome.IGNORED:
        return Phrase("detection.verdict.ignored")
    is_true = outcome == Outcome.MATCHED
    return Marked(Phrase(f"detection.verdict.{'tp' if is_true else 'fp'}"), "hit" if is_true else "miss")


def reason(curves: Curves, place: int) -> Phrase:
    """Why the detection at a place in the ranking has its outcome."""
    boxes, matching, at = curves.boxes, curves.matching, {curves.boxes.ranked: place}
    outcome, pair = Outcome(int(matching.number(at))), matching.deciding_pair(at)
    id = outcome.name.lower()
    if pair is None:
        return Phrase(f"detection.reason.{id}", limit=boxes.protocol.limit)
    if outcome == Outcome.IGNORED:
        id = "crowd" if boxes.protocol.is_coco else "difficult"
    elif not boxes.iou.number({boxes.paired: pair}):
        id = "no_overlap"
    elif (
        outcome == Outcome.MATCHED and boxes.protocol.falls_back and len(own := matching.pairs_of(place)) > 1
    ):
        overlaps = [boxes.iou.number({boxes.paired: n}) for n in own if not boxes.pairs.is_ignored[n]]
        id = "next_best" if boxes.iou.number({boxes.paired: pair}) < max(overlaps) - IOU_TOLERANCE else id
    return Phrase(f"detection.reason.{id}", box=boxes.name(boxes.pairs.box.item(pair)))


def _matching_step(curves: Curves, all_curves: Curves) -> Step:
    boxes, matching, ranked = curves.boxes, curves.matching, curves.boxes.ranked

    def given(title: str, quantity: Node, fixed: Position) -> StepColumn:
        return StepColumn(
            heading(title), lambda place: Cell(quantity, {boxes.rows: boxes.order.item(place), **fixed})
        )

    def iou(place: int) -> object:
        pair = matching.deciding_pair({ranked: place})
        return "–" if pair is None else Cell(boxes.iou, {boxes.paired: pair})

    columns = [
        *([given("class", boxes.label, {})] if boxes.classes.size > 1 else []),
        given("det_score", boxes.numbers, {boxes.fields: 4}),
        StepColumn("IoU", iou),
        StepColumn(heading("det_result"), lambda n: _verdict(Outcome(int(matching.number({ranked: n}))))),
        StepColumn(heading("det_reason"), lambda place: reason(curves, place)),
    ]
    return Step(
        "detection.matching",
        StepTable(ranked, heading("det_detection"), columns),
        *_matching_notices(all_curves),
        threshold=Cell(curves.threshold, {}),
        rule=Phrase(f"detection.rule.{'coco' if boxes.protocol.falls_back else 'voc'}"),
        first=Phrase("detection.first_threshold") if all_curves is not curves else "",
    )


def _matching_notices(curves: Curves) -> Iterator[Notice]:
    boxes, ranked, pairs = curves.boxes, curves.boxes.ranked, curves.boxes.pairs
    outcomes = curves.matching.values().reshape(ranked.size, -1)
    if pairs.is_past_limit.any():
        yield _notice("past_limit", ranked, pairs.is_past_limit, limit=boxes.protocol.limit)
    if not set(boxes.true.images.classes) & set(boxes.predicted.images.classes) and not boxes.paired.size:
        yield Notice("no_shared_image")
    # A tie matters only between detections that fare differently.
    scores, classes = boxes.scores.values()[boxes.order], boxes.label.array[boxes.order]
    (tied,) = ((scores[1:] == scores[:-1]) & (classes[1:] == classes[:-1])).nonzero()
    tied = tied[((outcomes[tied] == Outcome.MATCHED) != (outcomes[tied + 1] == Outcome.MATCHED)).any(axis=1)]
    if len(tied):
        id = "tied_by_image" if boxes.protocol.is_coco else "tied_detections"
        yield Notice(id, {"where": ranked.listing(np.union1d(tied, tied + 1))})
    iou, thresholds = boxes.iou.values(), curves.threshold.values().reshape(-1)
    nearest = thresholds.take(thresholds.searchsorted(iou * (1 - IOU_TOLERANCE)), mode="clip")
    if (is_at_threshold := np.abs(iou - nearest) <= nearest * IOU_TOLERANCE).any():
        yield Notice("at_threshold", {"where": ranked.listing(np.unique(pairs.detection[is_at_threshold]))})


def _class_tables(curves: Curves, columns: Sequence[tuple[str, Callable[[int], object]]]) -> Each:
    """For each class that has points, a table of entries by point."""
    boxes, points = curves.boxes, curves.points
    firsts = points.firsts.tolist()

    def table(curve: int) -> list[Part]:
        start = firsts[curve]
        own = Axis("curve_point", "", points.stop.item(start) - start, lambda n: points.axis.name(start + n))
        shifted = [StepColumn(heading(id), _shifted(start, entry)) for id, entry in columns]
        name = boxes.classes.title(points.classes.item(start))
        title = [Phrase("detection.class", name=name)] if boxes.classes.size > 1 else []
        return [*title, StepTable(own, heading("det_detection"), shifted)]

    return Each(Axis("class", "", len(firsts)), table)


def _shifted(start: int, entry: Callable[[int], object]) -> Callable[[int], object]:
    return lambda line: entry(start + line)


def _curve_steps(curves: Curves) -> Iterator[Step]:
    axis, width = curves.points.axis, curves.width

    def cells(quantity: Quantity) -> Callable[[int], object]:
        return lambda point: Cell(quantity, {axis: point})

    def levels(point: int) -> object:
        assert isinstance(width, LevelsReached)
        names = [width.over.name(level) for level in width.members({axis: point})[[0, -1]].tolist()]
        return names[0] if names[0] == names[1] else Phrase("detection.span", first=names[0], last=names[1])

    precision, recall = ("det_precision", cells(curves.precision)), ("det_recall", cells(curves.recall))
    counts = ("det_tp", cells(curves.tp)), ("det_fp", cells(curves.fp))
    yield Step("detection.curve", _class_tables(curves, [*counts, precision, recall]))
    columns = [("det_interpolated", cells(curves.interpolated)), ("det_rise", cells(width))]
    more = Phrase("detection.rise")
    if count := curves.boxes.protocol.levels:
        reached = ("det_reached", lambda point: levels(point) if width.number({axis: point}) else "–")
        columns[1:] = [reached, ("det_levels", cells(width))]
        more = Phrase("detection.reached", step=f"{1 / (count - 1):g}")
    yield Step("detection.interpolate", _class_tables(curves, columns), more=more)


def _thresholds_table(curves: Curves) -> StepTable:
    boxes, (thresholds,) = curves.boxes, curves.threshold.axes
    (scored,) = boxes.is_scored.nonzero()
    classes = Axis("class", "", len(scored), lambda n: boxes.classes.name(scored.item(n)))

    def matched(threshold: int) -> object:
        (places,) = (curves.matching.section({thresholds: threshold}) == Outcome.MATCHED).nonzero()
        listing = boxes.ranked.listing(places)
        return replace(listing, kind="plain") if len(places) else Phrase("detection.none")

    def of_class(n: int) -> StepColumn:
        return column(classes.title(n), curves.ap, {boxes.classes: scored.item(n)})

    each = [Across(classes, heading("det_ap"), of_class)] if classes.size > 1 else []
    columns: list[StepColumn | Across] = [StepColumn(heading("det_matched"), matched), *each]
    return StepTable(thresholds, heading("det_threshold"), [*columns, column("mAP", curves.map)])


def with_rounded_levels(curves: Curves) -> dict[Node, Node]:
    """The levels of recall as the usual tools make them, where 0.7 is 0.7000000000000001."""
    levels = curves.boxes.levels
    return {levels: Data(np.linspace(0, 1, levels.shape[0]), levels.axes)}


def _rounding_notices(curves: Curves) -> Iterator[Notice]:
    protocol = curves.boxes.protocol
    if protocol.levels:
        theirs = substituted(curves.score, with_rounded_levels(curves)).number({})
        if abs(theirs - curves.score.number({})) > 1e-12:
            id = "pycocotools_levels" if protocol.is_coco else "rounded_levels"
            yield Notice(
                id, {"value": Code(f"{theirs:.6g}"), "exact": Code(f"{curves.score.number({}):.6g}")}
            )
