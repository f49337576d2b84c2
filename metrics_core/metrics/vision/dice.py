"""The Dice coefficient of two binary masks."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from metrics_core.derivation import Derivation
from metrics_core.engine import Array, Divide, Quantity, Symbol
from metrics_core.engine.ops.pixels import BinaryMask, ForegroundCount, pixel_axes
from metrics_core.inputs.arrays import ArrayLike
from metrics_core.inputs.masks import read_masks, shape_text
from metrics_core.locales import Code
from metrics_core.render.steps import Lines, Notice, Step

TRUE_MASK = Symbol("true_mask", "A", tone="true")
PREDICTED_MASK = Symbol("predicted_mask", "B", tone="predicted")
TRUE_PIXELS = Symbol("true_foreground", "n", "A", tone="true")
PREDICTED_PIXELS = Symbol("predicted_foreground", "n", "B", tone="predicted")
SHARED_PIXELS = Symbol("shared_foreground", "I", tone="tp")
DICE = Symbol("dice", "Dice", is_ratio=True)
UNION = Symbol("foreground_union", "U")
IOU = Symbol("foreground_iou", "IoU", is_ratio=True)
DICE_FROM_IOU = Symbol("dice_from_iou", "Dice", is_ratio=True)
FALSE_POSITIVES = Symbol("pixel_fp", "FP", tone="fp")
FALSE_NEGATIVES = Symbol("pixel_fn", "FN", tone="fn")
F1 = Symbol("pixel_f1", "F1", is_ratio=True)


def pooling_notice(shape: tuple[int, ...]) -> list[Notice]:
    return [Notice("masks_pooled", {"shape": shape_text(shape)})] if len(shape) > 2 else []


def _merging_notices(**grids: Array) -> Iterator[Notice]:
    for argument, grid in grids.items():
        low, high = grid.min(), grid.max()
        # With one value besides 0, such as 255, the mask is plainly binary.
        if np.count_nonzero(grid == (high or low)) < np.count_nonzero(grid):
            yield Notice("foreground_merged", {"argument": Code(argument)})


def _ratio(top: Quantity, bottom: Quantity, symbol: Symbol) -> Quantity:
    return Divide(top, bottom, on_zero=math.nan).named(symbol)


def _comparisons(true: Quantity, predicted: Quantity, shared: Quantity) -> Iterator[Step]:
    fp, fn = (predicted - shared).named(FALSE_POSITIVES), (true - shared).named(FALSE_NEGATIVES)
    yield Step("dice_steps.f1", Lines(fp), Lines(fn), Lines(_ratio(2 * shared, 2 * shared + fp + fn, F1)))
    union = (true + predicted - shared).named(UNION)
    iou = _ratio(shared, union, IOU)
    yield Step("dice_steps.iou", Lines(union), Lines(iou), Lines(_ratio(2 * iou, 1 + iou, DICE_FROM_IOU)))


def dice_score(y_true: ArrayLike, y_pred: ArrayLike) -> Derivation:
    """The Dice coefficient: twice the pixels that two masks share, divided by the sum of their sizes.

    Args:
        y_true, y_pred: Masks of one shape, in which 0 is the background and any other whole number, such as
            1 or 255, is the foreground. The pixels of a volume or a batch are pooled.

    Returns: A `Derivation` whose `value` is from 0 to 1, best at 1. It is NaN if both masks are empty.

    Example:
        >>> mc.dice_score([[1, 1], [0, 0]], [[1, 0], [0, 0]]).exact
        Fraction(2, 3)
    """
    true_grid, predicted_grid, shape = read_masks(y_true, y_pred)
    axes = pixel_axes(*true_grid.shape)
    a = BinaryMask(true_grid, axes, "y_true").named(TRUE_MASK)
    b = BinaryMask(predicted_grid, axes, "y_pred").named(PREDICTED_MASK)
    true, predicted = ForegroundCount(a).named(TRUE_PIXELS), ForegroundCount(b).named(PREDICTED_PIXELS)
    shared = ForegroundCount(a, b).named(SHARED_PIXELS)
    dice = _ratio(2 * shared, true + predicted, DICE)

    def explain() -> Iterator[Step]:
        notices = *_merging_notices(y_true=true_grid, y_pred=predicted_grid), *pooling_notice(shape)
        yield Step("dice_steps.sizes", Lines(true), Lines(predicted), *notices)
        yield Step("dice_steps.intersection", Lines(shared))
        if math.isnan(dice.number({})):
            yield Step("dice_steps.dice", Lines(dice), Notice("masks_empty"))
        else:
            yield Step("dice_steps.dice", Lines(dice))
            yield from _comparisons(true, predicted, shared)

    return Derivation("dice_score", dice, axes[0], explain)
