"""A column behaves as a list of texts, whatever its layers, and its readings are those of each cell."""

import gc
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from metrics_core.inputs.typed import TypingError, parse_number, tidy
from metrics_core.tables.cells.column import MOST_FAULTS, MOST_PATCHES, Column, taken_together
from metrics_core.tables.formats.delimited import split_columns
from metrics_core.tables.table import table_of
from metrics_ui.table.sizes import held_bytes

TEXTS = [
    *[
        "",
        " ",
        "\u200b",
        "\u3000",
        "0",
        "-0",
        "1",
        "1.0",
        "+.5",
        "5.",
        ".",
        "-",
        "1e3",
        "1E-400",
        "1e999",
        "1/3",
    ],
    *[
        "50%",
        "%",
        "5%5",
        "0,5",
        "1,234",
        "１２",
        " 7 ",
        "nan",
        "inf",
        "1_000",
        "1e00001",
        "1.2.3",
        "1-2",
        "#N/A",
    ],
    *[
        "cat",
        "2024-01-05",
        "1e-2",
        "−3",
        "1。5",
        "\u200b4",
        "1 / -4",
        "猫1",
        "猫",
        "a\nb",
        "a long name of a class",
        "a long name of a clasp",
        "x" * 70,
        " " * 70 + "3",
        "9" * 61,
    ],
]


def value_of(text):
    try:
        return float(parse_number(text))
    except TypingError:
        return np.nan


def assert_holds(column, texts):
    assert list(column) == texts and column == Column(texts) and column.window(range(2, 5)) == texts[2:5]
    assert [column[row] for row in range(len(texts))[-3:]] == texts[-3:]
    different, codes = column.distinct()
    assert different == list(dict.fromkeys(texts)) and [different[code] for code in codes] == texts
    assert column.blanks().tolist() == [not tidy(text) for text in texts]
    numbers, expected = column.numbers(), np.array(list(map(value_of, texts)))
    np.testing.assert_array_equal(numbers.values, expected)
    assert list(numbers.faults) == np.flatnonzero(np.isnan(expected))[:MOST_FAULTS].tolist()


def any_column(rng):
    height = rng.choice([0, 1, 5, 40, 300])
    texts = rng.choices(rng.sample(TEXTS, rng.choice([2, 9, len(TEXTS)])), k=height)
    match rng.randrange(4):
        case 0:
            return Column.filled(text := rng.choice(TEXTS), height), [text] * height
        case 1:
            return Column.of_codes(TEXTS * 2, np.array(list(map(TEXTS.index, texts)), np.int8)), texts
        case 2:
            texts = rng.choices(["", "0", "1", "-2.5", "0.00001", "1e-7", "1e+200", "inf"], k=height)
            return Column.of_numbers(np.array([float(text or "nan") for text in texts])), texts
    return Column(texts), texts


def edited(rng, column, texts):
    match rng.randrange(4):
        case 0:
            rows = [rng.randrange(-1, len(texts)) for _ in range(rng.randrange(len(texts) + 3))]
            return column.taken(np.array(rows, int)), [[*texts, ""][row] for row in rows]
        case 1:
            other, more = any_column(rng)
            return column.followed_by(other), texts + more
        case 2:
            new = dict(zip(rng.sample(TEXTS, 9), rng.choices(TEXTS, k=9), strict=True))
            return column.mapped(new), [new.get(text, text) for text in texts]
    start = rng.randrange(len(texts) + 1)
    new = rng.choices(TEXTS, k=min(3, len(texts) - start))
    return column.with_texts(start, new), texts[:start] + new + texts[start + len(new) :]


@pytest.mark.parametrize("seed", range(60))
def test_any_edits_leave_every_version_as_a_list_would_be(seed):
    rng = random.Random(seed)
    versions = [any_column(rng)]
    for _ in range(8):
        versions.append(edited(rng, *versions[-1]))
    for column, texts in versions:
        assert_holds(column, texts)
        assert (column == versions[-1][0]) == (texts == versions[-1][1])


def test_long_columns_and_long_edits():
    rng = random.Random(0)
    texts = rng.choices(TEXTS[:-3], k=20_000) + [f"{n}.5" for n in range(20_000)]
    column = Column(texts)
    for start, count in (7, 300), (30_000, 9), (5_000, 300), (100, MOST_PATCHES + 1):
        assert count != 9 or len(column.patches) > 200
        texts[start : start + count] = rng.choices(TEXTS, k=count)
        column = column.with_texts(start, texts[start : start + count])
        assert_holds(column, texts)
    assert column != column.taken(np.append(np.arange(39_999), 0))


def test_decimals_are_rounded_exactly_as_python_rounds_them():
    rng = np.random.default_rng(0)
    floats = (rng.normal(size=20_000) * 10.0 ** rng.integers(-8, 19, 20_000)).tolist()
    texts = [format(value, style) for style in ("", ".2f", ".18e", ".17f") for value in floats]
    # Halfway between two floats, and just to either side.
    texts += [f"{2**52 + n}.{tail}" for n in range(300) for tail in ("5", "499", "501")]
    texts += [str(2**power + step) for power in range(53, 66) for step in (1, 2 ** (power - 53), -1)]
    assert Column(texts).numbers().values.tolist() == list(map(float, texts))
    percentages = [f"{value:.3f}%" for value in floats[:2_000]]
    assert Column(percentages).numbers().values.tolist() == list(map(value_of, percentages))


def test_a_good_cell_after_many_bad_ones_is_read():
    values = Column([*["?"] * 5_000, "1/4", "0,5"]).numbers().values
    assert values[-2:].tolist() == [0.25, 0.5] and np.isnan(values[:-2]).all()


def test_what_cannot_be_sent_to_a_browser_is_replaced():
    assert list(Column(["a\0b", "\ud800", ""]).with_texts(2, ["\0"])) == ["a\ufffdb", "?", "\ufffd"]


def test_rows_outside_a_column_are_an_error():
    column = Column(["a", "b"])
    for misuse in lambda: column[2], lambda: column.taken(np.array([2])), lambda: column.with_texts(1, "cd"):
        with pytest.raises(IndexError):
            misuse()


def test_a_column_written_over_is_held_as_compactly_as_one_read_from_a_file():
    texts = [f"{n}.5" for n in range(1_000)]
    written = Column.filled("", 1_000).with_texts(0, texts)
    assert list(written) == texts and held_bytes(written) < 1.5 * held_bytes(Column(texts))


@pytest.mark.parametrize("late", [1, 50])
def test_texts_that_first_appear_late_keep_their_order(late):
    codes = np.array([1] * 2_000 + list(range(late + 1, 1, -1)))
    texts, found = Column.of_codes([f"c{n}" for n in range(late + 3)], codes).distinct()
    assert texts == [f"c{n}" for n in dict.fromkeys(codes.tolist())]
    assert [texts[n] for n in found] == [f"c{n}" for n in codes]
    for most in 1, 2, 30, 2_000:
        assert Column(f"c{n}" for n in codes).first_distinct(most) == texts[:most]
    assert Column(f"c{n // 2}" for n in range(100)).first_distinct(3) == ["c0", "c1", "c2"]


def test_edits_and_filters_share_what_is_stored():
    rows = 50_000
    columns = [Column(f"{n}.{place}" for n in range(rows)) for place in range(3)]
    for column in columns:
        column.numbers()
    fewer = taken_together([*columns[:2], columns[2].with_texts(9, ["x"])], np.arange(1, rows))
    fewest = taken_together(fewer, np.arange(1, rows - 1))
    assert fewest[2][7] == "x" and fewest[0].numbers().values[0] == 2
    assert held_bytes(columns + fewer + fewest) - held_bytes(columns) == pytest.approx(2 * 4 * rows, rel=0.01)
    assert held_bytes([Column.filled("1", 10**6)]) < 2_000


def test_held_bytes_is_the_memory_that_a_table_keeps():
    text = "id,y_true,y_pred\n" + "".join(f"{n},c{n % 3},{n / 7}\n" for n in range(50_000))
    table_of(split_columns(text[:999])).columns[1].distinct()
    tracemalloc.start()
    columns = table_of(split_columns(text)).columns[1:]
    columns[0].distinct(), columns[1].numbers(), columns[1].blanks()
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held_bytes(columns) == pytest.approx(kept, rel=0.05) and kept < 45 * 50_000


def test_tables_need_no_pyarrow():
    program = (
        "import sys, pkgutil, importlib; sys.modules['pyarrow'] = sys.modules['pandas'] = None;"
        "import metrics_core.tables as tables;"
        "modules = pkgutil.walk_packages(tables.__path__, 'metrics_core.tables.');"
        "[importlib.import_module(module.name) for module in modules];"
        "columns = tables.formats.delimited.split_columns('y;pred\\n' + '1,5;2\\n' * 99);"
        "table = tables.table.table_of(columns);"
        "print(table.columns[0].numbers().values.sum())"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parent.parent)
        == b"148.5\n"
    )
