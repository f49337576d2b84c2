"""The KS statistic, lift and calibration: known values, edges, and the traps of the usual tools."""

import math
from fractions import Fraction

import numpy as np
import pytest

import metrics_core as mc

STARTER = [1, 0, 1, 0, 0], [0.9, 0.6, 0.6, 0.4, 0.2]
TWO_COLUMNS = [[0.1, 0.9], [0.4, 0.6], [0.4, 0.6], [0.6, 0.4], [0.8, 0.2]]


def notices(derivation):
    return {notice.id: list(notice.rows) for notice in derivation.notices}


@pytest.mark.parametrize(
    ("derivation", "expected"),
    [
        (mc.ks_statistic([1, 0, 0, 1, 0, 0], [0.61, 0.54, 0.7, 0.32, 0.45, 0.17]), "1/4"),
        (mc.ks_statistic(list("ababb"), STARTER[1]), "2/3"),
        (mc.lift_at_depth([1, 0, 0, 1, 1, 1, 0], [0.35, 0.66, 0.73, 0.48, 0.81, 0.82, 0.2], depth=0.5), "1"),
        (mc.lift_at_depth(list("ababb"), STARTER[1], depth=0.4, pos_label="a"), "15/8"),
        (mc.lift_at_depth(*STARTER, depth=1e-9), "5/2"),
        (mc.expected_calibration_error(*STARTER), "9/50"),
        (mc.expected_calibration_error(STARTER[0], TWO_COLUMNS, n_bins=2), "1/10"),
        (mc.expected_calibration_error([0, 2], [[0.5, 0.3, 0.2], [0.1, 0.6, 0.3]], n_bins=1), "1/20"),
    ],
)
def test_known_values(derivation, expected):
    assert derivation.exact == Fraction(expected)
    assert derivation.value == pytest.approx(float(Fraction(expected)))


@pytest.mark.parametrize(
    ("derivation", "answer", "id"),
    [
        (mc.ks_statistic(STARTER[0], [-s for s in STARTER[1]]), 0, "ks_signed"),
        (mc.ks_statistic(*STARTER), 1, "ks_ties_split"),
        (mc.lift_at_depth(*STARTER, depth=0.4), 0.75, "lift_gain_only"),
        (mc.lift_at_depth(*STARTER, depth=0.4), 2.5, "lift_whole_tie"),
        (mc.lift_at_depth(*STARTER, depth=0.4), 1.25, "lift_whole_samples"),
        (mc.expected_calibration_error(*STARTER, n_bins=2), 0.18, "ece_other_bins"),
        (mc.expected_calibration_error(*STARTER, n_bins=2), "0.10", "ece_other_event"),
        (mc.expected_calibration_error(STARTER[0], TWO_COLUMNS, n_bins=2), 0.14, "ece_other_event"),
        (mc.expected_calibration_error([0, 1, 0], [0.2, 0.5, 0.9], n_bins=2), 0.2, "ece_edge_goes_up"),
    ],
)
def test_traps_are_named(derivation, answer, id):
    assert id in [finding.id for finding in mc.diagnose(derivation, answer)]


def test_a_missing_class_gives_nan_with_a_notice():
    for derivation, id in (
        (mc.ks_statistic([1, 1], [0.2, 0.7]), "no_negatives"),
        (mc.ks_statistic([0, 0], [0.2, 0.7]), "no_positives"),
        (mc.lift_at_depth([0, 0], [0.2, 0.7], depth=0.5), "lift_undefined"),
    ):
        assert math.isnan(derivation.value) and id in notices(derivation) and "NaN" in derivation.to_text()


def test_a_depth_is_taken_as_typed():
    derivation = mc.lift_at_depth(np.arange(100) >= 93, np.arange(100), depth=0.07)
    assert derivation.exact == Fraction(100, 7) and "lift.split" not in [step.id for step in derivation.steps]


def test_edges_join_the_lower_bin_and_empty_bins_vanish():
    derivation = mc.calibration_curve(*STARTER)
    np.testing.assert_allclose(derivation.value, [[0, 0, 0.5, 1], [0.2, 0.4, 0.6, 0.9]])
    assert notices(derivation) == {"empty_bins": [], "on_bin_edge": [2, 3, 4, 5]}


def test_an_edge_is_not_lost_to_rounding():
    # NumPy's linspace puts this edge just below 5/6.
    derivation = mc.calibration_curve([0, 1], [0.8, 5 / 6], n_bins=6)
    assert derivation.value[0].tolist() == [0.5] and notices(derivation)["bin_edge_rounded"] == [2]
    for n_bins in range(1, 30):
        p = np.arange(n_bins + 1) / 32
        sizes = mc.calibration_curve(p > 0, p, n_bins=n_bins, strategy="quantile").quantity("bin_size")
        assert sizes.values().tolist() == [2] + [1] * (n_bins - 1)


@pytest.mark.parametrize(
    ("function", "options", "id"),
    [
        (mc.lift_at_depth, {"depth": 0}, "range.depth"),
        (mc.lift_at_depth, {"depth": 10}, "range.depth"),
        (mc.calibration_curve, {"n_bins": 0}, "count"),
        (mc.calibration_curve, {"strategy": "equal"}, "choice"),
        (mc.expected_calibration_error, {"n_bins": 2.5}, "count"),
        (mc.expected_calibration_error, {"n_bins": 10**12}, "many_bins"),
    ],
)
def test_bad_options_are_refused(function, options, id):
    with pytest.raises(mc.InputError) as raised:
        function(*STARTER, **options)
    assert raised.value.id == id
