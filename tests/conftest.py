import pytest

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
