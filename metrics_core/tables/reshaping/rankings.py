"""A row for each query and item, to a row for each query with a column for each item."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics_core.engine import Array
from metrics_core.locales import Label, Phrase
from metrics_core.tables.cells.column import Column
from metrics_core.tables.limits import MOST_CELLS, MOST_COLUMNS
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reshaping.derived import Derived, table_in
from metrics_core.tables.roles.clues import QUERY, RANK
from metrics_core.tables.roles.names import has_word, role_in, without, words
from metrics_core.tables.roles.role import Role, RoleError, columns_of, title
from metrics_core.tables.roles.samples import Sample
from metrics_core.tables.table import Table

_ITEM = frozenset(
    {"doc", "docid", "docno", "document", "item", "itemid", "product", "movie", "passage", "pid", "url"}
    | {"文档", "物品", "商品", "电影"}
)
_RELEVANCE = frozenset({"relevance", "rel", "相关度", "相关性"})
# These begin the names of columns past the end of every list: empty ranks, then items never retrieved.
EMPTY, UNRETRIEVED = "–", "∅"


def _columns_named(table: Table, columns: Sequence[int], vocabulary: frozenset[str]) -> list[int]:
    """The columns named with one of the words alone, or with `id`: `user_id`, but not `user_age`."""
    return [n for n in columns if (own := without(table.names[n], "id")) and vocabulary.issuperset(own)]


def named_query(table: Table, columns: Sequence[int]) -> int | None:
    found = _columns_named(table, columns, QUERY)
    # A search log may name the user beside the query.
    proper = [n for n in found if has_word(table.names[n], ["query", "qid", "queryid", "查询"])] or found
    with_id = [n for n in proper if role_in(table.names[n]) == "id" or words(table.names[n]) == ["qid"]]
    return with_id[0] if len(with_id) == 1 else proper[0] if len(proper) == 1 else None


def named_item(table: Table, columns: Sequence[int]) -> int | None:
    found = _columns_named(table, columns, _ITEM)
    return next((n for n in found if role_in(table.names[n]) == "id"), found[0] if found else None)


def query_candidates(table: Table, roles: Sequence[Role]) -> list[int]:
    """The unused columns that could split the rows into queries."""
    spare = columns_of(roles, "ignore", "group")[:60]
    item = named_item(table, spare)
    return [
        n
        for n in spare
        if n != item and not has_word(table.names[n], RANK)
        for sample in [Sample(table.columns[n])]
        if 1 < len(sample.classes) < len(sample.filled)
    ]


def with_ranking(parsed: Parsed, wanted: str) -> Parsed:
    """Where nothing says which column holds the queries, the truth is marked as a guess."""
    table, roles = table_in(parsed), parsed.roles
    truth, outputs = columns_of(roles, "truth"), columns_of(roles, "score", "prediction")
    if len(truth) != 1 or not outputs or any(role.is_guess for role in roles):
        return parsed
    spare = columns_of(roles, "ignore", "group")
    query = next((n for n in spare if roles[n].is_query), None)
    is_one_list = roles[truth[0]].is_query is False
    if query is None:
        query = named_query(table, spare)
    is_evident = query is not None and (roles[query].is_query or has_word(table.names[truth[0]], _RELEVANCE))
    if wanted != "relevance" and (wanted or not is_evident or not columns_of(roles, "score")):
        return parsed
    if not Sample(table.columns[truth[0]]).is_numeric and query is None:
        return parsed
    if query is None and not is_one_list and _may_be_several_lists(table, roles):
        asked = replace(roles[truth[0]], is_query=False, is_guess=True)
        return replace(
            parsed, roles=[asked if n in truth else r for n, r in enumerate(roles)], kind="relevance"
        )
    return _widened(parsed, query)


def _may_be_several_lists(table: Table, roles: Sequence[Role]) -> bool:
    """Further columns of numbers may be the other items of a table with a row for each query."""
    return bool(query_candidates(table, roles)) or any(
        role_in(table.names[n]) is None and not has_word(table.names[n], RANK | _ITEM)
        for n in columns_of(roles, "ignore")[:60]
        if (sample := Sample(table.columns[n])).is_numeric and not sample.is_identifier
    )


def key_codes(columns: Sequence[Column]) -> Array:
    """A number for each row, the same where all the columns are, counting in order of first appearance."""
    codes = columns[0].distinct()[1]
    for column in columns[1:]:
        texts, more = column.distinct()
        _, first, inverse = np.unique(codes.astype(np.int64) * len(texts) + more, True, True)
        codes = np.argsort(np.argsort(first)).take(inverse)
    return codes


def required_numbers(table: Table, n: int) -> Array:
    values = table.columns[n].numbers().values
    if len(bad := np.flatnonzero(np.isnan(values))):
        line, text = int(table.lines[bad[0]]), Label(table.columns[n][int(bad[0])][:40])
        raise RoleError("not_a_number", line=line, name=Label(title(table, n)), text=text)
    return values


def scores_in(table: Table, n: int) -> Array:
    """Rank 1 is the best, so a rank is scored by its negative."""
    return -required_numbers(table, n) if is_rank(table, n) else required_numbers(table, n)


def is_rank(table: Table, n: int) -> bool:
    name = table.names[n]
    return has_word(name, RANK) and role_in(name) != "score" and not Sample(table.columns[n]).has_fractions


def below(scores: Array) -> float:
    lowest = float(scores.min())
    return float(np.floor(lowest - max(1, abs(lowest) * 1e-9)))


def _require_distinct_items(table: Table, queries: Array, item: int) -> None:
    texts, codes = table.columns[item].distinct()
    pairs = queries.astype(np.int64) * len(texts) + codes
    ordered = np.sort(pairs)
    if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        first, second = np.flatnonzero(pairs == repeated[0])[:2].tolist()
        lines = {"line": int(table.lines[first]), "other": int(table.lines[second])}
        raise RoleError("repeated_item", item=Label(table.columns[item][first][:40]), **lines)


def require_width(queries: int, items: int, keys: int = 1, models: int = 1) -> None:
    most = min(MOST_COLUMNS - keys - 1, MOST_CELLS // queries) // (1 + models)
    if items > most:
        raise RoleError("long_ranking", queries=f"{queries:,}", items=f"{items:,}", limit=f"{most:,}")


def _widened(parsed: Parsed, query: int | None) -> Parsed:
    table, roles = table_in(parsed), parsed.roles
    (truth,), scores = columns_of(roles, "truth"), columns_of(roles, "score")
    scored = {roles[n].model for n in scores}
    scores += [n for n in columns_of(roles, "prediction") if roles[n].model not in scored]
    if is_rank(table, truth):
        raise RoleError("true_rank", name=Label(title(table, truth)))
    keys = [n for n in range(len(roles)) if n == query or roles[n].kind == "group"]
    queries = key_codes([table.columns[n] for n in keys]) if keys else np.zeros(len(table), np.int32)
    sizes = np.bincount(queries)
    width = int(sizes.max())
    if width < 2:
        raise RoleError("one_item")
    require_width(len(sizes), width, len(keys), len(scores))
    if (item := named_item(table, columns_of(roles, "ignore"))) is not None:
        _require_distinct_items(table, queries, item)
    order, starts = np.argsort(queries, kind="stable"), sizes.cumsum() - sizes
    first, places = order[starts], np.arange(len(table)) - starts.repeat(sizes)
    is_named = item is not None and len(sizes) == 1
    labels = table.columns[item or 0].head(width) if is_named else [str(n + 1) for n in range(width)]
    added: list[Derived] = [
        (title(table, n), table.columns[n].taken(first), Role() if n == query else Role("group"))
        for n in keys
    ]
    for n in truth, *scores:
        values = required_numbers(table, n) if n == truth else scores_in(table, n)
        grid = np.full((width, len(sizes)), 0 if n == truth else below(values), float)
        grid[places, queries[order]] = values[order]
        role = Role("truth") if n == truth else Role("score", roles[n].model)
        added += [
            (
                f"{title(table, n)}: {label}",
                Column.of_numbers(row, are_exact=True),
                replace(role, label=label),
            )
            for label, row in zip(labels, grid, strict=True)
        ]
    for n in columns_of(roles, "weight"):
        weights = required_numbers(table, n)
        if (weights != weights[first].take(queries)).any():
            raise RoleError("item_weights", name=Label(title(table, n)))
        added.append((title(table, n), table.columns[n].taken(first), Role("weight")))
    padded = int((sizes < width).sum())
    notes = [
        *table.notes,
        Phrase("roles.note.one_list")
        if query is None
        else Phrase("roles.note.queries", name=Label(title(table, query))),
        *[Phrase("roles.note.rank", name=Label(title(table, n))) for n in scores if is_rank(table, n)],
    ]
    if padded:
        notes.append(Phrase("roles.note.padded", count=padded, items=width))
    names, columns, wide_roles = map(list, zip(*added, strict=True))
    wide = Table(names, columns, table.lines[first], True, table.title, notes)
    return replace(
        parsed, content=wide, roles=wide_roles, kind="relevance", is_padded=parsed.is_padded or bool(padded)
    )
