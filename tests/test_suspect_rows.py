"""Totals and repeated headers are found wherever they are, and ordinary rows are left alone."""

import numpy as np
import pytest

from metrics_core.render.text import plain
from metrics_core.tables.cells.column import Column
from metrics_core.tables.formats.delimited import split_columns
from metrics_core.tables.suspect_rows import MOST_SUSPECT_ROWS, suspect_rows
from metrics_core.tables.table import Table, table_of

HEADER = "shop,actual,predicted"
NORTH, SOUTH = ["a,12.5,11", "b,7,9.5", "c,21,19"], ["d,3.25,4", "e,40,36.5", "f,8,10"]
OF_NORTH, OF_SOUTH, OF_ALL, MEANS = "40.5,39.5", "51.25,50.5", "91.75,90", "15.29,15"


def found(*lines):
    table = table_of(split_columns("\n".join(lines)))
    return [(one.row, one.kind) for one in suspect_rows(table, range(len(table.columns))[-2:])]


def unnamed(lines):
    return [line.partition(",")[2] for line in lines]


@pytest.mark.parametrize("at", [0, 3, 6])
@pytest.mark.parametrize(
    "label",
    [
        *[
            "Total",
            "TOTAL:",
            "Grand Total",
            "Sub-total",
            "Overall average",
            "Total (all shops)",
            "Mean",
            "Avg.",
        ],
        *["**Total**", "Sum of all rows", "合计", "合  计", "小计", "总计（全部门店）", "平均值", "华东小计"],
    ],
)
def test_a_label_is_enough_anywhere(label, at):
    rows = NORTH + SOUTH
    assert found(HEADER, *rows[:at], f"{label},5,6", *rows[at:]) == [(at, "totals")]


@pytest.mark.parametrize("label", ["All", "All shops", "Total sales", "Company total", "2024 average"])
@pytest.mark.parametrize("numbers", [OF_ALL, MEANS])
def test_a_looser_label_needs_numbers_that_add_up(label, numbers):
    assert found(HEADER, *NORTH, *SOUTH, f"{label},{numbers}") == [(6, "totals")]
    assert found(HEADER, *NORTH, *SOUTH, f"{label},5,6") == []


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (("Subtotal", "Subtotal", "Total"), "totals"),
        (("Total", "Total", "Total"), "totals"),
        (("North Total", "South Total", "Grand Total"), "totals"),
        (("", "", ""), "sum"),
        (("North", "South", "Company"), "sum"),
    ],
)
def test_every_subtotal_is_found(labels, kind):
    north, south, both = map("{},{}".format, labels, (OF_NORTH, OF_SOUTH, OF_ALL))
    assert found(HEADER, *NORTH, north, *SOUTH, south, both) == [(3, kind), (7, kind), (8, kind)]
    if labels[0] != "North":
        assert found(HEADER, both, north, *NORTH, south, *SOUTH) == [(0, kind), (1, kind), (5, kind)]


def test_totals_without_a_column_of_names():
    header, *rows = unnamed([HEADER, *NORTH, *SOUTH])
    assert found(header, OF_ALL, *rows) == [(0, "sum")]
    assert found(header, *rows, OF_ALL) == [(6, "sum")]
    assert found(header, *rows[:3], OF_NORTH, *rows[3:], OF_SOUTH) == [(3, "sum"), (7, "sum")]
    assert found(header, *rows, "Total,90") == [(6, "totals")]
    assert found(header, *rows, "2,2", f"{93.75 / 7},{92 / 7}") == [(7, "sum")]


def test_totals_under_classes():
    rows = ["cat,cat", "dog,cat", "dog,dog"]
    assert found("y_true,y_pred", *rows, "Total,3") == [(3, "totals")]
    assert found("y_true,y_pred", *rows, "合计,") == [(3, "totals")]


def test_repeated_headers():
    rows = [*NORTH, HEADER, *SOUTH, "\ufeff" + HEADER.upper(), *NORTH]
    assert found(HEADER, *rows) == [(3, "header"), (7, "header")]
    assert found(",0,1", "0,0,1", "1,1,1", "2,0,1") == []


@pytest.mark.parametrize(
    "lines",
    [
        ["y_true,y_pred", "mean,kind", "kind,mean", "mean,mean", "kind,kind"],
        ["y_true,y_pred", "good,good", "poor,good", "good,poor", "average,good"],
        ["y_true,y_pred", "total,total", "partial,total", "total,partial"],
        [HEADER, "mean,1,2", "mean,4,3", "mean,2,2", "median,5,7", "median,1,2", "median,8,6"],
        [HEADER, "total,9,2", "partial,4,3", "total,2,2", "partial,5,7", "total,1,2", "partial,8,6"],
        [HEADER, "total,9,2", "total,4,3", "total,2,2"],
        [HEADER, "Total Recall,7.5,7", "Mean Girls,7.1,6", "Summer,6,6.5", "Up,8.3,8", "All Is Lost,6.9,7"],
        ["y_true,y_pred", "2,2", "0,1", "1,0", "1,1", "0,0"],
        ["y_true,y_pred", "10,12", "20,18", "30,30", "40,41", "50,48"],
    ],
    ids=range(9),
)
def test_ordinary_rows_are_data(lines):
    assert found(*lines) == []


def test_a_total_among_a_group_called_mean():
    rows = ["mean,1,2", "mean,4,3", "mean,2,2", "median,5,7", "median,1,2", "Total,13,16"]
    assert found(HEADER, *rows) == [(5, "totals")]


@pytest.mark.parametrize("seed", range(40))
def test_random_samples_are_not_totals(seed):
    rng = np.random.default_rng(seed)
    height, (low, high) = rng.choice([6, 30, 3_000]), [(0, 2), (1, 6), (-20, 21), (0, 100)][seed % 4]
    true = rng.integers(low, high, height)
    predicted = np.where(rng.random(height) < 0.7, true, rng.integers(low, high, height))
    groups = Column(rng.choice(["", "mean", "total", "low", "high"], height) if height > 6 else "abcdef")
    table = Table(["g", "y", "p"], [groups, *map(Column.of_numbers, (true, predicted))], np.arange(height))
    assert suspect_rows(table, [1, 2]) == []


def test_edits_and_removed_rows_are_followed():
    table = table_of(split_columns("\n".join([HEADER, *NORTH, "Total,1,1", *SOUTH])))
    [suspect] = suspect_rows(table.taken(np.arange(1, 7)), [1, 2])
    assert suspect.row == 2 and "Row 5" in plain(suspect.phrase, "en") and "5" in plain(suspect.phrase, "zh")
    columns = [table.columns[0].with_texts(2, ["Sum", "x"]), *table.columns[1:]]
    assert [one.row for one in suspect_rows(Table(table.names, columns, table.lines), [1, 2])] == [2]


def test_a_total_among_names_that_all_say_total():
    rows = [f"total return {n},{n % 7},{n % 5}" for n in range(300)]
    assert found(HEADER, *rows, "Total,1,1") == [(300, "totals")]


def test_the_list_is_bounded():
    rows = found(HEADER, *[*NORTH, f"Subtotal,{OF_NORTH}"] * (MOST_SUSPECT_ROWS + 9))
    assert rows == [(4 * n + 3, "totals") for n in range(MOST_SUSPECT_ROWS)]
