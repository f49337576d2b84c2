"""Counts as rows of dots. A run of dots is one dashed line, so a thousand samples take a few elements."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from markupsafe import Markup

_MOST_DOTS = 1_000


@dataclass(frozen=True, slots=True)
class Dots:
    """A grid in which each dot stands for `unit` samples. Lengths are those of the SVG's view box."""

    unit: int
    across: int
    pitch: float
    width: int

    @classmethod
    def fitting(cls, most: Fraction, width: int, height: int, widest_pitch: int) -> Dots:
        unit = next(
            step
            for power in count()
            for step in (10**power, 2 * 10**power, 5 * 10**power)
            if most <= step * _MOST_DOTS
        )
        dots, across = math.ceil(most / unit), width // widest_pitch
        while math.ceil(dots / across) * width / across > height:
            across += 1
        # Rows of a round length can be counted by eye.
        across = math.ceil(across / 5) * 5
        return cls(unit, across, round(width / across, 2), width)

    def number(self, samples: Fraction) -> int:
        """Any samples at all get a dot."""
        return max(round(samples / self.unit), 1) if samples else 0

    def _path(self, first: int, stop: int) -> str:
        moves = []
        while first < stop:
            row, column = divmod(first, self.across)
            length = min(stop - first, self.across - column)
            x, y = (column + 0.5) * self.pitch, (row + 0.5) * self.pitch
            moves.append(f"M{x:.1f} {y:.1f}h{(length - 0.5) * self.pitch:.1f}")
            first += length
        return "".join(moves)

    def svg(self, runs: Sequence[tuple[str, Fraction]], height: float = 0) -> Markup:
        """Each run is a CSS class and its samples. With no `height`, it is as tall as its dots."""
        paths, first = [], 0
        for style, samples in runs:
            stop = first + self.number(samples)
            paths.append(f'<path class="{style}" d="{self._path(first, stop)}"/>')
            first = stop
        height = height or math.ceil(first / self.across) * self.pitch
        return Markup(
            f'<svg class="dots" viewBox="0 0 {self.width} {height:g}" aria-hidden="true" '
            f'stroke-width="{0.76 * self.pitch:.1f}" stroke-dasharray="0.01 {self.pitch - 0.01:g}">'
            f"{''.join(paths)}</svg>"
        )
