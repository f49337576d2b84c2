"""Forecasts, fit and correlation: recorded values, edge cases, and the history as it is typed."""

import math
from fractions import Fraction

import numpy as np
import pytest
from editing import editor, option, restarted, score, visited

import metrics_core as mc
from metrics_core.engine import Cell
from metrics_core.engine.tracing import typed_cells
from metrics_core.inputs.typed import TypingError
from metrics_core.locales import plain
from metrics_core.practice.variations import variations
from metrics_ui import cli
from metrics_ui.cli import main
from metrics_ui.table.number_lists import LONGEST_LIST, list_items

STARTER = [2, 4, 6, 8], [3, 3, 6, 10]
MASE, SMAPE = "mean_absolute_scaled_error", "symmetric_mean_absolute_percentage_error"
WAPE = "weighted_absolute_percentage_error"


# The values are those of sktime 1.3, utilsforecast 0.2, statsmodels 0.15 and SciPy 1.17.
@pytest.mark.parametrize(
    ("name", "true", "predicted", "options", "value"),
    [
        (SMAPE, [3, 3, 6, 0, 5, 1, 1, 6], [2.5, 1.5, 8.5, 3, 3.5, -1, 4, 3.5], {}, 0.9090711750795023),
        (WAPE, [2, 6, 8, 2, 0, 0, 9, 7], [1, 8, 9, 5, -0.5, -3, 6, 4], {}, 0.4852941176470588),
        (
            MASE,
            [0, 3, 2, 2],
            [0, 1, -3, 1],
            {"y_train": [7, 4, 8, 2, 1, 3, 1, 3], "sp": 2},
            1.090909090909091,
        ),
        (
            "adjusted_r2_score",
            [0, 4, 9, 0, 2, 1, 2],
            [0, -4, -9, 0, -2, -1, -2],
            {"n_features": 1},
            -7.52057416268,
        ),
        ("huber_loss", [3, 8, 5, 5, 6], [4, 14, 1, 9, 7], {"delta": 2}, 4.6),
        ("pearsonr", [0, 3, 9, 0, 0, 6], [-0.5, 6, 11, 0, -2, 8.5], {}, 0.9678015851696464),
        ("spearmanr", [3, 3, 1, 5, 9], [-1, -3, 2, -1, 13], {}, 0.2894736842105264),
    ],
)
def test_the_value_is_the_usual_library_s(name, true, predicted, options, value):
    assert getattr(mc, name)(true, predicted, **options).value == pytest.approx(value, rel=1e-11)


@pytest.mark.parametrize(
    ("name", "data", "options", "notice"),
    [
        (WAPE, ([0, 0], [1, 0]), {}, "no_actual_total"),
        (MASE, STARTER, {"y_train": [5, 5, 5]}, "perfect_naive"),
        (MASE, STARTER, {"y_train": [1, 2, 1, 2], "sp": 2}, "perfect_naive"),
        ("adjusted_r2_score", STARTER, {"n_features": 3}, "no_freedom"),
        ("adjusted_r2_score", STARTER, {"n_features": 9}, "no_freedom"),
        ("adjusted_r2_score", ([0.1] * 3, [0.1] * 3), {"n_features": 1}, "perfect_baseline"),
        ("pearsonr", ([0.1] * 3, [1, 2, 3]), {}, "constant_column"),
        ("spearmanr", ([1, 2, 3], [4, 4, 4]), {}, "constant_column"),
        ("pearsonr", ([1], [2]), {}, "one_pair"),
        ("spearmanr", ([1], [2]), {}, "one_pair"),
    ],
)
def test_an_undefined_value_is_nan_with_a_notice(name, data, options, notice):
    derivation = getattr(mc, name)(*data, **options)
    assert math.isnan(derivation.value) and [found.id for found in derivation.notices] == [notice]


@pytest.mark.parametrize(
    ("name", "options", "id"),
    [
        (MASE, {"y_train": []}, "no_history"),
        (MASE, {"y_train": [1, 2], "sp": 2}, "short_history"),
        (MASE, {"y_train": [1, 2, 3], "sp": 0}, "count"),
        (MASE, {"y_train": [1, math.inf, 3]}, "not_finite"),
        (MASE, {"y_train": [1, math.nan, 3], "sp": 2}, "not_finite"),
        (MASE, {"y_train": [[1, 2], [3, 4]]}, "one_output_only"),
        ("adjusted_r2_score", {"n_features": 1.5}, "count"),
        ("adjusted_r2_score", {"n_features": 10**30}, "too_many_features"),
        ("huber_loss", {"delta": 0}, "range.delta"),
    ],
)
def test_a_bad_option_is_refused(name, options, id):
    with pytest.raises(mc.InputError) as refusal:
        getattr(mc, name)(*STARTER, **options)
    assert refusal.value.id == id and refusal.value.message("zh") != refusal.value.message()


@pytest.mark.parametrize(
    ("name", "options", "mistake", "value"),
    [
        (SMAPE, {}, "smape_halved", 0.1135),
        (MASE, {"y_train": [5, 5, 5]}, "naive_floored", 2**52),
        ("spearmanr", {}, "shortcut_with_ties", 0.95),
    ],
)
def test_a_tool_s_other_answer_is_a_known_mistake(name, options, mistake, value):
    (found,) = [f for f in variations(getattr(mc, name)(*STARTER, **options)) if f.id == mistake]
    assert found.value == pytest.approx(value, abs=5e-5)


@pytest.mark.parametrize("unit", [1e-100, 0.1, 1e100])
def test_a_correlation_does_not_depend_on_the_unit(unit):
    x, y = np.array(STARTER) * unit
    assert mc.pearsonr(x, y).value == pytest.approx(mc.pearsonr(*STARTER).value)
    assert 1 - 1e-15 < mc.pearsonr(x, 3 * x).value <= 1


def test_deviations_that_underflow_are_refused():
    with pytest.raises(mc.InputError, match="differ too little"):
        mc.pearsonr([1e-200, 2e-200], [1, 2])


def test_the_naive_forecast_starts_after_one_season():
    derivation = mc.mean_absolute_scaled_error(*STARTER, y_train=[10, 30, 12, 34, 15], sp=2)
    text = derivation.to_text()
    assert "d[3] = |h[3] − f[3]| = |12 − 10| = 2" in text and "d[2]" not in text and "NaN" not in text
    assert derivation.exact == Fraction(1, 3)
    error = derivation.quantity("naive_error")
    (mask,) = typed_cells(Cell(error, {error.axes[0]: 3})).values()
    assert np.flatnonzero(mask).tolist() == [1, 3]


def test_a_season_may_be_longer_than_a_block():
    history = np.random.default_rng(0).normal(size=150_000)
    naive = np.abs(history[70_000:] - history[:-70_000]).mean()
    assert mc.mean_absolute_scaled_error(*STARTER, y_train=history, sp=70_000).value == pytest.approx(
        1 / naive
    )


def test_tied_ranks_are_worked_out():
    text = mc.spearmanr([5, 1, 5, 5], [1, 2, 3, 4]).to_text()
    assert all(f"u[{row}] = (2 + 3 + 4) / 3" in text for row in (1, 3, 4)) and "u[2] =" not in text


@pytest.mark.parametrize(
    "text",
    [
        "1,3,5",
        "1, 3, 5,",
        "1 3 5",
        "1\t3\r\n5\n",
        "1;3; 5",
        "1，3、5",
        "y = np.array([1, 3, 5])",
        "c(1,3,5)",
        "[1 3 5]",
    ],
)
def test_a_list_is_read_however_it_is_separated(text):
    assert list_items(text) == ["1", "3", "5"]


@pytest.mark.parametrize("text", ["1,200, 1,350", "1,2, 3", "1 " * LONGEST_LIST], ids=len)
def test_a_list_that_could_be_misread_is_refused(text):
    with pytest.raises(TypingError):
        list_items(text)


def test_a_typed_history_is_scored_and_kept():
    session = visited(MASE, option("y_train", "0,5 4,5 " * 400))
    assert score(session) == score(restarted(session)) == 0.25


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ("1, x, 3", "value 2"),
        ("1,,3", "value 2"),
        ("1,200 1,350", "1200"),
        ("12 " * 9000, "too long"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_history_is_pointed_at(text, said):
    (problem,) = editor(visited(MASE, option("y_train", text))).reading.problems
    assert said in plain(problem.phrase, "en")


def test_the_command_takes_a_history_and_never_assumes_one(tmp_path, capsys):
    path = tmp_path / "sales.csv"
    path.write_text("y_true,y_pred\n2,3\n4,3\n6,6\n8,10\n")
    assert cli.main(["explain", MASE, str(path), "--set", "y_train=1,3,5"]) == 0
    assert "MASE = 0.5" in capsys.readouterr().out
    assert cli.main(["explain", MASE, str(path)]) != 0
    assert "--set y_train=1,3,5" in capsys.readouterr().err


def test_a_pasted_table_is_not_scored_against_the_examples_history():
    paste = {"do": "paste", "row": 0, "column": 0, "text": "120\t118\n130\t124\n125\t131\n"}
    table = editor(visited("mean_absolute_scaled_error", paste))
    assert table.reading.derivation is None and table.reading.problems[0].at == "y_train"
    assert editor(visited("mean_absolute_scaled_error", paste, {"do": "undo"})).reading.derivation


@pytest.mark.parametrize("header", ["x,y", "height,weight"])
def test_a_correlation_takes_any_two_columns_of_numbers(header, tmp_path, capsys):
    (tmp_path / "pairs.csv").write_text(f"{header}\n2,3\n4,3\n6,6\n8,10.5\n")
    assert not main(["explain", "spearmanr", str(tmp_path / "pairs.csv")])
    assert "0.9487" in capsys.readouterr().out
