"""Printed confusion matrices and classification reports give their counts."""

import io
import itertools
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest
from brought import matrix, note_ids, refusal_of
from editing import layout, pasted, score, upload, visited
from sklearn.metrics import classification_report, confusion_matrix

from metrics_core import InputError
from metrics_core.tables.parsed import Counts
from metrics_core.tables.reading import parse_file, parse_text, recognise

COUNTS = [[12, 3], [5, 30]]


def rows_of(counts, classes):
    pairs = [
        (a, b)
        for a, row in zip(classes, counts, strict=True)
        for b, n in zip(classes, row, strict=True)
        for _ in range(n)
    ]
    return [list(side) for side in zip(*pairs, strict=True)]


TRUE, PREDICTED = map(pd.Series, rows_of(COUNTS, ["ham", "spam"]))
CROSSTAB = pd.crosstab(TRUE, PREDICTED, rownames=["Actual"], colnames=["Predicted"], margins=True)


@pytest.mark.parametrize(
    "text",
    [
        str(np.array(COUNTS)),
        repr(np.array(COUNTS, np.int32)),
        str(np.array(COUNTS, float)),
        "tensor([[12,  3],\n        [ 5, 30]])",
        "Confusion Matrix:\n[[12  3]\n [ 5 30]]\nAccuracy: 0.84",
        "Confusion matrix : \n [[12  3]\n [ 5 30]]",
        "print(confusion_matrix(a, b))\n[[12  3]\n [ 5 30]]",
        "cm = np.array([[12, 3], [5, 30]])\ntn, fp, fn, tp = cm.ravel()",
        "12 3\n5 30",
        "12 3\n5 30\n\nAccuracy: 0.84",
        "C = [12 3; 5 30];",
        '{"accuracy": 0.84, "confusion_matrix": [[12, 3], [5, 30]]}',
        "12\t3\t15\n5\t30\t35\n17\t33\t50",
        "混淆矩阵\n12,3\n5,30",
        "     [,1] [,2]\n[1,]   12    3\n[2,]    5   30",
        str(pd.DataFrame(COUNTS)),
        str(pd.crosstab(*rows_of(COUNTS, [0, 1]))),
    ],
    ids=range(17),
)
def test_without_named_axes_the_rows_are_the_truth(text):
    parsed = parse_text(text, "f1_score")
    assert (matrix(parsed), parsed.content.classes, parsed.content.is_orientation_assumed) == (
        COUNTS,
        ("0", "1"),
        True,
    )


CARET = """Confusion Matrix and Statistics

          Reference
Prediction ham spam
      ham   12    5
      spam   3   30

               Accuracy : 0.84
                 95% CI : (0.7089, 0.9283)
    No Information Rate : 0.7
    P-Value [Acc > NIR] : 0.01825

            Sensitivity : 0.8000
       'Positive' Class : ham
"""


@pytest.mark.parametrize(
    "text",
    [
        CARET,
        "#>           Truth\n#> Prediction ham spam\n#>       ham   12    5\n#>       spam   3   30",
        "> table(actual, pred)\n      pred\nactual ham spam\n  ham   12    3\n  spam   5   30",
        "      y_test\ny_pred ham spam Sum\n  ham   12    5  17\n  spam   3   30  33\n  Sum   15   35  50",
        "=== Confusion Matrix ===\n\n  a  b   <-- classified as\n 12  3 |  a = ham\n  5 30 |  b = spam\n",
        str(CROSSTAB),
        "n=50\tPredicted: ham\tPredicted: spam\t\nActual: ham\t12\t3\t15\nActual: spam\t5\t30\t35\n\t17\t33",
        str(CROSSTAB.T),
        CROSSTAB.to_csv(),
        CROSSTAB.T.to_csv(sep=";"),
        "\t\tPredicted\t\n\t\tham\tspam\nActual\tham\t12\t3\n\tspam\t5\t30",
        ",Predicted: spam,Predicted: ham,Total\nActual: ham,3,12,15\nActual: spam,30,5,35",
        "| | Actual ham | Actual spam |\n|--|--|--|\n| **Predicted ham** | 12 | 5 |\n"
        "| **Predicted spam** | 3 | 30 |",
        "Predicted \\ Actual,ham,spam\nham,12,5\nspam,3,30",
        "             Predicted ham  Predicted spam\nActual ham              12               3\n"
        "Actual spam 5 30",
        "           pred:ham  pred:spam\ntrue:ham         12          3\ntrue:spam         5         30",
        "\ttrue ham\ttrue spam\tclass precision\npred. ham\t12\t5\t70.59%\npred. spam\t3\t30\t90.91%\n"
        "class recall\t80.00%\t85.71%",
        "真实\\预测,ham,spam,合计\nham,12,3,15\nspam,5,30,35\n合计,17,33,50",
        "\t实际为ham\t实际为spam\n预测为ham\t12\t5\n预测为spam\t3\t30",
    ],
    ids=range(19),
)
def test_named_axes_are_followed(text):
    parsed = parse_text(text, "mean_absolute_error")
    assert (matrix(parsed), parsed.content.classes, parsed.content.is_orientation_assumed) == (
        COUNTS,
        ("ham", "spam"),
        False,
    )
    assert recognise(text) == "matrix" and parsed.positive == ("ham" if text == CARET else None)


@pytest.mark.parametrize(
    "classes", [["not spam", "spam"], [False, True], [2, 10], ["正类", "负类"], ["Real", "Zany"]]
)
def test_any_class_names_in_a_crosstab(classes):
    true, predicted = rows_of(COUNTS, classes)
    parsed = parse_text(str(pd.crosstab(pd.Series(predicted, name="pred"), pd.Series(true, name="truth"))))
    assert (matrix(parsed), parsed.content.classes) == (COUNTS, tuple(map(str, classes)))


def test_a_class_that_was_never_predicted_gets_its_column():
    text = str(pd.crosstab(pd.Series(list("abcc"), name="actual"), pd.Series(list("acca"), name="predicted")))
    assert matrix(parse_text(text)) == [[1, 0, 0], [0, 0, 1], [1, 0, 1]]


def test_a_matrix_in_a_workbook():
    book = openpyxl.Workbook()
    for row in (
        ["Results"],
        [],
        [None, None, "Actual"],
        [None, None, "b", "a"],
        ["Predicted", "b", 12, 5],
        [None, "a", 3, 30],
    ):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    [parsed] = parse_file(saved.getvalue())
    assert (matrix(parsed), parsed.content.classes, parsed.title) == (COUNTS, ("b", "a"), "Sheet")


@pytest.mark.parametrize(
    "text",
    [
        "TP=30 FP=3 FN=5 TN=12",
        "tp = 30\ntn = 12\nfp = 3\nfn = 5\nprecision = tp / (tp + fp)",
        "True Positives (TP): 30, False Positives (FP): 3, True Negatives (TN): 12, False Negatives (FN): 5.",
        "My model has 30 true positives, 3 false positives, 5 false negatives and 12 true negatives.",
        "tn, fp, fn, tp = 12, 3, 5, 30",
        "TP,FP,FN,TN\n30,3,5,12",
        "TP 30 FP 3 FN 5 TN 12",
        "TP\t30\nFP\t3\nFN\t5\nTN\t12",
        ",Predicted yes,Predicted no\nActual yes,30 (TP),5 (FN)\nActual no,3 (FP),12 (TN)",
        "真阳性：30，假阳性：3，假阴性：5，真阴性：12",
        '{"tp": 30, "fp": 3, "fn": 5, "tn": 12}',
    ],
    ids=range(11),
)
def test_the_four_outcomes(text):
    parsed = parse_text(text)
    assert (matrix(parsed), parsed.positive) == (COUNTS, "1")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("12 3\n5 30", "mean_absolute_error"),
        ("[[12, 3], [5, 30]]", "silhouette_score"),
        ("[0, 2]\n[2, 2]", "f1_score"),
        ("1,0\n1,1", "f1_score"),
        ("y_true = [[2, 0], [1, 3]]\ny_pred = [[2, 1], [1, 3]]", ""),
        ("cm = [[2, 0], [1, 3]]\ny_true = [0, 1]\ny_pred = [1, 1]", "f1_score"),
        ("y_true,cat,dog\ncat,0.7,0.3\ndog,0.4,0.6", "log_loss"),
        ("y_true,y_pred\n0,1\n1,1\n2,2", "f1_score"),
        ("actual,predicted\na,b\nb,a\n3,4", "f1_score"),
        ("id,y,pred,outcome\n1,1,1,TP\n2,0,1,FP\n3,1,0,FN\n4,0,0,TN", "f1_score"),
        ("y pred outcome\n2 2 TP\n1 2 FP\n2 1 FN\n1 1 TN", "f1_score"),
        ("outcome,y,pred\nTP,1,1\nFP,0,1\nFN,1,0\nTN,0,0", "f1_score"),
    ],
    ids=range(12),
)
def test_data_is_not_taken_for_a_matrix(text, wanted):
    assert not isinstance(parse_text(text, wanted).content, Counts)


def test_no_ordinary_table_is_taken_for_a_matrix():
    rng = random.Random(0)
    kinds = [
        ["0", "1"],
        ["0", "1", "2"],
        ["a", "b"],
        ["0.2", "0.9", "1"],
        ["True", "False"],
        ["TP", "FP", "FN"],
    ]
    names = ["y_true", "y_pred", "actual", "predicted", "label", "id", "p", "count", "x"]
    for _ in range(1500):
        columns = [rng.choice(kinds[: rng.choice([1, 2, 6])]) for _ in range(rng.randint(2, 4))]
        rows = [[rng.choice(kind) for kind in columns] for _ in range(rng.randint(2, 7))]
        if rng.random() < 0.3:
            rows = [[str(n), *row] for n, row in enumerate(rows)]
        if len(rows) == len(rows[0]) or rng.random() < 0.7:
            rows.insert(0, rng.sample(names, len(rows[0])))
        text = "\n".join(map(rng.choice([",", "\t", " "]).join, rows))
        assert recognise(text) == "table" and not isinstance(parse_text(text, "f1_score").content, Counts), (
            text
        )


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("Confusion matrix:\n[[0.8 0.2]\n [0.1 0.9]]", "not_counts"),
        (",Predicted a,Predicted b\nActual a,0.8,0.2\nActual b,0.1,0.9", "not_counts"),
        (",a,b,Total\na,1,2,3\nb,3,4,8", "matrix_totals"),
        ("          Reference\nPrediction cat dog\n         0  5   1\n         1  2   7", "matrix_classes"),
        (CARET + CARET.replace("12", "13"), "several_matrices"),
        ("TP=3 FP=1 FN=2", "missing_outcome"),
        (",Cat,Dog\nTest positive,41,9\nTest negative,6,24", "matrix_classes"),
        ("     Reference\nPrediction a b c\n a 5 1 0\n b 1 5 0\n c 2 1", "bad_matrix"),
        ("Train:\n[[41 9]\n [6 24]]\nTest:\n[[4 1]\n [2 5]]", "several_matrices"),
        (str(np.full((31, 31), 2)), "large_matrix"),
    ],
    ids=range(10),
)
def test_a_doubtful_matrix_is_refused(text, id):
    assert refusal_of(text, "f1_score") == id


def test_blanks_short_names_and_missing_row_labels():
    assert matrix(parse_text(",a,b,c\na,5,,1\nb,,4,\nc,2,,7")) == [[5, 0, 1], [0, 4, 0], [2, 0, 7]]
    assert matrix(parse_text(",Pred Neg,Pred Pos\nActual Positive,3,12\nActual Negative,30,5")) == COUNTS
    assert matrix(parse_text("Actual no,Actual yes\n12,5\n3,30")) == COUNTS


def test_forms_of_a_report():
    sides = rows_of(COUNTS, ["not spam", "spam"])
    as_dict = classification_report(*sides, output_dict=True)
    lines = classification_report(*sides).splitlines()
    old = "\n".join([*lines[:5], lines[-1].replace("weighted avg", "avg / total")])
    frame = pd.DataFrame(as_dict).T
    for text in classification_report(*sides, digits=4), old, str(as_dict), str(frame), frame.to_csv():
        parsed = parse_text(text)
        assert (matrix(parsed), parsed.content.classes, note_ids(parsed)) == (
            COUNTS,
            ("not spam", "spam"),
            ["recovered"],
        )


def test_counts_are_recovered_exactly_when_they_are_the_only_ones():
    """Every matrix with these supports is printed, so the reports that two of them share are known."""
    rows = [[row for row in itertools.product(range(n + 1), repeat=3) if sum(row) == n] for n in (1, 2, 3)]
    by_report = {}
    for counts in itertools.product(*rows):
        text = classification_report(*rows_of(counts, "abc"), zero_division=0)
        by_report.setdefault(text, []).append([list(row) for row in counts])
    for text, matrices in by_report.items():
        if len(matrices) == 1:
            assert matrix(parse_text(text)) == matrices[0]
        else:
            assert refusal_of(text) in ("report_confusions", "report_rounded")
    assert {len(matrices) > 1 for matrices in by_report.values()} == {False, True}


def test_recovered_counts_are_never_wrong():
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(40):
        size = rng.integers(2, 5)
        counts = rng.integers(0, rng.choice([2, 9, 90]), (size, size)) + np.diag(rng.integers(1, 300, size))
        try:
            found = matrix(
                parse_text(classification_report(*rows_of(counts, range(size)), digits=rng.integers(2, 5)))
            )
        except InputError as error:
            outcomes.add(error.id)
        else:
            assert found == counts.tolist()
            outcomes.add("recovered")
    assert outcomes == {"recovered", "table.report_rounded", "table.report_confusions"}


def test_a_matrix_beside_a_report_takes_its_names():
    counts = [[50, 4, 3], [6, 70, 2], [5, 9, 40]]
    sides = rows_of(counts, ["a b", "c", "d"])
    report = classification_report(*sides)
    for printed in confusion_matrix(*sides), confusion_matrix(*sides).T:
        parsed = parse_text(f"{report}\nConfusion matrix:\n{printed}")
        assert (matrix(parsed), parsed.content.classes, parsed.content.is_orientation_assumed) == (
            counts,
            ("a b", "c", "d"),
            False,
        )
    assert refusal_of(f"{np.array(counts) + 1}\n{report}") == "report_other_matrix"
    assert refusal_of(report.replace("57", "58")) == "report_inconsistent"
    assert refusal_of(classification_report([[1, 0], [1, 1]], [[1, 1], [0, 1]])) == "report_partial"


def recalls(text):
    """Recall when the text is uploaded, put in the panel, and pasted into a cell of either layout."""
    ways = (
        [{"do": "paste_table", "text": text}],
        [pasted(text)],
        [layout("matrix"), pasted(text)],
    )
    sessions = [upload(visited("recall_score"), text), *(visited("recall_score", *way) for way in ways)]
    return list(map(score, sessions))


PAIRS = pd.DataFrame(dict(zip(["y_true", "y_pred"], rows_of(COUNTS, [0, 1]), strict=True)))


@pytest.mark.parametrize(
    "text",
    [
        "print(confusion_matrix(y_test, y_pred))\n[[12  3]\n [ 5 30]]",
        ">>> confusion_matrix(y_test, y_pred, labels=[1, 0])\narray([[30,  5],\n       [ 3, 12]])",
        "print(confusion_matrix(y_test, y_pred, labels=np.array([1, 0])))\n[[30  5]\n [ 3 12]]",
        "order = ['yes', 'no']\nprint(confusion_matrix(y, y_hat, labels=order))\n[[30  5]\n [ 3 12]]",
        "print(confusion_matrix(model.predict(X_test), y_test))\n[[12  5]\n [ 3 30]]",
        "print(confusion_matrix(y_pred=p, y_true=t))\n[[12  3]\n [ 5 30]]",
        "print(confusion_matrix(y_test, y_pred).T)\n[[12  5]\n [ 3 30]]",
        "> table(pred, d$y)\n   \n     0  1\n  0 12  5\n  1  3 30",
        "> table(test$y, prob > 0.5)\n   \n    FALSE TRUE\n  0    12    3\n  1     5   30",
        "# rows = predicted, columns = actual\ncm = np.array([[12, 5], [3, 30]])",
        "# predictions in rows, truth in columns\ncm = [[12, 5], [3, 30]]",
        "# 行是预测值，列是真实值\ncm = [[12, 5], [3, 30]]",
        "\tDisease +\tDisease -\nTest +\t30\t3\nTest -\t5\t12",
        ",Test negative,Test positive,Total\nCancer,5,30,35\nNo cancer,12,3,15",
        "               Disease  No disease\nTest positive       30           3\n"
        "Test negative        5          12",
        "\t金标准阳性\t金标准阴性\n试验阳性\t30\t3\n试验阴性\t5\t12",
        "Test \\ Disease,Present,Absent\nPositive,30,3\nNegative,5,12",
        "          Reference\nPrediction no yes\n         0 12   5\n         1  3  30",
        str(PAIRS.value_counts()),
        str(PAIRS.groupby(["y_pred", "y_true"]).size()),
        PAIRS.assign(y_pred=PAIRS.y_pred > 0).value_counts().to_string(),
    ],
    ids=range(21),
)
def test_what_the_text_says_about_axes_and_classes_is_followed(text):
    assert not parse_text(text, "recall_score").content.is_orientation_assumed
    assert recalls(text) == [30 / 35] * 4


@pytest.mark.parametrize(
    "text",
    [
        "Confusion Matrix:\n [[12  3]\n [ 5 30]]\nAccuracy: 0.84",
        "    FALSE TRUE\n  0    12    3\n  1     5   30",
        ">>> confusion_matrix(preds, target, task='binary')\ntensor([[12,  3],\n        [ 5, 30]])",
        "# predicted for 50 rows\ncm = [[12, 3], [5, 30]]",
        "cm = confusion_matrix(y_pred, y_test)\nprint(cm.T)\n[[12  3]\n [ 5 30]]",
    ],
    ids=range(5),
)
def test_a_text_that_does_not_settle_the_axes_leaves_them_assumed(text):
    parsed = parse_text(text, "recall_score")
    assert matrix(parsed) == COUNTS and parsed.content.is_orientation_assumed


@pytest.mark.parametrize("over", ["true", "pred", "all"])
def test_a_normalised_matrix_is_refused_as_one(over):
    shares = confusion_matrix(TRUE, PREDICTED, normalize=over).round(2)
    for text in str(shares), "\n".join("\t".join(map(str, row)) for row in shares):
        assert refusal_of(text, "f1_score") == "not_counts"
        assert "not_counts" in visited("f1_score", pasted(text)).importer.complaint.phrase.key
        assert not isinstance(parse_text(text, "log_loss").content, Counts)
    assert refusal_of(str(PAIRS.value_counts(normalize=True))) == "not_counts"
