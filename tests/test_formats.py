"""JSON and NumPy files give their tables, and whatever is not data is refused as what it is."""

import gzip
import io
import json
import pickle
import random
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from brought import cells, matrix, refusal_of, score
from editing import pasted, visited
from editing import score as page_score
from sklearn.metrics import classification_report, log_loss

from metrics_core import InputError
from metrics_core.locales import plain
from metrics_core.tables.formats import json_decoding
from metrics_core.tables.reading import ENCODINGS, parse_block, parse_file, parse_text, recognise
from metrics_core.tables.roles.role import Role


def frame(rows):
    return pd.DataFrame(
        {"text": ['a "},{" b],'] * rows, "y_true": np.arange(rows) % 3, "y_pred": np.arange(rows) / 4 + 0.125}
    )


def saved(save, *arrays, **named):
    save(file := io.BytesIO(), *arrays, **named)
    return file.getvalue()


WRITERS = {
    **{o: lambda df, o=o: df.to_json(orient=o) for o in ("records", "columns", "index", "split", "table")},
    "lines": lambda df: df.to_json(orient="records", lines=True),
    "lists": lambda df: json.dumps({**df.to_dict("list"), "model": "svm", "classes": ["a", "b"]}),
    "indented": lambda df: json.dumps({"version": 1, "results": df.to_dict("records")}, indent=2),
    "one after another": lambda df: "\n".join(json.dumps(row, indent=1) for row in df.to_dict("records")),
    "python": lambda df: str(df.head(400).to_dict("records")),
}


@pytest.mark.parametrize("rows", [4, 3000])
@pytest.mark.parametrize("form", WRITERS)
def test_json_in_any_orient(form, rows, monkeypatch):
    monkeypatch.setattr(json_decoding, "_WINDOW", 10_000)
    table = frame(min(rows, 400) if form == "python" else rows)
    [parsed] = parse_file(WRITERS[form](table).encode())
    assert not parsed.roles
    assert {name: cells(parsed)[name] for name in table} == table.astype(str).to_dict("list")


def test_missing_keys_and_nested_records():
    parsed = parse_text('{"y": "a", "out": {"pred": "a"}}\n{"y": null, "tags": ["b", "c"]}\n')
    assert cells(parsed) == {"y": ["a", ""], "out_pred": ["a", ""], "tags": ["", '["b", "c"]']}


def test_rows_are_paired_by_their_keys():
    parsed = parse_text('{"truth": {"a": 1, "b": 2}, "pred": {"b": 20, "a": 10}}')
    assert cells(parsed) == {"id": ["a", "b"], "truth": ["1", "2"], "pred": ["10", "20"]}
    assert refusal_of('{"truth": {"a": 1, "b": 2}, "pred": {"b": 20, "c": 10}}') == "json_keys"


def test_lists_of_probabilities():
    truth, probabilities = ["dog", "cat", "eel"], [[0.1, 0.7, 0.2], [0.5, 0.25, 0.25], [0.2, 0.2, 0.6]]
    records = [{"id": n, "label": truth[n], "probs": probabilities[n]} for n in range(3)]
    for value in records, {"label": truth, "probs": probabilities}:
        assert score(parse_text(json.dumps(value)), "log_loss") == log_loss(truth, probabilities)
    assert parse_text('[{"label": 0, "logits": [2, -1]}, {"label": 1, "logits": [0, 3]}]').are_logits


def test_a_pipeline_gives_predictions_and_no_truth():
    output = [{"label": "POSITIVE", "score": 0.99}, {"label": "NEGATIVE", "score": 0.7}]
    for text in json.dumps(output), str(output):
        assert parse_text(text).roles == [Role("prediction"), Role("score", is_confidence=True)]
    every = parse_text(json.dumps([output, output[::-1]]))
    assert [role.label for role in every.roles] == ["POSITIVE", "NEGATIVE"]
    assert list(cells(every).values()) == [["0.99"] * 2, ["0.7"] * 2]
    assert score(parse_text(f"y_true = ['POSITIVE'] * 2\npreds = {output}"), "accuracy_score") == 0.5
    assert not parse_text('[{"label": 1, "score": 0.9}, {"label": 0, "score": 0.6}]').roles


def test_numpy_files():
    def read(save, *arrays, **named):
        return parse_file(saved(save, *arrays, **named))[0]

    assert cells(read(np.save, np.array([0.1, 2], np.float32))) == {"1": ["0.1", "2"]}
    assert cells(read(np.save, np.asfortranarray([[1, 0], [2, 2], [0, 1]], ">i2")))["2"] == ["0", "2", "1"]
    records = np.array([("猫", b"a")], [("y_true", "U2"), ("y_pred", "S2")])
    assert cells(read(np.save, records)) == {"y_true": ["猫"], "y_pred": ["a"]}
    assert matrix(read(np.save, [[5, 1], [2, 7]])) == [[5, 1], [2, 7]]
    both = read(np.savez_compressed, y_true=[1, 0], probs=[[0.2, 0.8], [0.6, 0.4]], epoch=3)
    assert score(both, "log_loss") == log_loss([1, 0], [0.8, 0.4])


def zipped(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, "a,b")
    return file.getvalue()


def npy_header(shape):
    return saved(
        np.lib.format.write_array_header_1_0, {"descr": "<f8", "fortran_order": False, "shape": shape}
    )


REFUSED = [
    ("<!DOCTYPE html>\n<html><body>a,b</body></html>", "is.html"),
    ('<table border="1" class="dataframe">\n<tr><td>1</td></tr></table>', "is.html"),
    ('<?xml version="1.0"?>\n<rows/>', "is.xml"),
    (b"%PDF-1.7\n1 0 obj", "is.pdf"),
    (b"\x89PNG\r\n\x1a\n", "is.image"),
    (b"PAR1\x15\x04", "is.parquet"),
    (pickle.dumps([1, 2]), "is.pickle"),
    (zipped("model/data.pkl"), "is.pickle"),
    (gzip.compress(b"a,b"), "is.archive"),
    (
        'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    x = f([1, 2])',
        "is.traceback",
    ),
    ("ValueError: Found input variables with inconsistent numbers of samples: [3, 4]", "is.traceback"),
    ("Epoch 1/5\n60/60 [======] - 2s 3ms/step - loss: 0.61 - accuracy: 0.70\nEpoch 2/5", "is.log"),
    ("Epoch [1/5], Loss: 0.61\nEpoch [2/5], Loss: 0.52", "is.log"),
    ("epoch 1, loss 0.61, acc 0.7\nepoch 2, loss 0.52, acc 0.8", "is.log"),
    ("[0]\tvalidation_0-logloss:0.61\n[1]\tvalidation_0-logloss:0.52", "is.log"),
    ("{'loss': 0.6, 'learning_rate': 1e-05, 'epoch': 1.0}", "is.log"),
    ("epoch,loss,val_loss\n1,.9,.95\n2,.7,.8", "is.log"),
    (",loss,accuracy,val_loss,val_accuracy,lr\n0,.9,.5,.95,.4,.01\n1,.7,.6,.8,.5,.01", "is.log"),
    ("Hello, could you check it for me?\nI need the recall, thanks", "is.prose"),
    ("Hi, can you help\nI need the recall, thanks", "is.prose"),
    ("你好，请帮我看看\n我想算召回率，谢谢", "is.prose"),
    ("Accuracy: 0.93\nF1 score: 0.88", "is.results"),
    ("Hello, why is my F1 so low?\nI trained it twice, and the result is the same.", "is.prose"),
    ("我的模型准确率很高，但是召回率很低，这是为什么？", "is.prose"),
    (str(scipy.sparse.csr_matrix(np.eye(2))), "is.sparse"),
    ("  (0, 1)\t1\n  (1, 0)\t1", "is.sparse"),
    (saved(scipy.sparse.save_npz, scipy.sparse.csr_matrix(np.eye(2))), "is.sparse"),
    ("https://example.org/predictions.csv", "is.address"),
    ("\\begin{tabular}{cc}\n1 & 2 \\\\\n\\end{tabular}", "is.latex"),
    ("@relation iris\n@attribute a numeric\n@data\n1,2", "is.arff"),
    ("SELECT y, pred FROM results;", "is.other_code"),
    ('{"cells": [], "nbformat": 4}', "is.notebook"),
    (str(frame(100)[["y_true", "y_pred"]]), "shortened_table"),
    ("y_true,y_pred\n1,0\n...\n1,1", "shortened_table"),
    ("# A tibble: 50 × 2\n  obs pred\n  <dbl> <dbl>\n1 1 0\n# ℹ 49 more rows", "shortened_table"),
    (str(np.arange(2000)), "shortened"),
    (str(frame(100).y_true), "shortened"),
    ('[{"y": 1, "pred": 1},\n{"y": 1, "pr', "bad_json"),
    ('{"y": 1, "pred": 1}\n{"y": 1 "pred": 0}\n', "bad_json"),
    ('{"name": "run", "seed": 1}', "json_shape"),
    (saved(np.save, np.array([{}], object)), "npy_objects"),
    (saved(np.save, np.zeros((2, 2, 2))), "npy_dimensions"),
    (npy_header((10**12,)), "many_rows"),
    (npy_header((9,)), "bad_npy"),
    (saved(np.save, ["a"])[:-4] + b"\xff" * 4, "bad_npy"),
    ("y_true:\n- 1\n- 0\ny_pred:\n- 1\n- 1", "is.yaml"),
]


@pytest.mark.parametrize(("content", "id"), REFUSED, ids=[id for _, id in REFUSED])
def test_what_is_not_data_is_refused_as_what_it_is(content, id):
    assert refusal_of(content) == id
    if isinstance(content, str):
        assert refusal_of(content.encode()) == id


@pytest.mark.parametrize(
    "text",
    [
        "text,label,pred\nWhat is the answer to this?,1,0\nIt is in the post.,0,0",
        "This is what the review said.,1,0\nAnd this is the other one.,0,0",
        'code,y,pred\n"import os\nx = [1, 2]",1,0\n"y = f(x)",0,0',
        "y_true\ty_pred\n['a', 'b']\t['a']\n[]\t['b']",
        "['a', 'b']\t['a']\n['c']\t['a']",
        "y_true,y_pred\n<=50K,>50K\n>50K,>50K",
        "<=50K,>50K\n>50K,>50K",
        "Actual (kg),Predicted (kg)\n1,2\n3,4",
        "y_true,P(y=1)\n1,0.2\n0,0.4",
        "epoch,y,pred\n1,0,1\n2,1,1",
        "301 Q0 doc7 1 9.5 run\n301 Q0 doc2 2 8.1 run",
        "cat\ncat",
        "epoch,loss,predicted_loss\n1,2,3\n2,4,5",
    ],
    ids=range(13),
)
def test_a_table_is_a_table_whatever_its_cells_hold(text):
    assert recognise(text) == "table" and len(parse_text(text).content) == 2


@pytest.mark.parametrize(
    "text",
    [
        "obs,1,2,3\npred,1,2,5",
        "obs 1 2 3\npred 1 2 5",
        '[["obs", "pred"], [1, 1], [2, 2], [3, 5]]',
        "#> # A tibble: 3 × 2\n#>     obs  pred\n#>   <dbl> <dbl>\n#> 1     1     1\n#> 2     2     2\n"
        "#> 3     3     5",
    ],
    ids=range(4),
)
def test_other_layouts_of_a_table(text):
    found = cells(parse_text(text))
    assert (found["obs"], found["pred"]) == (["1", "2", "3"], ["1", "2", "5"])


def test_a_ranking_by_query_becomes_long_form():
    found = cells(parse_text('{"q1": {"d1": 2, "d2": 0}, "q2": {"d3": 1}}', "ndcg_score"))
    assert found == {
        "query_id": ["q1", "q1", "q2"],
        "doc_id": ["d1", "d2", "d3"],
        "relevance": ["2", "0", "1"],
    }


def test_the_encoding_is_reported_and_can_be_chosen():
    data = "y,pred\nmaçã,maçã\n".encode("cp1252")
    assert parse_file(data)[0].encoding in ENCODINGS and parse_file(b"y,pred\n1,2")[0].encoding == "utf_8"
    [parsed] = parse_file(data, encoding="cp1252")
    assert (cells(parsed)["y"], parsed.encoding) == (["maçã"], "cp1252")
    assert (
        refusal_of(data, encoding="utf_8")
        == refusal_of(b"y,pred\n1,2", encoding="utf_16")
        == "wrong_encoding"
    )
    assert refusal_of(data, encoding="rot13") == "unknown_encoding"


def test_a_plain_table_needs_no_other_reader():
    program = (
        "import sys; from metrics_core.tables.reading import parse_text; parse_text('y,pred\\n1,0');"
        "print([m for m in sys.modules if m.endswith(('tables.code', 'json_tables', 'numpy_files'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


SEEDS = [
    *[content for content, _ in REFUSED],
    *[write(frame(3)) for write in WRITERS.values()],
    "y = np.array([0, 2, 1])\np = np.array([[.7, .2, .1], [.1, .5, .4], [.2, .6, .2]])\n"
    "f1_score(y, p.argmax(axis=1), average='macro', labels=[0, 1])\nlog_loss(y, p[:, ::-1])",
    "y_true = [0] * 2 + [1]\nprobs = [0.2, 0.6, 0.7]\ny_pred = [1 if p > 0.5 else 0 for p in probs]",
    "df = pd.DataFrame({'y': [1, 0], 'p': [.2, .4]})\nfor t in [.3, .5]:\n    f1_score(df.y, df['p'] > t)",
    "import torchmetrics as tm\nm = tm.F1Score(task='multiclass', num_classes=2, average='none')\n"
    "m.update(torch.tensor([[1., 2], [3, 0]]), torch.tensor([0, 1]))\nm.compute()",
    "F.cross_entropy(torch.tensor([[1., 2], [3, 0]]), torch.tensor([0, 1]), weight=torch.ones(2))",
    "m = keras.metrics.AUC(num_thresholds=3)\nm.update_state([0, 1], [.2, .7], sample_weight=[1, 2])",
    "keras.losses.CategoricalCrossentropy()([[0, 1], [1, 0]], [[.2, .7], [.5, .5]])",
    "evaluate.load('f1').compute(references=[0, 1], predictions=[1, 1], pos_label=0)",
    "obs <- factor(c(1, 0, 1), levels = 1:0)\npred <- rep(c(1, 0), times = c(2, 1))\n"
    "confusionMatrix(pred, obs)",
    "> obs\n[1] a b\nLevels: a b\n> pred\n[1] a a",
    "          Reference\nPrediction no yes Sum\n       no  5   7 12\n       yes 1  3 4",
    "  a  b   <-- classified as\n 12  3 |  a = x\n  5 30 |  b = y",
    "TP=3 FP=1 FN=2 TN=5",
    "[[4 1]\n [2 5]]",
    classification_report([0, 1, 1, 2], [0, 1, 2, 2]),
    '[{"label": 1, "probs": [0.2, 0.8]}, {"label": 0, "probs": [0.6, 0.4]}]',
    saved(np.savez, y_true=[1, 0], y_pred=[1, 1]),
    saved(np.save, np.zeros(2, [("a", "f4"), ("b", "U2")])),
]
PIECES = [
    *",;\t|\"' \n[](){}=#.-:*$\\0129",
    "None",
    "nan",
    "1e999",
    "...",
    "'a'",
    "[]",
    "[[0]]",
    "{}",
    "猫",
    "-1",
    "9" * 30,
]


def mutated(rng):
    seed = rng.choice(SEEDS[-18:] if rng.random() < 0.7 else SEEDS)
    data = bytearray(seed.encode() if isinstance(seed, str) else seed)
    for _ in range(rng.randrange(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice(PIECES).encode() if rng.random() < 0.8 else data[other : other + rng.randrange(20)]
        data[at : at + rng.randrange(4)] = piece
    return bytes(data)


def read_or_refuse(data, wanted):
    recognise(text := data.decode(errors="replace"))
    parse_block(text)
    try:
        [parsed] = parse_file(data, wanted)
    except InputError as error:
        return not error.message("zh")
    assert all(plain(note, "zh") for note in parsed.content.notes)
    if hasattr(parsed.content, "columns"):
        assert {len(column) for column in parsed.content.columns} == {len(parsed.content)}
        assert (
            len(parsed.content.names)
            == len(parsed.content.columns)
            == len(parsed.roles or parsed.content.names)
        )
    return True


def test_damaged_input_gives_a_result_or_an_input_error():
    rng = random.Random(0)
    metrics = ["", "f1_score", "log_loss", "r2_score", "ndcg_score", "silhouette_score"]
    assert 100 < sum(read_or_refuse(mutated(rng), rng.choice(metrics)) for _ in range(1000)) < 900


def test_a_printed_data_frame_is_split_where_its_names_end():
    rng = random.Random(0)
    for _ in range(200):
        names = rng.choice([["actual", "predicted"], ["true label", "predicted label"], ["y", "y_pred"]])
        classes = rng.sample(["sea lion", "cat", "Iris setosa", "not spam", "1 star", "polar bear"], 2)
        height = rng.choice([3, 12])
        columns = {name: [*classes, *rng.choices(classes, k=height - 2)] for name in names}
        text = str(pd.DataFrame(columns))
        for copy in text, text.strip(), f"{text}\n\n[{height} rows x 2 columns]":
            assert list(cells(parse_text(copy)).items())[1:] == list(columns.items()), copy
    right = sum(a == b for a, b in zip(*columns.values(), strict=True))
    assert page_score(visited("accuracy_score", pasted(text))) == right / height


def test_wekas_predictions():
    text = """=== Predictions on test split ===

    inst#     actual  predicted error prediction
        1  1:sea cow  1:sea cow       0.9
        2      2:eel  1:sea cow   +   0.7
        3      2:eel      2:eel       1
"""
    assert cells(parse_text(text))["actual"] == ["sea cow", "eel", "eel"]
    assert page_score(visited("accuracy_score", pasted(text))) == 2 / 3


@pytest.mark.parametrize(
    ("rows", "read"),
    [
        ("$1,200;$1,210.50\n-$900;$-880", ["1200", "-900", "1210.50", "-880"]),
        ("1.200,50 €;3,5 €\n7 €;8 €", ["1200.50", "7", "3.5", "8"]),
        ("(2.25);(1.5)\n1,200.50;(0.5)", ["-2.25", "1200.50", "-1.5", "-0.5"]),
        ("($1,200); $(7.50)\n$900 ; $8.00 ", ["-1200", "900", "-7.50", "8.00"]),
        ("(1);(1,2)\n2;3\n4;5", ["(1)", "2", "4", "(1,2)", "3", "5"]),
        ("￥12;13\n￥14;15", ["12", "14", "13", "15"]),
        ("€1.200;€900\n€7;€8", ["€1.200", "€7", "€900", "€8"]),
        ("$12;£13\n$14;£15", ["$12", "$14", "£13", "£15"]),
    ],
)
def test_amounts_in_one_currency_are_numbers_unless_they_are_in_doubt(rows, read):
    columns = cells(parse_text(f"actual;forecast\n{rows}"))
    assert columns["actual"] + columns["forecast"] == read
