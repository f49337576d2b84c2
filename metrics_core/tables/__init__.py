"""Files and pasted text to tables of text. `reading` is the way in."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from metrics_core.catalog import METRICS, Metric
from metrics_core.tables.column import Column
from metrics_core.tables.parsed import Counts, Parsed
from metrics_core.tables.reading import parse_file, parse_text
from metrics_core.tables.table import Table

__all__ = ["Pasted", "Table", "read_file", "read_text"]

_NAMES = {"truth": "y_true", "prediction": "y_pred", "score": "y_score", "weight": "sample_weight"}


@dataclass(frozen=True, slots=True)
class Pasted:
    """`metric` and `options` are set if the text calls a metric."""

    table: Table
    metric: Metric | None = None
    options: dict[str, Any] = field(default_factory=dict)


def read_file(data: bytes, has_header: bool | None = None) -> list[Table]:
    """The file's table, or one for each sheet of a workbook that has any rows."""
    return [_table(parsed) for parsed in parse_file(data, "max_error", has_header)]


def read_text(text: str, metric: str = "", has_header: bool | None = None) -> Pasted:
    parsed = parse_text(text, metric or "max_error", has_header)
    for name, options in parsed.calls.items():
        logits = {"from_logits": True} if parsed.are_logits else {}
        return Pasted(_table(parsed), METRICS[name], {**options, **logits})
    return Pasted(_table(parsed))


def _table(parsed: Parsed) -> Table:
    """A table whose column names say what the roles say."""
    if isinstance(content := parsed.content, Counts):
        classes, size = content.classes, len(content.classes)
        cells = [[a for a in classes for _ in classes], classes * size, sum(content.cells, ())]
        return Table(["y_true", "y_pred", "sample_weight"], list(map(Column, cells)), np.arange(size**2) + 1)
    names = list(content.names)
    for n, role in enumerate(parsed.roles if parsed.kind not in ("points", "curve") else ()):
        alike = [other for other in parsed.roles[:n] if (other.kind, other.model) == (role.kind, role.model)]
        is_wide = sum(other.kind == "truth" for other in parsed.roles) > 1 and role.kind != "weight"
        part = role.label or (str(len(alike) + 1) if is_wide else "")
        names[n] = " ".join(filter(None, [role.model, _NAMES.get(role.kind, names[n]), part]))
    return replace(content, names=names)
