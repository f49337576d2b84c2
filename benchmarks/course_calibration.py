"""The KS statistic, lift and calibration against their oracles: `python -m benchmarks.course_calibration`."""

from functools import partial

import numpy as np
from scipy.stats import ks_2samp
from sklearn.calibration import calibration_curve

import metrics_core as mc
from benchmarks.timing import duration, race, row, table
from tests.course.calibration import expected_calibration_error, lift_at_depth

CASES = (
    (mc.ks_statistic, lambda true, scores: ks_2samp(scores[true == 1], scores[true == 0]), {}),
    (mc.lift_at_depth, lift_at_depth, {"depth": 0.25}),
    (mc.calibration_curve, calibration_curve, {}),
    (mc.calibration_curve, calibration_curve, {"strategy": "quantile"}),
    (mc.expected_calibration_error, expected_calibration_error, {}),
)


def main():
    table("Scores and calibration", "Function", "Rows", "Ours", "Oracle", "Ratio")
    for rows in 10, 1_000_000:
        rng = np.random.default_rng(0)
        scores = rng.random(rows)
        true = (rng.random(rows) < scores).astype(np.int64)
        for function, oracle, options in CASES:
            ours, theirs = race(*[partial(each, true, scores, **options) for each in (function, oracle)])
            name = f"{function.__name__} {options.get('strategy', '')}".strip()
            row(name, f"{rows:,}", duration(ours), duration(theirs), f"{theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
