"""Compare's intervals and paired tests."""

import numpy as np
import pytest
import sklearn.metrics as sk
from course.uncertainty import corrected
from editing import drawn, editor, go, send, visited
from scipy import stats


def compared(*events, **columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    session = send(visited("compare", {"do": "paste_table", "text": text}), *events)
    while session.compare.work():
        pass
    return session, session.compare.comparison


def predictions(*wrong):
    true = np.arange(60) % 2
    return {"y_true": true} | {
        f"m{n}_pred": true ^ np.isin(np.arange(60), rows) for n, rows in enumerate(wrong)
    }


def stars(session):
    return drawn(session).count(">★</span>")


def opened(session, event):
    return editor(send(session, event)).reading.derivation


@pytest.mark.parametrize(
    ("wrong", "winner", "split"),
    [
        (([0], [1, 2, 3]), None, (3, 1)),
        (([0], range(1, 12)), 0, (11, 1)),
        ((range(1, 12), [0], range(20)), 1, (11, 1)),
        # It must be ahead of every other.
        (([0], range(1, 12), [1, 2]), None, (2, 1)),
    ],
)
def test_only_a_significant_lead_is_crowned(wrong, winner, split):
    session, comparison = compared(**predictions(*wrong))
    expected = stats.binomtest(split[0], sum(split)).pvalue
    assert comparison.winner("accuracy_score") == winner and stars(session) == (winner is not None)
    assert comparison.evidence.test.p == pytest.approx(expected)
    assert opened(session, {"do": "open_test"}).value == pytest.approx(expected)
    assert go(session, "compare").compare.dataset is comparison.dataset


@pytest.mark.parametrize("positive", ["0", "1"])
def test_each_interval_holds_its_score_and_opens_its_own_working(positive):
    session, comparison = compared(**predictions([0, 1, 2, 4], range(1, 12)))
    send(session, {"do": "data", "what": "positive", "text": positive})
    drawn(session)
    comparison = session.compare.comparison
    assert len(comparison.intervals) == 10
    recall = stats.binomtest(29 if positive == "1" else 27, 30).proportion_ci(method="wilson")
    assert comparison.intervals["recall_score", 0].low == pytest.approx(recall.low)
    for (name, number), interval in comparison.intervals.items():
        result = comparison.results[name][number]
        assert interval.low < float(result) < interval.high
        derivation = opened(session, {"do": "open_interval", "metric": name, "contender": number})
        observed = derivation.quantity("observed_proportion") or derivation.quantity("observed_score")
        assert derivation.value == (interval.low, interval.high)
        assert observed.number({}) == pytest.approx(float(result))
        drawn(go(session, "compare"))


def test_errors_are_paired_by_sample():
    true, first, second = np.random.default_rng(0).normal(size=(3, 40)).round(2) * [[1], [1], [3]]
    session, comparison = compared(y_true=true, a_pred=first, b_pred=second.round(2))
    expected = stats.ttest_rel(abs(true - first), abs(true - second)).pvalue
    assert comparison.evidence.test.p == pytest.approx(expected) and stars(session) == 1
    interval = comparison.intervals["root_mean_squared_error", 1]
    event = {"do": "open_interval", "metric": "root_mean_squared_error", "contender": 1}
    assert opened(session, event).value == (interval.low, interval.high)
    drawn(go(session, "compare"))
    assert opened(session, {"do": "open_test"}).value == pytest.approx(expected)


def test_folds_give_mean_and_sd_and_the_corrected_test_of_any_metric():
    columns, fold = predictions([0, 13, 14], [1, 2, 15, 30, 31, 45, 59]), np.arange(60) // 12
    session, comparison = compared({"do": "tested", "text": "f1_score"}, fold=fold, **columns)
    true, *models = columns.values()
    scores = [[sk.f1_score(true[fold == k], model[fold == k]) for k in range(5)] for model in models]
    assert f"{np.mean(scores[1]):.4f} ± {np.std(scores[1], ddof=1):.4f}" in drawn(session)
    assert comparison.evidence.test.p == pytest.approx(corrected(*scores, 4, 1))
    assert opened(session, {"do": "open_test"}).value == pytest.approx(comparison.evidence.test.p)

    html = drawn(send(go(session, "compare"), {"do": "by", "text": "0"}))
    assert (
        f"{np.mean(scores[0]):.4f} ± {np.std(scores[0], ddof=1):.4f}" in html and 'class="best"' not in html
    )


def test_weighted_samples_and_separate_groups_get_no_verdict():
    columns = predictions([0], range(1, 30))
    session, comparison = compared(weight=np.arange(60) % 3 + 1, **columns)
    assert not comparison.intervals and not stars(session) and "have weights" in drawn(session)
    session, _ = compared({"do": "by", "text": "0"}, group=np.arange(60) // 30, **columns)
    assert not stars(session) and "no paired test" in drawn(session)
