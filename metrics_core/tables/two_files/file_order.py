"""Which of two files is the solution, and which the submission."""

from __future__ import annotations

from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.derived import table_in
from metrics_core.tables.roles.clues import RANK
from metrics_core.tables.roles.names import has_word, kinds, role_in, words
from metrics_core.tables.roles.samples import Sample
from metrics_core.tables.table import Table
from metrics_core.tables.two_files.runs import trec_half

_SOLUTION = frozenset({"solution", "solutions", "qrel", "qrels"})
_SUBMISSION = frozenset({"submission", "submissions", "submit"})
_MAYBE_SOLUTION = frozenset({"sol", "answer", "answers", "key", "ref"})
_MAYBE_SUBMISSION = frozenset({"sub", "run", "output", "outputs", "hyp"})


def solution_first(a: Parsed, b: Parsed, names: tuple[str, str]) -> bool | None:
    """Whether the first of two files is the solution, or None if nothing says."""
    if not isinstance(a.content, Table) or not isinstance(b.content, Table):
        return None
    tables = table_in(a), table_in(b)
    headers = [_header_leaning(table, is_strict=True) for table in tables]
    for first, second in (
        [{"qrels": 1, "run": -1}.get(trec_half(table), 0) for table in tables],
        # `y_true` in one file and `y_pred` in the other outrank the files' names.
        headers if sum(headers) == 0 else [0, 0],
        [_file_leaning(name) for name in names],
        [_header_leaning(table) for table in tables],
        [_value_leaning(table, other) for table, other in (tables, tables[::-1])],
        [int(has_word(name, ["test", "val", "valid", "dev"]) or "answer" in kinds(name)) for name in names],
    ):
        if first != second:
            return first > second
    return None


def is_clearly_solution_first(a: Parsed, b: Parsed, names: tuple[str, str]) -> bool:
    """Whether plain words for a truth or a prediction, in a file's name or its header, put it so."""
    if not solution_first(a, b, names):
        return False
    files = [_file_leaning(name, is_strict=True) for name in names]
    headers = [_header_leaning(table_in(parsed), is_strict=True) for parsed in (a, b)]
    return files[0] > files[1] or headers[0] > headers[1]


def _file_leaning(name: str, is_strict: bool = False) -> int:
    """1 for a solution's name, −1 for a submission's, and 0 for both or neither."""
    said = kinds(name)
    is_solution = has_word(name, _SOLUTION) or "truth" in said or "答案" in name
    is_submission = has_word(name, _SUBMISSION) or "prediction" in said or "提交" in name
    if not is_strict:
        is_solution |= has_word(name, _MAYBE_SOLUTION)
        is_submission |= has_word(name, _MAYBE_SUBMISSION) or "score" in said
    return int(is_solution) - int(is_submission)


def _header_leaning(table: Table, is_strict: bool = False) -> int:
    """As `_file_leaning`, from the names of the columns."""
    names = table.names if table.has_header else ()
    said = {role_in(name) for name in names}
    is_solution = "truth" in said or ["usage"] in map(words, names)
    is_scored = "score" in said or any(has_word(name, RANK) for name in names)
    return int(is_solution) - int("prediction" in said or (is_scored and not is_strict))


def _value_leaning(table: Table, other: Table) -> int:
    """Probabilities are a submission's, if the other file ends in classes."""
    own, others = Sample(table.columns[-1]), Sample(other.columns[-1])
    return -int(own.has_fractions and own.is_probability and bool(others.classes))
