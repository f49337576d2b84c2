"""The course metrics beside the libraries that courses use for them, which the `bench` extra installs.

A peer is given the arrays in the form that it takes. Where it is put together from a library's parts, that
is all it adds. Each pair must agree before it is timed.
"""

import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytrec_eval
from calibration import get_ece
from fairlearn import metrics as fairlearn
from imblearn.metrics import specificity_score
from permetrics import ClusteringMetric
from pycm import ConfusionMatrix
from scipy import special, stats
from sklearn import metrics as sklearn
from sklearn.calibration import calibration_curve
from sktime.performance_metrics import forecasting
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint
from utilsforecast.losses import wape

import metrics_core as mc
from benchmarks.timing import duration, race, row, table
from tests.course import ORACLES

SIZES = 10, 10_000, 1_000_000
ITEMS, K = 10, 5
TREC_MEASURES = {
    "precision_at_k": f"P_{K}",
    "recall_at_k": f"recall_{K}",
    "hit_rate_at_k": f"success_{K}",
    "r_precision": "Rprec",
    "mean_reciprocal_rank": "recip_rank",
    "mean_average_precision": "map",
    "eleven_point_average_precision": "11pt_avg",
}


def _labels(rng, rows):
    true = rng.permutation(np.arange(rows) % 2)
    return true, np.where(rng.permutation(np.arange(rows) % 10) < 7, true, 1 - true)


def rates(rng, rows):
    data = _labels(rng, rows)
    yield "specificity_score", data, {}, "imbalanced-learn", specificity_score
    for name, statistic in (
        ("negative_predictive_value", "NPV"),
        ("false_positive_rate", "FPR"),
        ("false_negative_rate", "FNR"),
        ("youden_j_score", "BM"),
    ):
        yield name, data, {}, "pycm", lambda y, p, s=statistic: ConfusionMatrix(y, p).class_stat[s][1]

    yield "expected_cost", data, {"cost_matrix": [[0, 1], [5, 0]]}, "scikit-learn's parts", None
    yield "ppv_at_prevalence", data, {"prevalence": 0.01}, "scikit-learn's parts", None


def scores(rng, rows):
    true = rng.permutation(np.arange(rows) % 2)
    data = true, rng.beta(2 + true, 3 - true)
    yield "ks_statistic", data, {}, "SciPy", lambda y, s: stats.ks_2samp(s[y == 1], s[y == 0]).statistic
    yield "lift_at_depth", data, {"depth": 0.25}, "scikit-learn's parts", None
    yield "calibration_curve", data, {}, "scikit-learn", calibration_curve
    yield "expected_calibration_error", data, {}, "uncertainty-calibration", lambda y, p: get_ece(p, y)


def _trec_eval(measure, true, given, **_):
    names = [f"d{item}" for item in range(ITEMS)]
    qrels, run = [
        {str(query): dict(zip(names, line, strict=True)) for query, line in enumerate(side.tolist())}
        for side in (true, given)
    ]
    results = pytrec_eval.RelevanceEvaluator(qrels, {measure}).evaluate(run)
    return sum(result[measure] for result in results.values()) / len(results)


def lists(rng, rows):
    """A row is one item of one query. With three relevant items, trec_eval rounds the recall levels."""
    true = rng.permuted(np.tile(np.arange(ITEMS) < 4, (rows // ITEMS, 1)), axis=1).astype(np.int64)
    data = true, rng.random(true.shape, np.float32).astype(float)
    for name, measure in TREC_MEASURES.items():
        yield name, data, {"k": K} if name.endswith("_k") else {}, "pytrec_eval", partial(_trec_eval, measure)
    yield "exponential_ndcg_score", data, {}, "scikit-learn", lambda y, s: sklearn.ndcg_score(2**y - 1, s)


def forecasts(rng, rows):
    true, history = rng.normal(10, 2, (2, rows))
    data = true, true + rng.normal(size=rows)
    smape = partial(forecasting.mean_absolute_percentage_error, symmetric=True)
    frame = pd.DataFrame({"unique_id": 0, "y": true, "model": data[1]})
    yield "symmetric_mean_absolute_percentage_error", data, {}, "sktime", smape
    yield (
        "weighted_absolute_percentage_error",
        data,
        {},
        "utilsforecast",
        lambda *_: wape(frame, ["model"]).model[0],
    )
    yield (
        "mean_absolute_scaled_error",
        data,
        {"y_train": history},
        "sktime",
        forecasting.mean_absolute_scaled_error,
    )
    yield "adjusted_r2_score", data, {"n_features": 2}, "scikit-learn's parts", None
    yield "huber_loss", data, {}, "SciPy", lambda y, p: special.huber(1.0, y - p).mean()
    yield "pearsonr", data, {}, "SciPy", lambda x, y: stats.pearsonr(x, y).statistic
    yield "spearmanr", data, {}, "SciPy", lambda x, y: stats.spearmanr(x, y).statistic


def clusters(rng, rows):
    found = rng.permutation(np.arange(rows) % min(8, rows // 3))
    yield "purity_score", (rng.integers(0, 5, rows), found), {}, "scikit-learn's parts", None

    def inertia(points, labels):
        return ClusteringMetric(X=points, y_pred=labels).sum_squared_error_index()

    yield "inertia_score", (rng.normal(size=(rows, 2)), found), {}, "permetrics", inertia


def fairness(rng, rows):
    """fairlearn takes half a minute on a million rows."""
    rows = min(rows, 100_000)
    data, groups = _labels(rng, rows), {"sensitive_features": np.arange(rows) % 2}
    for name in "demographic_parity", "equal_opportunity", "equalized_odds":
        yield f"{name}_difference", data, groups, "fairlearn", getattr(fairlearn, f"{name}_difference")


def _mcnemar(true, first, second):
    counts = stats.contingency.crosstab(true == first, true == second, levels=[[True, False]] * 2).count
    return mcnemar(counts).pvalue


def _corrected_ttest(first, second, n_train, n_test):
    t = stats.ttest_rel(first, second).statistic / np.sqrt(1 + len(first) * n_test / n_train)
    return 2 * stats.t.sf(abs(t), len(first) - 1)


def _bootstrap(true, predicted, n_resamples):
    return stats.bootstrap(
        (true, predicted),
        lambda y, p, axis: (y == p).mean(axis),
        n_resamples=n_resamples,
        batch=max(1, 1_000_000 // len(true)),
        paired=True,
        method="percentile",
        rng=0,
    ).confidence_interval


def uncertainty(rng, rows):
    folds = rng.random((2, rows))
    yield (
        "wilson_interval",
        (rows * 4 // 5, rows),
        {},
        "statsmodels",
        partial(proportion_confint, method="wilson"),
    )
    yield "mcnemar_test", rng.integers(0, 2, (3, rows)), {}, "statsmodels", _mcnemar
    yield (
        "bootstrap_interval",
        _labels(rng, rows),
        {"n_resamples": min(9999, 10**7 // rows)},
        "SciPy",
        _bootstrap,
    )
    yield "paired_ttest", folds, {}, "SciPy", lambda a, b: stats.ttest_rel(a, b).pvalue
    yield "corrected_ttest", folds, {"n_train": 9, "n_test": 1}, "SciPy's parts", _corrected_ttest


def _timed(name, data, options, peer):
    ours, theirs = [partial(f, *data, **options) for f in (getattr(mc, name), peer or ORACLES[name])]
    np.testing.assert_allclose(ours().value, theirs(), rtol=1e-5, err_msg=name)
    mine, other = race(ours, theirs, seconds=0.2)
    return f"{duration(mine)}, {other / mine:.1f}x{' MISS' * (other < 2 * mine)}"


def main(subjects=(rates, scores, lists, forecasts, clusters, fairness, uncertainty), sizes=SIZES):
    warnings.simplefilter("ignore")
    rng = np.random.default_rng()
    table("Course metrics", "metric", "peer", *[f"{rows:,} rows" for rows in sizes])
    for subject in subjects:
        for cases in zip(*[subject(rng, rows) for rows in sizes], strict=True):
            cells = [_timed(name, data, options, peer) for name, data, options, _, peer in cases]
            row(cases[0][0], cases[0][3], *cells)
    table("2,000 resamples of 100,000 rows", "metric", "time")
    for metric in "accuracy_score", "f1_score":
        call = partial(mc.bootstrap_interval, *_labels(rng, 100_000), metric=metric, n_resamples=2000)
        row(metric, duration(race(call)[0]))


if __name__ == "__main__":
    main(*[[globals()[name] for name in sys.argv[1:]]] if sys.argv[1:] else ())
