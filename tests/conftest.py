import gc

import numpy as np
import pytest
from course import _SUBJECTS
from narwhals.stable.v2 import dependencies
from threadpoolctl import threadpool_limits

from metrics_core.registry import METRICS, SCORES

pytest_plugins = ["browsing", "in_pyodide"]


@pytest.fixture(params=METRICS)
def metric(request):
    """Each catalogued metric in turn, so that a new one cannot miss a test."""
    return METRICS[request.param]


@pytest.fixture(params=SCORES)
def scorer(request):
    """Each metric that gives one number."""
    return SCORES[request.param]


@pytest.fixture(scope="session", autouse=True)
def quicker_scikit_learn():
    """It spends a quarter of a short call asking if arrays are data frames, and its idle threads spin."""

    def sparing_arrays(is_kind):
        return lambda given: type(given) is not np.ndarray and is_kind(given)

    with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
        for name in "is_into_dataframe", "is_into_series":
            patch.setattr(dependencies, name, sparing_arrays(getattr(dependencies, name)))
        yield


def pytest_collection_modifyitems(items):
    """Leave a metric out of a test whose claim is not true of its kind, as its subject declares."""

    def applies(item):
        given = item.callspec.params if hasattr(item, "callspec") else {}
        names = [getattr(given.get(key), "name", given.get(key)) for key in ("metric", "scorer")]
        tables = [getattr(subject, "INAPPLICABLE", {}) for subject in _SUBJECTS]
        return not any(name in table.get(item.originalname, ()) for table in tables for name in names)

    items[:] = filter(applies, items)


def pytest_collection_finish():
    """The collected tests are millions of objects, which every full collection would walk again."""
    gc.freeze()
    gc.set_threshold(20_000)
