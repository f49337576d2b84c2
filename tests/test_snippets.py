"""Python and R, as people paste them, give the value that running them would."""

import numpy as np
import pandas as pd
import pytest
import scipy.special
import sklearn.metrics
from brought import cells, matrix, note_ids, refusal_of, score
from editing import editor, option, pasted, restarted, visited
from editing import score as page_score

from metrics_core.locales import plain
from metrics_core.tables.reading import parse_block, parse_text
from metrics_ui.table.kinds import view_of
from metrics_ui.table.links import from_token, to_token

TRUTH = "y_true = [1, 0, 1, 1, 0]\n"
BOTH = TRUTH + "y_pred = [1, 0, 0, 1, 1]\n"
PROBS = (
    TRUTH
    + "p = np.array([0.9, 0.5, 0.3, 0.6, 0.1])\n"
    + "P = np.array([[.2, .8], [.6, .4], [.7, .3], [.1, .9], [.4, .6]])\n"
)


def run(code):
    """The value of the last line of the tests' own code."""
    names = {**vars(sklearn.metrics), "np": np, "pd": pd, "scipy": scipy}
    *body, last = code.strip().split("\n")
    exec("\n".join(body), names)
    return eval(last, names)


@pytest.mark.parametrize(
    "prediction",
    [
        "p >= 0.5",
        "(p > 0.5).astype(int)",
        "np.round(p)",
        "p.round().astype('int64')",
        "np.where(p >= 0.5, 1, 0)",
        "[1 if x > 0.5 else 0 for x in p]",
        "[int(x >= 0.5) for x in p.tolist()]",
        "[round(x) for x in p]",
        "list(map(int, p > 0.4))",
        "1 * (p > 0.2)",
        "(p > 0.2) & ~(p > 0.8)",
        "P.argmax(axis=1)",
        "np.argmax(P, -1)",
        "P.T.argmin(0)",
        "[np.argmax(row) for row in P]",
        "P[:, 1] > 0.5",
        "(P[:, 1:] > 0.5).ravel()",
        "(P[..., :1] > 0.5).squeeze()",
        "(P > 0.5).flatten()[::2]",
        "np.array(y_true)[::-1].reshape(-1, 1)",
        "y_true[1:] + y_true[:1]",
        "[y_true[i - 1] for i in range(len(y_true))]",
        "[1 - t for t, x in zip(y_true, p)]",
        "np.arange(5) % 2",
        "np.zeros(5)",
        "np.ones_like(y_true)",
        "np.full(5, 1, dtype=int)",
        "np.repeat([0, 1], [2, 3])",
        "np.tile([0, 1], 3)[:5]",
        "np.concatenate([np.zeros(3), np.ones(2)])",
        "np.r_[np.ones(3), 0, 1]",
        "[*[0] * 2, *[1] * 3]",
        "np.array([0.2, 1.7, 1.1, 0.9, 0], dtype=int)",
        "pd.Series(['a', 'b', 'b', 'a', 'a']).map({'a': 1, 'b': 0}).values",
        "1 / (1 + np.exp(-np.array([2, -1, 0.5, -3, 1]))) > 0.5",
        "scipy.special.softmax(P, axis=1).argmax(1)",
        "[int(x) for x in '1 1 0 0 1'.split()]",
    ],
)
def test_an_expression_has_the_value_that_python_gives(prediction):
    code = f"{PROBS}confusion_matrix(y_true, {prediction})"
    assert score(parse_text(code)).tolist() == run(code).tolist()


@pytest.mark.parametrize(
    "code",
    [
        "a = b = np.array([2, 0,\n  1, 1])\naccuracy_score(a, b)",
        BOTH + "n = sum([a == b for a, b in zip(y_true, y_pred) if a in [1]])\nf1_score(y_true, y_pred)",
        "a, b = [1, 2], [3, 5]\nmax_error(a, b)",
        "x = 3\nmax_error([x -1, 4], [1, 2 -1])",
        BOTH + "other = y_pred.copy()\nother[0] = 0\nf1_score(y_true, y_pred)",
        BOTH + "hits = 0\nfor a, b in zip(y_true, y_pred):\n    hits += a == b\nf1_score(y_true, y_pred)",
        BOTH + "def show(a):\n    print(len(a))\nshow(y_pred)\nf1_score(y_true, y_pred)",
        BOTH + "cm = confusion_matrix(y_true, y_pred)\ncm[0, 0] = 0\nf1_score(y_true, y_pred)",
        BOTH + "from sklearn.metrics import recall_score as r\nr(y_true, y_pred, pos_label=0)",
        BOTH + "import sklearn.metrics as m\nm.fbeta_score(y_pred=y_pred, y_true=y_true, **{'beta': 2})",
        BOTH
        + "from sklearn.metrics import precision_score\nprecision_score(y_pred, y_true, average='macro')",
        "df = pd.DataFrame({'a': [1, 0, 1], 'p': [.8, .7, .2]})\ndf['b'] = df.p > .5\n"
        "f1_score(df.a, df['b'])",
        "df = pd.DataFrame([['x', .3], ['y', .6]], columns=['t', 'p'])\nlog_loss(df['t'], df['p'].values)",
        "r = np.array([3, 0, 1]).reshape(1, -1)\nndcg_score(r, np.array([.1, .5, .3])[None, :], k=2)",
        "X = [[0, 0], [0, 1], [4, 4], [5, 4]]\nsilhouette_score(X, [0, 0, 1, 1], metric='manhattan')",
        "log_loss(['b', 'c', 'a'], [[.1, .7, .2], [.3, .3, .4], [.5, .4, .1]], sample_weight=[1, 2, 3])",
        "log_loss([1, 0], scipy.special.softmax([[1, 2], [0.5, 3]], axis=1))",
        "roc_auc_score(np.eye(3)[[0, 1, 2, 1]], [[.5, .3, .2], [.4, .2, .4], [.1, .3, .6], [.6, .3, .1]])",
        "average_precision_score([1, 2, 2, 1], [.8, .7, .1, .3])",
        "brier_score_loss(['n', 'y', 'y'], [.2, .7, .4], pos_label='n')",
        "roc_auc_score([True, False, True], [.2, .3, .9])",
        "f1_score([[0, 1], [1, 1]], [[1, 1], [0, 1]], average='macro')",
        "r2_score([[1, 2], [3, 5], [4, 4]], [[1, 1], [2, 5], [5, 4]], multioutput='variance_weighted')",
        "auc([0, 0.5, 1], [0, 1/3, 1])",
    ],
    ids=lambda code: code.split("\n")[-1][:40],
)
def test_a_snippet_has_the_value_that_running_it_gives(code):
    metric = next(name for name in parse_text(code).calls if name != "confusion_matrix")
    assert score(parse_text(code, metric)) == pytest.approx(run(code))


@pytest.mark.parametrize(
    "text",
    [
        BOTH + "accuracy_score(y_true, y_pred)\n>>> 0.6",
        BOTH + "print(confusion_matrix(y_true, y_pred))\n[[1 1]\n [1 2]]\nAccuracy: 0.60",
        "Here's my code (it fails:\n\n```python\n" + BOTH + "```\nWhy isn't it 0.8?",
        "%matplotlib inline\n!pip install x\n" + BOTH + "print 'done'\nplt.plot(y_true, y_pred",
        "In [1]: y_true = [1, 0, 1,\n   ...:     1, 0]\n\nIn [2]: y_pred\nOut[2]: array([1, 0, 0, 1, 1])",
        ">>> y_test\narray([1, 0, 1, 1, 0])\n>>> y_pred\n"
        "tensor([1., 0., 0., 1., 1.], grad_fn=<RoundBackward0>)",
        "y_pred = model.predict(X)\nprint(y_pred)\nprint(y_test)\n[1 0 0 1 1]\n[1 0 1 1 0]",
        "True labels: [1 0 1 1 0]\nPredicted labels: [1 0 0 1 1]",
        "Predicted:\n[1 0 0\n 1 1]\nActual:\n[1 0 1 1 0]",
        "真实值：［1，0，1，1，0］\n预测值：［1，0，0，1，1］",
        "I have y_true = [1, 0, 1, 1, 0] and the model gave y_pred = [1, 0, 0, 1, 1]. What is F1?",
        "Actual: 1, 0, 1, 1, 0\nPredicted: 1, 0, 0, 1, 1",
        "y_true = [1 0 1 1 0];\ny_pred = [1 0 0 1 1];",
        "y_true = [ 1 -1  1  1 -1]\ny_pred = [ 1 -1 -1  1  1]",
        "y_true = ['a' 'b' 'a' 'a' 'b']\ny_pred = [a, b, b, a, a]",
        "7    1\n3    0\n9    1\n1    1\n4    0\nName: target, dtype: int64\ny_pred = [1, 0, 0, 1, 1]",
        TRUTH + "y_pred = <tf.Tensor: shape=(5,), dtype=int32, numpy=array([1, 0, 0, 1, 1], dtype=int32)>",
        TRUTH + "y_pred = tf.Tensor([1 0 0 1 1], shape=(5,), dtype=int32)",
        PROBS + "with torch.no_grad():\n    _, y_pred = torch.max(torch.tensor(P), dim=1)\ndel p, P",
        PROBS + "accuracy_score(y_true, tf.argmax(tf.constant(P), axis=1).numpy())",
        BOTH + "labels = ['no', 'yes']\npred_errors = np.array(y_true) - np.array(y_pred)\nscore = f(y_true)",
        BOTH + "Traceback (most recent call last):\n  File 'x.py', line 3\n    y_pred = column_or_1d(y_pred)",
        BOTH + "def accuracy_score(a, b):\n    return 0\naccuracy_score(y_pred, [0])",
        "if __name__ == '__main__':\n    y_true = [1, 0, 1, 1, 0]\n    y_pred = [1, 0, 0, 1, 1]",
        '"""Notes:\ny_pred = [9]\n"""\n' + BOTH + '"""\ny_pred = [0, 0, 0, 0, 0]\n"""',
    ],
    ids=lambda text: ascii(text[-30:]),
)
def test_prompts_output_and_prose_are_passed_over(text):
    assert score(parse_text(text, "accuracy_score"), "accuracy_score") == 0.6


@pytest.mark.parametrize(
    ("lines", "id"),
    [
        ("y_pred[0] = 0", "changed"),
        ("y_pred += [1]", "changed"),
        ("y_pred.sort()", "changed"),
        ("same = y_pred\nsame.reverse()", "changed"),
        ("y_pred = np.array(y_pred)\npart = y_pred[:2]\npart[0] = 5", "changed"),
        ("both = {'a': y_pred}\nboth['a'][0] = 5", "changed"),
        ("for row in [y_pred]:\n    row[0] = 5", "changed"),
        ("for n in range(5):\n    y_pred[n] = 1", "changed"),
        ("if mood:\n    y_pred = [0] * 5", "changed"),
        ("np.random.shuffle(y_pred)", "changed"),
        ("def mend(a):\n    a[0] = 0\nx = mend(y_pred)", "changed"),
        ("def mend():\n    global y_pred\n    y_pred = []\nmend()", "changed"),
        ("mend(y_pred)", "changed"),
        ("y_pred = torch.tensor(y_pred)\ny_pred.zero_()", "changed"),
        ("x = [y_pred.pop() for _ in range(2)]", "changed"),
        ("y_pred = model.predict(X)", "undefined|computed"),
        ("y_pred = np.random.randint(0, 2, 5)", "computed"),
        ("y_pred = other", "undefined"),
        ("y_pred = pd.Series(y_pred, index=[4, 3, 2, 1, 0]) * pd.Series(y_true)", "computed"),
        ("y_pred = [1, 0,, 1]", "bad_code"),
        ("y_pred[0 = 1", "bad_code"),
        ("y_pred = array([1, 0, ..., 1, 1])", "shortened"),
        ("y_pred = [1 0 ... 1 1]", "shortened"),
        ("y_pred = [1, 0]", "list_lengths"),
        ("y_pred = np.zeros((10**5, 10**5))", "much_work"),
        ("y_pred = [0] * 10**9", "many_rows"),
        ("y_pred = [9**9**9]", "computed"),
        ("y_pred = [0 for a in range(9999) for b in range(9999)]", "much_work"),
    ],
    ids=lambda value: value[-30:],
)
@pytest.mark.parametrize("call", ["", "\nf1_score(y_true, y_pred)"], ids=["names", "call"])
def test_a_value_that_is_not_certain_is_refused(lines, id, call):
    assert refusal_of(BOTH + lines + call) in id.split("|")


def test_a_call_that_does_not_parse_is_not_dropped():
    assert refusal_of(BOTH + "f1_score(y_true, y_pred, average='macro'") == "bad_code"


def test_output_that_is_printed_twice_is_not_half_read():
    assert refusal_of("Actual: [1 0]\nPredicted: [1 1]\nActual: [0 0]\nPredicted: [0 1]") == "repeated_label"


def test_every_call_on_the_same_data_is_kept():
    calls = "".join(
        f"print({name}_score(y_true, y_pred, average='weighted'))\n" for name in ("precision", "f1")
    )
    parsed = parse_text(
        BOTH + calls + "max_error([1], [2])\nroc_auc_score(y_true, [.9, .1, .4, .8, .6])", "f1_score"
    )
    weighted = {"average": "weighted"}
    assert list(parsed.calls.items()) == [
        ("f1_score", weighted),
        ("precision_score", weighted),
        ("roc_auc_score", {}),
    ]
    assert [(role.kind, role.model) for role in parsed.roles] == [
        ("truth", ""),
        ("prediction", ""),
        ("score", ""),
    ]
    assert note_ids(parsed) == ["other_calls"]


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "f1_score(y_true, y_pred_lr)\nf1_score(y_true, y_pred_svm)",
        "for name, y_pred in {'lr': y_pred_lr, 'svm': y_pred_svm}.items():\n"
        "    print(f1_score(y_true, y_pred))",
    ],
    ids=range(3),
)
def test_several_predictions_are_several_models(rest):
    parsed = parse_text(TRUTH + "y_pred_lr = [1, 0, 1, 1, 0]\ny_pred_svm = [0, 0, 1, 1, 1]\n" + rest)
    assert [score(parsed, "accuracy_score", model) for model in ("lr", "svm")] == [1, 0.6]


def test_a_swapped_call_on_lists_is_read_as_written():
    parsed = parse_text("y_test = [1, 4, 6]\ny_pred = [3, 4, 5]\nr2_score(y_pred, y_test)")
    assert score(parsed) == sklearn.metrics.r2_score([3, 4, 5], [1, 4, 6])
    assert note_ids(parsed) == ["order_kept"]


def test_names_outrank_position_only_without_an_import():
    code = "target = [1, 4, 6]\npreds = [3, 4, 5]\nr2_score(preds, target)"
    unknown, known = parse_text(code), parse_text("from sklearn.metrics import *\n" + code)
    assert score(unknown) == sklearn.metrics.r2_score([1, 4, 6], [3, 4, 5])
    assert score(known) == sklearn.metrics.r2_score([3, 4, 5], [1, 4, 6])
    assert note_ids(unknown) + note_ids(known) == ["order_by_names", "order_kept"]


def test_classes_of_scores_and_the_positive_class():
    def labels(text):
        return [role.label for role in parse_text(text).roles if role.kind == "score"]

    assert labels("y_true = ['no', 'yes']\nprobs = [.2, .7]") == [None]
    assert labels("roc_auc_score(['no', 'yes'], [.2, .7])") == ["yes"]
    assert labels("log_loss([10., 2.], [[.2, .8], [.7, .3]])") == ["2", "10"]
    assert labels("log_loss(['10', '2'], [[.2, .8], [.7, .3]])") == ["10", "2"]
    assert parse_text("f1_score([True, False], [True, True], pos_label=False)").positive == "0"
    assert parse_text("f1_score([1, 2], [2, 2])").positive == "1"


def test_logits_stay_logits_and_one_hot_rows_become_classes():
    parsed = parse_text(
        "labels = [[0, 0, 1], [1, 0, 0]]\nlogits = [[1., 0, 3], [0, 2, -1]]\nprobs = tf.nn.softmax(logits)"
    )
    assert (
        parsed.are_logits
        and cells(parsed)["labels"] == ["2", "0"]
        and cells(parsed)["logits 2"] == ["3", "-1"]
    )
    expected = -scipy.special.log_softmax([[1, 0, 3], [0, 2, -1]], axis=1)[[0, 1], [2, 0]].mean()
    assert score(parsed, "log_loss", labels=[0, 1, 2]) == pytest.approx(expected)


def test_what_names_do_not_settle_has_no_roles():
    for text in "a = [1, 2, 3]\nb = [1, 2, 4]", "[1, 2, 3]\n[1, 2, 4]", "[[1, 2, 3], [1, 2, 4]]":
        parsed = parse_text(text)
        assert not parsed.roles and list(cells(parsed).values()) == [["1", "2", "3"], ["1", "2", "4"]]
    sets = parse_text("y_true = [['a', 'b'], []]\ny_pred = [['a'], ['b']]")
    assert not sets.roles and cells(sets)["y_true"] == ['["a", "b"]', "[]"]


def test_points_and_rankings_by_name():
    points = parse_text("X = [[0, 0], [0, 1], [4, 4]]\nlabels = [0, 0, 1]", "silhouette_score")
    assert [role.kind for role in points.roles] == ["coordinate", "coordinate", "prediction"]
    ranking = parse_text("relevance = [3, 0, 1]\nscores = [.1, .5, .3]", "ndcg_score")
    assert score(ranking, "ndcg_score") == sklearn.metrics.ndcg_score([[3, 0, 1]], [[0.1, 0.5, 0.3]])


R = 'truth <- factor(c("y", "n", "y", "y", "n"))\nestimate <- factor(c("y", "n", "n", "n", "y"))\n'


@pytest.mark.parametrize(
    "text",
    [
        R,
        "actual = c(1L, 0L, 1L, 1L, 0L); predicted = c(TRUE, FALSE, F, F, T)",
        "y.true <- c(rep(1, 3),\n  rep(0, times = 2)) # sorted\ny.pred <- rep(c(1, 0, 1), c(1, 3, 1))",
        'obs <- structure(c(2L, 1L, 2L, 2L, 1L), levels = c("n", "y"), class = "factor")\n'
        '.pred_class <- c("y", "n", "n", "n", "y")',
        "obs <- 1:5\npred <- c(1:2, -1:1)",
        "obs <- c(1, 0, 1, 1, 0)\nx <- c(.9, .1, .2, .3, .8)\npred <- ifelse(x > 0.5, 1, 0)",
        "obs <- factor(c(1, 0, 1, 1, 0), levels = c(1, 0), labels = c('y', 'n'))\n"
        "pred <- c('y', 'n', 'n', 'n', 'y')",
        '> truth\n[1] y n y\n[4] y n\nLevels: n y\n> estimate\n[1] "y" "n" "n" "n" "y"',
        "d <- tibble(a = c(1, 0, 1, 1, 0), b = c(1, 0, 0, 0, 1))\nd %>%\n  accuracy(truth = a, estimate = b)",
        R + "table(estimate, truth)\n        truth\nestimate n y\n       n 1 2\n       y 1 1",
        "class_a <- c(1, 0, 1, 1, 0)\nclass_b <- c(1, 0, 0, 0, 1)\nobs <- class_a\npred <- class_b",
        "lambda <- 0.5\nobs <- c(1, 0, 1, 1, 0)\npred <- ifelse(c(.9, .1, .2, .3, .8) > lambda, 1, 0)",
        "d <- tibble(class = c(1, 0, 1, 1, 0), a = class, b = c(1, 0, 0, 0, 1))\naccuracy(d, a, b)",
    ],
    ids=range(13),
)
def test_r_vectors(text):
    assert score(parse_text(text), "accuracy_score") == 0.4


@pytest.mark.parametrize(
    ("call", "positive", "recall"),
    [
        ("confusionMatrix(estimate, truth)", "n", 1 / 2),
        ('caret::confusionMatrix(data = estimate, reference = truth, positive = "y")', "y", 1 / 3),
        ("library(caret)\nrecall(estimate, truth)", "n", 1 / 2),
        ("recall_vec(truth, estimate)", "n", 1 / 2),
        (
            'df <- data.frame(truth, estimate)\nrecall(df, truth, estimate, event_level = "second")',
            "y",
            1 / 3,
        ),
        ('truth <- relevel(truth, ref = "y")\nsens_vec(truth, estimate)', "y", 1 / 3),
    ],
    ids=range(6),
)
def test_in_r_the_first_level_is_positive(call, positive, recall):
    parsed = parse_text(R + call)
    assert (parsed.positive, score(parsed, "recall_score", pos_label=parsed.positive)) == (positive, recall)


def test_other_r():
    assert score(parse_text("Metrics::mape(c(1, 4), c(2, 2))\nx <- 1")) == 0.75
    assert cells(parse_text("df <- data.frame(obs = c(1, 2))\ndf$pred <- df$obs * 2")) == {
        "obs": ["1", "2"],
        "pred": ["2", "4"],
    }
    assert matrix(parse_text("cm <- matrix(c(5, 1, 2, 7), nrow = 2)")) == [[5, 2], [1, 7]]
    assert refusal_of(R + 'estimate[2] <- "y"') == "changed"
    assert refusal_of(R + "levels(estimate) <- c('y', 'n')") == "changed"
    assert refusal_of(R + "for (i in 1:2) {\n  estimate[i] = 'n'\n}") == "changed"
    assert refusal_of(R + "estimate <- predict(fit, test)") == "computed"
    assert refusal_of("> obs\n[1] 1 0\n[9] 1\n> pred\n[1] 1 0 1") == "printed_vector"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("[1, 2.5]", [["1"], ["2.5"]]),
        ("[ 1. -2.]", [["1"], ["-2"]]),
        ("y_pred = np.array([1/3, 2])", [["1/3"], ["2"]]),
        ("tensor([[3, 1],\n        [0, 4]], device='cuda:0')", [["3", "1"], ["0", "4"]]),
        ("[[1]\n [2]]", [["1"], ["2"]]),
        ('c("a", "b")', [["a"], ["b"]]),
        ("[1] 4 5", [["4"], ["5"]]),
        ('["a", null]', [["a"], [""]]),
        ("[1, 2]\n[3, 4]", None),
        ("[[1], [2, 3]]", None),
        ('[{"a": 1}]', None),
        ("1\t2", None),
        ("f1_score([1], [1])", None),
    ],
)
def test_one_list_is_a_block_of_cells(text, rows):
    assert parse_block(text) == rows


@pytest.mark.parametrize("number", ["{} ", "{}\t", "{:>3}  ", "{}. ", "{}"])
def test_code_copied_with_its_line_numbers(number):
    lines = f"from sklearn.metrics import f1_score\n\n{BOTH}f1_score(y_true, y_pred)".split("\n")
    text = "\n".join((number.format(n) + line).rstrip() for n, line in enumerate(lines, start=8))
    assert page_score(visited("accuracy_score", pasted(text))) == 2 / 3


def test_a_metric_called_with_different_options_says_which_call_is_worked():
    calls = "f1_score(y_true, y_pred, average='macro')\nf1_score(y_true, y_pred, average='weighted')"
    parsed = parse_text(BOTH + calls)
    [note] = parsed.content.notes
    assert parsed.calls == {"f1_score": {"average": "macro"}}
    assert "with average='macro' is worked. For average='weighted'" in plain(note, "en")
    assert not note_ids(
        parse_text(BOTH + "f1_score(y_true, y_pred)\nf1_score(y_true, y_pred, average='binary')")
    )


@pytest.mark.parametrize("levels", [["lo", "mid", "hi"], ["lo", "unseen", "mid", "hi"]])
def test_weighted_kappa_follows_the_levels_of_a_factor(levels):
    sides = {"actual": ["lo", "mid", "hi", "hi", "lo"], "pred": ["mid", "hi", "hi", "lo", "lo"]}
    text = "\n".join(
        f"{name} <- factor(c{tuple(values)}, levels=c{tuple(levels)}, ordered=TRUE)"
        for name, values in sides.items()
    )
    kappa = sklearn.metrics.cohen_kappa_score(*sides.values(), labels=levels, weights="quadratic")
    session = visited("cohen_kappa_score", pasted(text), option("weights", "quadratic"))
    assert page_score(session) == kappa == page_score(restarted(session))
    saved = from_token(to_token(editor(session).view, ""))
    assert saved.dataset.order == tuple(levels)
    assert view_of(saved.dataset, saved.metric).options == editor(session).view.options
