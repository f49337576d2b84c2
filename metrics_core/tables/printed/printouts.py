"""The confusion matrix in a short text or a sheet, in whichever form it is printed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from metrics_core.inputs.errors import InputError
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.recognition import REPORT_HEADER
from metrics_core.tables.formats.wanted import takes_counts, wanted_kind
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.printed.contingency import contingency_counts
from metrics_core.tables.printed.counts import outcome_counts
from metrics_core.tables.printed.matrices import labelled_counts, stated_positive, unlabelled_counts
from metrics_core.tables.printed.pairs import pair_counts

_MOST_LINES = 400


def parsed_printout(text: str, format: str, wanted: str, may_be_bare: bool) -> Parsed | None:
    """None if the text holds no matrix. `may_be_bare` allows for a square of numbers with no headings."""
    if format == "report":
        from metrics_core.tables.printed.reports import report_counts

        return Parsed(report_counts(text), kind="classes")
    if text.count("\n") > _MOST_LINES:
        return None
    if wanted_kind(wanted) == "groups" and (counts := contingency_counts(text, may_be_bare)):
        return Parsed(counts, kind="groups")
    if counts := pair_counts(text) or labelled_counts(text, takes_counts(wanted)):
        return Parsed(counts, kind="classes", positive=stated_positive(text, counts))
    if counts := outcome_counts(text):
        return Parsed(counts, kind="classes", positive="1")
    if may_be_bare and takes_counts(wanted) and (counts := unlabelled_counts(text, wanted)):
        return Parsed(counts, kind="classes")
    return None


def parsed_sheet(columns: Sequence[Column], wanted: str, may_be_bare: bool) -> Parsed | None:
    rows = zip(*columns, strict=True)
    text = "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in rows)
    return parsed_printout(text, "report" if REPORT_HEADER.search(text) else "table", wanted, may_be_bare)


def is_matrix(text: str) -> bool:
    try:
        if re.fullmatch(r"\s*+(?:[\w.]++\()?\[\s*+\[[\d\s,.\[\]]++(?:dtype=[\w.]++)?\)?\s*+", text):
            rows = re.findall(r"\[([\d\s,.]++)\]", text)
            return bool(unlabelled_counts("\n".join(" ".join(row.replace(",", " ").split()) for row in rows)))
        return bool(parsed_printout(text, "table", "", may_be_bare="[,1]" in text))
    except InputError:
        return True
