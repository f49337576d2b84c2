"""A working redone as on paper, where each step goes on from the rounded results of earlier ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from metrics_core.engine import Array, Data, Node, rules
from metrics_core.engine.arithmetic import Apply
from metrics_core.engine.node import graph
from metrics_core.engine.substitution import rebuild

# A learner's own numbers for each quantity, by position.
Entries = Mapping[Node, Mapping[tuple[int, ...], float]]

_CALCULATOR_KEYS = (rules.LN, rules.LOG, rules.ROOT, rules.POWER, rules.EXP, rules.LOG1P_DIFFERENCE)


def half_up(values: Array, places: int) -> Array:
    # The nudge takes 0.8335 up although its float lies just below the half.
    return np.asarray(np.copysign(np.floor(np.abs(values) * 10**places + 0.5 + 1e-7), values) / 10**places)


def _is_calculator_key(node: Node) -> bool:
    return isinstance(node, Apply) and node.rule in _CALCULATOR_KEYS


def _is_log_gap(node: Node) -> bool:
    return isinstance(node, Apply) and node.rule is rules.LOG1P_DIFFERENCE


def _is_arithmetic(node: Node) -> bool:
    return isinstance(node, Apply)


def reworked(
    steps: Sequence[Node],
    entries: Entries,
    places: int | None = None,
    is_also_rounded: Callable[[Node], bool] | None = None,
) -> dict[Node, Array]:
    """What each step comes to when earlier ones are replaced by `entries`, or else rounded to `places`.

    `is_also_rounded` picks the results within a step that are rounded too.
    """
    results: dict[Node, Array] = {}
    written: dict[Node, Node] = {}
    for node in graph(*steps):
        rebuild(node, written)
        is_step = node in steps
        if not is_step and not (is_also_rounded and is_also_rounded(node)):
            continue
        redone = written.get(node, node)
        with np.errstate(all="ignore"):
            computed = values = np.array(redone.values(), float)
        if places and is_also_rounded and _is_log_gap(node):
            first, second = [half_up(np.log1p(side.values()), places) for side in redone.operands]
            values = first - second
        if is_step:
            results[node] = values
        noted = half_up(values, places) if places else np.array(values)
        for position, value in entries.get(node, {}).items():
            noted[position] = value
        if noted.tobytes() != computed.tobytes():
            written[node] = Data(noted, node.axes)
    return results


def rounded_workings(steps: Sequence[Node], entries: Entries, places: int) -> Iterator[dict[Node, Array]]:
    """The working under each habit of rounding: the steps, logarithms and roots too, or everything."""
    nodes = graph(*steps)
    yield reworked(steps, entries, places)
    for is_also_rounded in _is_calculator_key, _is_arithmetic:
        if any(is_also_rounded(node) and (node not in steps or _is_log_gap(node)) for node in nodes):
            yield reworked(steps, entries, places, is_also_rounded)
