"""In the browser's Python, files, pastes, tab storage and links give what they give natively."""

import io
import json

import numpy as np
import openpyxl
import portable
import pytest
import sklearn.metrics
from test_links import PINNED, PINNED_2, packed

MAE = "mean_absolute_error"
TRUE, PREDICTED = [3_000_000_000, 2, 7], [1_000_000_000, 4, 6]
ROWS = list(zip(TRUE, PREDICTED, strict=True))


def csv(rows):
    return "\n".join(["y_true,y_pred", *[f"{true},{predicted}" for true, predicted in rows]])


def workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [("y_true", "y_pred"), *ROWS]:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def npy():
    stream = io.BytesIO()
    np.save(stream, np.array(ROWS, [("y_true", "<i8"), ("y_pred", "<i8")]))
    return stream.getvalue()


def npz():
    stream = io.BytesIO()
    np.savez_compressed(stream, y_true=TRUE, y_pred=PREDICTED)
    return stream.getvalue()


SAME_DATA = {
    "csv": lambda: csv(ROWS).encode(),
    "utf-16": lambda: csv(ROWS).encode("utf-16"),
    "pasted table": lambda: csv(ROWS).replace(",", "\t"),
    "xlsx": workbook,
    "json": lambda: json.dumps({"y_true": TRUE, "y_pred": PREDICTED}).encode(),
    "npy": npy,
    "npz": npz,
    "python": lambda: f"y_true = {TRUE}\ny_pred = {PREDICTED}",
    "r": lambda: f"y_true <- c{tuple(TRUE)}\ny_pred <- c{tuple(PREDICTED)}",
    "product": lambda: f"y_true = np.array([50000, 1, 7]) * [60000, 2, 1]\ny_pred = {PREDICTED}",
    "cast": lambda: f"y_true = np.array([3e9, 2, 7]).astype(int)\ny_pred = {PREDICTED}",
    "range": lambda: f"y_true = np.arange(2, -1, -1) * [1500000000, 2, 0] + [0, 0, 7]\ny_pred = {PREDICTED}",
}


@pytest.mark.parametrize("format", SAME_DATA)
def test_every_format_is_read(pyodide, format):
    score, _ = pyodide.call(portable.brought, MAE, SAME_DATA[format]())
    assert score == pytest.approx(2_000_000_003 / 3, rel=1e-15)


def test_pasted_scores_are_cut_at_a_threshold(pyodide):
    code = "y_true = [0, 1, 1]\np = np.array([0.2, 0.9, 0.4])\naccuracy_score(y_true, (p > 0.5).astype(int))"
    assert pyodide.call(portable.brought, "accuracy_score", code)[0] == 2 / 3


@pytest.mark.parametrize(("encoding", "names"), [("gb18030", ("猫", "狗")), ("cp1252", ("café", "thé"))])
def test_a_file_that_is_not_utf_8_keeps_its_labels(pyodide, encoding, names):
    rows = [names, names[::-1], names[:1] * 2, names[1:] * 2]
    score, columns = pyodide.call(portable.brought, "accuracy_score", csv(rows).encode(encoding))
    assert score == 0.5 and list(zip(*columns, strict=True)) == rows


@pytest.mark.parametrize(
    "text",
    [
        '{"y_true": ' + "[" * 100_000 + "]" * 100_000 + "}",
        "y_true = [1]\ny_pred = " + "[" * 150 + "]" * 150,
        "y_true = [1]\ny_pred = " + "-" * 100_000 + "1",
        "y_true = [1]\ny_pred = " + "[1] + " * 50_000 + "[1]",
        "y_true <- c(1)\ny_pred <- " + "c(" * 20_000 + "1" + ")" * 20_000,
        "y_true = list(range(10**10))\ny_pred = [0] * 10**10",
    ],
    ids=["json", "lists", "signs", "sum", "r", "range"],
)
def test_input_too_deep_or_long_is_refused_and_python_lives(pyodide, text):
    assert isinstance(portable.brought(MAE, text), str)
    assert isinstance(pyodide.call(portable.brought, MAE, text), str)


def test_brackets_in_labels_and_long_flat_code_are_not_too_deep(pyodide):
    intervals = json.dumps({"y_true": ["[0, 5)"] * 2000, "y_pred": ["[0, 5)", "[5, 9)"] * 1000})
    code = f"y_true = {' + '.join(['[-1] * 20'] * 50)}\ny_pred = {[-1, 1] * 500}"
    assert [pyodide.call(portable.brought, "accuracy_score", t)[0] for t in (intervals, code)] == [0.5, 0.5]


@pytest.fixture(scope="module")
def long_table():
    rng = np.random.default_rng(0)
    true, other = rng.choice(["cat", "dog", "guinea pig"], (2, 300_000))
    predicted = np.where(rng.random(len(true)) < 0.7, true, other)
    return true, predicted, csv(zip(true.tolist(), predicted.tolist(), strict=True)).encode()


def test_a_long_file_of_labels_is_scored(pyodide, long_table):
    true, predicted, content = long_table
    score, _ = pyodide.call(portable.brought, "matthews_corrcoef", content)
    assert score == pytest.approx(sklearn.metrics.matthews_corrcoef(true, predicted), rel=1e-12)


def test_a_long_file_of_numbers_is_read_to_the_last_digit(pyodide):
    rows = np.random.default_rng(0).lognormal(0, 8, (100_000, 2))
    score, _ = pyodide.call(portable.brought, "median_absolute_error", csv(rows.tolist()).encode())
    assert score == np.median(np.abs(rows[:, 0] - rows[:, 1]))


def test_tab_storage_opens_on_the_other_platform(pyodide, long_table):
    events = [{"do": "remove_row", "row": 1}, {"do": "set", "row": 0, "column": 1, "text": "猫"}]
    name, content = "accuracy_score", long_table[2]
    outcome, *ours = portable.stored(name, content, events)
    same, *theirs = pyodide.call(portable.stored, name, content, events)
    assert outcome[1][1][0] == "猫"
    assert outcome == same == pyodide.call(portable.restored, name, *ours) == portable.restored(name, *theirs)


@pytest.mark.parametrize("token", [*PINNED, *PINNED_2], ids=lambda token: token[:12])
def test_released_links_open_the_same(pyodide, token):
    record = pyodide.call(portable.opened, token)
    assert isinstance(record, dict) and record == portable.opened(token)


def test_a_link_that_nests_too_deeply_is_called_damaged(pyodide):
    assert pyodide.call(portable.opened, packed(b"[" * 50_000)) == portable.opened("2.broken")


def test_a_link_opens_on_the_other_platform(pyodide):
    arguments = "accuracy_score", csv([("猫", "狗"), ("狗", "狗"), ("3000000000", "猫")])
    record = portable.opened(pyodide.call(portable.link_to, *arguments))
    assert record == pyodide.call(portable.opened, portable.link_to(*arguments))
    assert "3000000000" in str(record)
