"""Columns long enough to be added in many blocks, and on two cores."""

import subprocess
import sys

import numpy as np
import pytest
import sklearn.metrics

import metrics_core as mc
from metrics_core.engine import cores

ROWS = 300_007
CALLS = [
    ("r2_score", {}),
    ("explained_variance_score", {}),
    ("mean_absolute_percentage_error", {}),
    ("mean_squared_log_error", {}),
    ("mean_poisson_deviance", {}),
    ("mean_gamma_deviance", {}),
    ("mean_tweedie_deviance", {"power": 3}),
    ("d2_tweedie_score", {"power": 1.3}),
]


@pytest.fixture(scope="module")
def columns():
    return np.random.default_rng(0).lognormal(size=(3, ROWS))


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("name", "options"), CALLS)
def test_a_long_sum_agrees_and_is_the_same_on_one_core(monkeypatch, columns, name, options, is_weighted):
    true, predicted, weights = columns
    options = options | {"sample_weight": weights if is_weighted else None}
    values = []
    for has_second_core in True, False:
        monkeypatch.setattr(cores, "_HAS_SECOND_CORE", has_second_core)
        derivation = getattr(mc, name)(true, predicted, **options)
        assert derivation.to_text()
        values.append(derivation.value)
    expected = getattr(sklearn.metrics, name)(true, predicted, **options)
    assert values[0] == values[1] == pytest.approx(expected, rel=1e-10)


def test_zeros_raise_no_warning_on_either_core(columns):
    counts, predicted = np.floor(columns[0]), columns[1]
    expected = sklearn.metrics.mean_poisson_deviance(counts, predicted)
    assert mc.mean_poisson_deviance(counts, predicted).value == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("place", [1, 128_000, 128_001, ROWS - 1])
def test_a_point_out_of_order_is_found_anywhere_on_a_long_curve(place, direction):
    x = direction * np.arange(ROWS, dtype=float)
    assert mc.auc(x, np.ones(ROWS)).value == ROWS - 1
    x[place] -= direction * 1.5
    with pytest.raises(mc.InputError) as refused:
        mc.auc(x, np.zeros(ROWS))
    assert (refused.value.id, refused.value.row) == ("out_of_order", place + 1)


def test_a_long_sum_can_be_taken_while_python_shuts_down():
    program = (
        f"import atexit, numpy as np, metrics_core as mc; ones = np.ones({ROWS});"
        "atexit.register(lambda: print(mc.mean_poisson_deviance(0 * ones, ones).value))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "2.0"
