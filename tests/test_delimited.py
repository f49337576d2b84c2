"""However a file is cut into chunks, and whichever way each is split, the table is the same."""

import csv
import io
import random

import pytest

from metrics_core import InputError
from metrics_core.tables.formats import csv_rows, delimited
from metrics_core.tables.limits import LONGEST_LINE
from metrics_core.tables.table import table_of

CELLS = [
    "",
    "a",
    "b",
    "1",
    "0.5",
    "1,5",
    "猫",
    " x ",
    "\u3000y\xa0",
    'say "hi"',
    '"',
    "two\nlines",
    "a;b",
    "z" * 70,
]


def outcome(text):
    try:
        table = table_of(delimited.split_columns(text))
    except InputError as error:
        return error.message("en")
    return list(table.names), table.lines.tolist(), list(map(list, table.columns))


def any_file(rng):
    width = rng.randrange(2, 5)
    rows = [["y_true", "y_pred", "c", "d"][:width], *[["p"] * width] * 40]
    rows += [["q", *rng.choices(CELLS, k=width - 1)] for _ in range(rng.randrange(12))]
    style = {
        "delimiter": rng.choice(",;\t"),
        "quoting": rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
        "lineterminator": rng.choice(["\n", "\r\n"]),
    }
    csv.writer(saved := io.StringIO(), **style).writerows(rows)
    return saved.getvalue(), rows


@pytest.mark.parametrize("seed", range(8))
def test_every_way_of_splitting_agrees(seed, monkeypatch):
    rng = random.Random(seed)
    for _ in range(25):
        text, rows = any_file(rng)
        assert outcome(text)[2] == [
            [cell.strip() for cell in column] for column in zip(*rows[1:], strict=True)
        ]
        for _ in range(rng.randrange(4)):
            at = rng.choice([0, rng.randrange(len(text) // 2, len(text))])
            text = text[:at] + rng.choice(['"', ' "', ",", ";", "\n", "\r", "Title, a; b\n"]) + text[at:]
        expected = outcome(text)
        with monkeypatch.context() as patched:
            patched.setattr(delimited, "_CHUNK", rng.randrange(1, 60))
            patched.setattr(delimited, "_CHUNK_PER_COLUMN", 0)
            assert outcome(text) == expected
            patched.setattr(csv_rows, "regular_rows", lambda *_: None)
            assert outcome(text) == expected


def test_number_styles_hold_down_a_long_file():
    rows = [(f"{n}.{n % 1000:03},5", f"-0,{n:03}") for n in range(1, 999)] * 20
    _, _, columns = outcome("y_true;y_pred\n" + "".join(f"{a};{b}\n" for a, b in rows))
    assert columns == [
        [cell.replace(".", "").replace(",", ".") for cell in c] for c in zip(*rows, strict=True)
    ]


@pytest.mark.parametrize(
    ("last", "words"),
    [
        ('1,"2\n' + "3,4\n" * 99_999, "quotation"),
        ("1," + "2" * 200_000 + "\n", "too long"),
        ("," * 2 * LONGEST_LINE, "too long"),
        ('"1,"2"\n', "quotation"),
        ("1,2,3\n", "more cells"),
    ],
    ids=range(5),
)
def test_a_fault_far_down_is_given_its_row(last, words):
    message = outcome("y_true,y_pred\n" + "1,2\n" * 150_000 + last)
    assert words in message and "150002" in message.replace(",", "")


def test_a_name_may_hold_a_space_where_wider_ones_set_the_columns_apart():
    columns = delimited.split_columns("Instance  True Class  M1\n1         +           0.81\n2  -  0.42\n")
    assert [column.window(range(2)) for column in columns] == [
        ["Instance", "1"],
        ["True Class", "+"],
        ["M1", "0.81"],
    ]
