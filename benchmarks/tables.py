"""Large files to upload, drawn afresh at every run."""

import io
import json
import zipfile

import numpy as np
import openpyxl

MILLION = 1_000_000
rng = np.random.default_rng()


def _lists(columns):
    return [np.asarray(column).tolist() for column in columns.values()]


def as_csv(columns):
    line = ",".join(["{}"] * len(columns)) + "\n"
    return (line.format(*columns) + "".join(map(line.format, *_lists(columns)))).encode()


def as_json(columns):
    """A list of records."""
    records = [dict(zip(columns, row, strict=True)) for row in zip(*_lists(columns), strict=True)]
    return json.dumps(records, separators=(",", ":")).encode()


def as_xlsx(columns):
    """Columns of numbers. The sheet is written by hand, since openpyxl would take a minute."""
    empty, book = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(empty)
    header = "".join(f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in columns)
    cells = "".join(f'<c r="{chr(65 + n)}{{0}}"><v>{{{n + 1}}}</v></c>' for n in range(len(columns)))
    rows = "".join(map(f'<row r="{{0}}">{cells}</row>'.format, range(2, MILLION + 2), *_lists(columns)))
    sheet = (
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f'<sheetData><row r="1">{header}</row>{rows}</sheetData></worksheet>'
    )
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(book, "w", zipfile.ZIP_DEFLATED, True, 1) as new:
        for name in old.namelist():
            new.writestr(name, sheet if name.endswith("sheet1.xml") else old.read(name))
    return book.getvalue()


def measurements(rows=MILLION):
    true = rng.normal(50, 9, rows)
    return {"y_true": true.round(2), "y_pred": (true + rng.normal(0, 3, rows)).round(4)}


def models(count, rows=MILLION, classes=(0, 1), has_predictions=False, digits=6):
    """The truth, and each model's probability of the second class. The metrics disagree about the best."""
    true, names = rng.integers(0, 2, rows), np.array(classes)
    columns = {"y_true": names[true]}
    for n in range(count):
        logits = (1 + 3 * (n % 2)) * ((2 * true - 1) * (1 + n / 20) + rng.normal(0, 1.5, rows))
        chances = (1 / (1 + np.exp(-logits))).round(digits)
        columns[f"{chr(97 + n)}net_proba"] = chances
        if has_predictions:
            columns[f"{chr(97 + n)}net_pred"] = names[(chances >= 0.5).astype(int)]
    return columns


def class_scores(classes, rows):
    """Probabilities in ten-thousandths, which add up to 1 exactly."""
    shares = rng.multinomial(10_000, np.full(classes, 1 / classes), rows) / 10_000
    true = [f"c{n % classes}" for n in range(rows)]
    return {"y_true": true, **{f"p_c{n}": shares[:, n] for n in range(classes)}}


def points(rows, coordinates):
    places = {f"x{n}": rng.normal(0, 1, rows).round(3) for n in range(coordinates)}
    return {**places, "cluster": rng.integers(0, 5, rows)}
