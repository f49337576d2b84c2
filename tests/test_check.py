"""Check my answer: the line of a mistake, test statistics, intervals, and which libraries are named."""

import math

import numpy as np
import pytest

import metrics_core as mc
from metrics_core.engine import Cell
from metrics_core.engine.notation import PRIME
from metrics_core.locales import LANGUAGES
from metrics_core.practice.intervals import typed_ends
from metrics_core.practice.variations import variations
from metrics_core.practice.wrong_line import wrong_line
from metrics_core.render import writer
from metrics_core.render.text import equation_text, math_text
from metrics_ui.pages.metric.attempt import INTERVAL, Check

FOLDS = [0.12, 0.15, 0.10, 0.14, 0.13], [0.15, 0.16, 0.14, 0.15, 0.17]
TABLE = [60, 5], [15, 20]


def line_of(derivation, answer):
    return equation_text(wrong_line(mc.diagnose(derivation, answer)[0]), "en")


def review(derivation, text, key=None):
    check = Check()
    check.handle({"do": "blank", "cell": key or derivation.cells[0].key, "text": text})
    return check.review(derivation)


@np.errstate(all="ignore")
def test_every_symbol_in_a_mistakes_line_has_its_value_on_the_page(scorer, monkeypatch):
    written, operand = [], writer.Writer.operand

    def recording(self, quantity, at):
        name = operand(self, quantity, at)
        if self.symbolic and quantity.symbol and all(axis in at for axis in quantity.axes):
            written.append((math_text(name, "en"), Cell(quantity, dict(at))))
        return name

    def values_named(write):
        written.clear()
        result, values = write(), {}
        for name, cell in written:
            values.setdefault(name, []).append(float(cell.quantity.number(cell.at)))
        return result, values

    monkeypatch.setattr(writer.Writer, "operand", recording)
    seen = set()
    for example in scorer.examples:
        derivation = scorer.call(example.true, example.predicted, **example.options)
        _, page = values_named(derivation.to_text)
        for finding in variations(derivation):
            is_wrong = math.isfinite(finding.value) and not np.isclose(finding.value, derivation.numbers[0])
            if finding.id in seen or not is_wrong:
                continue
            seen.add(finding.id)
            finding.departure()
            line, named = values_named(lambda finding=finding: wrong_line(finding))
            text = finding.id, equation_text(line, "en")
            for name, values in named.items():
                if name in math_text(line.sides[0], "en") + math_text(line.sides[1], "en"):
                    assert all(np.isclose(v, page.get(name, [v]), equal_nan=True).any() for v in values), text
            first, second = [math_text(side, "en") for side in line.sides[:2]]
            assert PRIME in first or not (first in named and second in named and first in page), text


def test_a_mistake_is_shown_by_its_own_formula():
    def upside_down(tp, fp, fn, tn):
        """You divided the other way round."""
        return (fp * fn) / (tp * tn)

    @mc.metric("binary", mistakes=[upside_down])
    def odds(tp, fp, fn, tn):
        return (tp * tn) / (fp * fn)

    own = odds([1, 1, 1, 1, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 0, 0, 0, 0])
    assert line_of(own, "1/12").startswith("Odds′ = FP·FN/(TP·TN)")
    ndcg = mc.ndcg_score([[3, 2, 3, 0, 1, 2]], [[6, 5, 4, 3, 2, 1]])
    assert line_of(ndcg, 0.949) == "g′[1,1] = 2^(y[1,1]) − 1 = 2^(3) − 1 = 8 − 1 = 7"
    assert line_of(mc.paired_ttest(*FOLDS), 3.833).startswith("|t| ≈")
    assert line_of(mc.mcnemar_table_test(*TABLE, exact=False), 4.05).startswith("χ² = ")


@pytest.mark.parametrize(
    ("test", "text", "expected"),
    [
        (mc.paired_ttest(*FOLDS), "3.833", "statistic"),
        (mc.paired_ttest(*FOLDS), "-3.83", "statistic"),
        (mc.paired_ttest(*FOLDS), "0.0186", "right"),
        (mc.paired_ttest(*FOLDS), "4.286", "sd_over_k"),
        (mc.paired_ttest(*FOLDS), "1.714", "sd_for_error"),
        (mc.paired_ttest(*FOLDS), "2.60", "unpaired_test"),
        (mc.corrected_ttest(*FOLDS, n_train=80, n_test=20), "3.833", "uncorrected_test"),
        (mc.corrected_ttest(*FOLDS, n_train=80, n_test=20), "0.837", "sizes_swapped"),
        (mc.mcnemar_table_test(*TABLE, exact=False), "4.05", "statistic"),
        (mc.mcnemar_table_test(*TABLE, exact=False), "5", "statistic_not_corrected"),
        (mc.mcnemar_table_test(*TABLE, exact=False), "0.45", "difference_not_squared"),
        (mc.mcnemar_table_test(*TABLE, exact=False, correction=False), "4.05", "corrected_given"),
        (mc.mcnemar_table_test(*TABLE), "4.05", "statistic_for_exact"),
    ],
)
def test_a_statistic_is_checked_and_its_slips_are_named(test, text, expected):
    verdict = review(test, text).verdict
    assert (verdict.findings[0].id if verdict.findings else verdict.kind) == expected
    for finding in verdict.findings:
        assert all(map(finding.describe, LANGUAGES))
        assert not equation_text(wrong_line(finding), "en").startswith("p")


def test_mcnemar_says_which_model_gets_more_right():
    assert "model A gets more samples right than model B" in mc.mcnemar_table_test(*TABLE).to_text()


@pytest.mark.parametrize(
    "text",
    [
        *["0.786, 0.957", "0.786,0.957", "[0.786; 0.957]", "（0.786，0.957）", "0,786 0,957", "0.786-0.957"],
        *["78.6% to 95.7%", "78.6%~95.7%", "78.6–95.7%", "95% CI: (0.79, 0.96)", "0.786至0.957"],
        "0.8714 ± 0.0851",
    ],
)
def test_a_whole_interval_is_read(text):
    found = review(mc.wilson_interval(45, 50), text, INTERVAL)
    assert found.ends == {"low": True, "high": True} and found.verdict.kind in ("right", "close")


def test_each_end_of_an_interval_is_judged():
    wilson = mc.wilson_interval(45, 50)
    assert review(wilson, "(0.817, 0.983)", INTERVAL).verdict.findings[0].id == "wald_interval"
    half = review(wilson, "0.786, 0.991", INTERVAL)
    assert half.ends == {"low": True, "high": False} and half.verdict.kind == "unknown"
    assert review(wilson, "0.957", INTERVAL).ends == {"high": True}
    assert review(wilson, "1, 2, 3", INTERVAL).verdict.kind == "unreadable_interval"
    assert typed_ends("0.871 - 0.085") == typed_ends("0,786") == typed_ends("0.871 + 0.085") == []
    resampled = mc.bootstrap_interval([1, 1, 1, 0, 0, 0], [1, 1, 0, 0, 0, 1])
    assert review(resampled, "{:.3f}, {:.3f}".format(*resampled.value), INTERVAL).verdict.kind == "right"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_library_is_named_only_where_it_is_the_likely_cause(lang):
    accuracy, *_ = mc.diagnose(mc.accuracy_score([1] * 100, [1] * 93 + [0] * 7), 93)
    mape, *_ = mc.diagnose(mc.mean_absolute_percentage_error([100], [77]), 23)
    assert "Keras" not in accuracy.describe(lang) and "Keras" in mape.describe(lang)
    auc = mc.roc_auc_score([1, 1, 0, 1, 0], [0.9, 0.8, 0.7, 0.6, 0.5])
    assert [finding.id for finding in review(auc, "1/6").verdict.findings] == ["other_column"]


@pytest.mark.parametrize("seed", range(12))
def test_the_area_under_the_cost_curve_is_that_under_the_lowest_line(seed):
    random = np.random.default_rng(seed)
    true = np.append([0, 1], random.integers(2, size=3 * seed))
    scores = random.integers(6, size=len(true)) + seed % 4 * true
    across = np.linspace(0, 1, 4001)
    lines = [
        (scores[true == 1] < t).mean() * across + (scores[true == 0] >= t).mean() * (1 - across)
        for t in range(11)
    ]
    area = mc.minimum_expected_cost(true, scores).quantity("cost_curve_area")
    assert float(area.exact({})) == pytest.approx(np.min(lines, axis=0).mean(), abs=1e-4)


def test_a_class_name_stands_apart_in_a_chinese_sentence():
    html = mc.precision_score(["是", "否"], ["是", "是"], pos_label="是").to_html("zh")
    assert '正类为“<bdi class="label">是</bdi>”' in html


def test_the_calibration_curve_gives_decimals_under_its_own_symbols():
    head = mc.calibration_curve([1] * 23 + [0] * 42, [0.3] * 65).to_text().partition("1.")[0]
    assert "freq (prob_true)" in head and "0.354" in head and "23/65" not in head
