"""A search system's run joined with its relevance judgments, which cover other documents."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.rankings import (
    UNRETRIEVED,
    below,
    named_item,
    named_query,
    require_width,
    required_numbers,
    scores_in,
)
from metrics_core.tables.roles.clues import RANK, Clues
from metrics_core.tables.roles.names import has_word
from metrics_core.tables.roles.role import Role, RoleError
from metrics_core.tables.roles.samples import Sample
from metrics_core.tables.table import Table
from metrics_core.tables.two_files.keys import Keys, ids_at, shared_codes, sorted_ids


def _fields(table: Table, count: int) -> Table | None:
    """TREC files have no header, and spaces or tabs between their fields."""
    first = " ".join(column[0] for column in table.columns[:count]).split()
    if len(first) != count or len(table.columns) > count or first[1] not in ("Q0", "q0", "0"):
        return None
    if len(table.columns) == count and not table.has_header:
        return table
    header = " ".join(table.names).split() if table.has_header else []
    if header and (len(header) != count or header[1] != first[1] or not header[3].lstrip("-").isdecimal()):
        return None
    fields = header + " ".join(map(" ".join, zip(*table.columns, strict=True))).split()
    lines = np.append(table.lines[:1] - 1, table.lines) if header else table.lines
    if len(fields) != count * len(lines):
        return None
    return Table(
        [str(n + 1) for n in range(count)], [Column(fields[n::count]) for n in range(count)], lines, False
    )


def trec_run(table: Table) -> Table | None:
    run = _fields(table, 6)
    if run is None or not Sample(run.columns[4]).is_numeric or len(set(Sample(run.columns[1]).texts)) > 1:
        return None
    return replace(run, names=["query", "", "doc", "", "score", ""], has_header=True)


def trec_qrels(table: Table) -> Table | None:
    qrels = _fields(table, 4)
    if qrels is None or not Sample(qrels.columns[3]).classes or len(set(Sample(qrels.columns[1]).texts)) > 1:
        return None
    is_marks = all(Sample(column).classes <= {"0", "1"} for column in qrels.columns)
    return None if is_marks else replace(qrels, names=["query", "", "doc", "relevance"], has_header=True)


def trec_half(table: Table) -> str:
    """Which of TREC's two files the table is, if either: "run" or "qrels"."""
    if trec_half not in table.findings:
        table.findings[trec_half] = "run" if trec_run(table) else "qrels" if trec_qrels(table) else ""
    return str(table.findings[trec_half])


def _keys(table: Table) -> list[int]:
    every = range(len(table.names))
    return [n for n in (named_query(table, every), named_item(table, every)) if n is not None]


def _value_column(table: Table, *claims: str) -> int | None:
    clues, keys = Clues(table, wanted="relevance"), _keys(table)
    ranks = [n for n, name in enumerate(table.names) if has_word(name, RANK) and "score" in claims]
    spare = [
        n
        for n in clues.called(None, "answer", "truth", "score")
        if n not in keys and clues.samples[n].is_numeric
    ]
    found = next(filter(None, [*[clues.called(claim) for claim in claims], ranks, spare]), [])
    return found[0] if len(found) == 1 else None


def joined_run(given: Table, true: Table, wanted: str) -> Parsed | None:
    """A row for each retrieved or relevant document, or None if these are not a run and its qrels."""
    run, qrels = trec_run(given), trec_qrels(true)
    is_wanted = wanted == "relevance" or run is not None or (not wanted and qrels is not None)
    run, qrels = run or given, qrels or true
    keys = Keys(_keys(run), _keys(qrels))
    if not is_wanted or len(keys.submission) != 2 or len(keys.solution) != 2:
        return None
    score, grade = _value_column(run, "score", "prediction"), _value_column(qrels, "truth", "answer")
    if score is None or grade is None:
        return None
    _require_same_queries(run, qrels, Keys(keys.submission[:1], keys.solution[:1]))
    retrieved, judged = shared_codes(run, qrels, keys)
    sorted_ids(run, keys.submission, retrieved, "submission")
    order = sorted_ids(qrels, keys.solution, judged, "solution")
    # TREC marks junk and unjudged documents with negative grades.
    scores, grades = scores_in(run, score), np.maximum(required_numbers(qrels, grade), 0)
    found = order[np.minimum(judged[order].searchsorted(retrieved), len(order) - 1)]
    is_judged = judged[found] == retrieved
    missed = np.flatnonzero((grades > 0) & ~np.isin(judged, retrieved))
    queries, true_queries = shared_codes(run, qrels, Keys(keys.submission[:1], keys.solution[:1]))
    _, first, inverse = np.unique(np.append(queries, true_queries), True, True)
    queries, true_queries = inverse[: len(run)], inverse[len(run) :]
    depth, fillers = _fillers(queries, true_queries[grades > 0], true_queries[missed])
    rows = first[np.concatenate([queries, fillers, true_queries[missed]])]
    gains = np.concatenate([np.where(is_judged, grades[found], 0), np.zeros(len(fillers)), grades[missed]])
    for count in len(fillers), len(missed):
        scores = np.append(scores, np.full(count, below(scores)))
    columns = [
        run.columns[keys.submission[0]].taken(rows),
        *[Column.of_numbers(values, are_exact=True) for values in (gains, scores)],
    ]
    notes = [Phrase("roles.note.unjudged", count=int((~is_judged).sum()))]
    if len(missed):
        notes.append(Phrase("roles.note.unretrieved", count=len(missed), depth=depth))
    return Parsed(
        Table(["query", "relevance", "score"], columns, run.lines[rows], notes=notes),
        [Role(is_query=True), Role("truth"), Role("score")],
        "relevance",
        calls={name: {"k": depth} for name in ("ndcg_score", "dcg_score") if len(missed)},
        is_padded=bool(len(missed)),
    )


def with_unretrieved_marked(arranged: Parsed) -> Parsed:
    """A joined run with a row for each query, whose columns past the cut-off are named as never retrieved."""
    if (depth := arranged.calls.get("ndcg_score", {}).get("k")) is None:
        return arranged
    roles = [
        replace(role, label=f"{UNRETRIEVED}{role.label}") if role.label and int(role.label) > depth else role
        for role in arranged.roles
    ]
    return replace(arranged, roles=roles)


def _fillers(retrieved: Array, relevant: Array, missed: Array) -> tuple[int, Array]:
    """A cut-off that spares every run and ideal ranking, and irrelevant items to push missed ones past it.

    Each array has the query of each such document.
    """
    sizes, short = np.bincount(retrieved), np.unique(missed)
    depth = int(max(2, sizes.max(), np.bincount(relevant).max(initial=0)))
    require_width(len(sizes), depth)
    return depth, short.repeat(depth - sizes[short])


def _require_same_queries(run: Table, qrels: Table, keys: Keys) -> None:
    """Leaving out a query that the run did not answer would raise its score."""
    own, others = shared_codes(run, qrels, keys)
    for table, columns, codes, rest, id in (
        (qrels, keys.solution, others, own, "unanswered_queries"),
        (run, keys.submission, own, others, "unjudged_queries"),
    ):
        different, first = np.unique(codes, return_index=True)
        if len(rows := np.sort(first[~np.isin(different, rest)])):
            raise RoleError(id, ids=ids_at(table, columns, rows))
