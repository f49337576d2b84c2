"""Metrics of the lists that a search returns."""

from __future__ import annotations

from typing import Any

from metrics_core.metrics.records import Example, Inputs, Metric, Option
from metrics_core.metrics.retrieval import average_precision, exponential_gain, programs, top_ranks

# These metrics read only the items that were retrieved, and count the others in `n_relevant`.
RETRIEVED = Inputs("y_true", "y_score", "relevance", widens_by="item")
_GRADED = Inputs("y_true", "y_score", "relevance", widens_by="item")
_DEPTH, _TOP = Option("k", "number", words="depth"), Option("k", "number", words="cut_off", start=3)
_TOTALS = Option("n_relevant", "numbers")
_LIST = ("lists.ranked_list",)


def listed(id: str, *lists: str, **options: Any) -> Example:
    """An example from lists of one length, with a character for each rank: R, N or a grade."""
    true = [[int({"R": "1", "N": "0"}.get(mark, mark)) for mark in marks] for marks in lists]
    return Example(id, true, [list(range(len(row), 0, -1)) for row in true], options)


METRICS = (
    Metric(
        top_ranks.precision_at_k,
        RETRIEVED,
        (_TOP,),
        (
            listed("starter", "RNRNR", k=3),
            listed("order", "RRNNN", "NNNRR", k=5),
            listed("short", "RRR", k=5),
        ),
        _LIST,
        is_compared=False,
        kin="ranked_lists",
        program=programs.precision,
        variant="P@{k}",
    ),
    Metric(
        top_ranks.recall_at_k,
        RETRIEVED,
        (_TOP, _TOTALS),
        (
            listed("starter", "RNRNR", k=3),
            listed("unretrieved", "RNRNR", k=5, n_relevant=[6]),
            listed("many", "RRRRR", k=2),
        ),
        _LIST,
        is_compared=False,
        kin="ranked_lists",
        program=programs.recall,
        variant="Recall@{k}",
    ),
    Metric(
        top_ranks.hit_rate_at_k,
        RETRIEVED,
        (_TOP,),
        (
            listed("starter", "RNRN", "NNRN", "NNNR", k=3),
            listed("enough", "RRRN", "NNRN", k=3),
            listed("deep", "RNRN", "NNRN", "NNNR", k=4),
        ),
        _LIST,
        is_compared=False,
        kin="ranked_lists",
        program=programs.hit_rate,
        variant="HR@{k}",
    ),
    Metric(
        top_ranks.r_precision,
        RETRIEVED,
        (_TOTALS,),
        (
            listed("starter", "RNRNR"),
            listed("own_depth", "RNNNN", "RRRRN"),
            listed("unretrieved", "RNRNN", n_relevant=[4]),
        ),
        _LIST,
        kin="ranked_lists",
        program=programs.r_precision,
    ),
    Metric(
        top_ranks.mean_reciprocal_rank,
        RETRIEVED,
        (_DEPTH,),
        (
            listed("starter", "RNNN", "NRNR", "NNNR"),
            listed("first_only", "NRNN", "NRRR"),
            listed("cut", "RNNN", "NRNR", "NNNR", k=3),
        ),
        _LIST,
        kin="ranked_lists",
        program=programs.reciprocal_rank,
        variant="MRR@{k}",
    ),
    Metric(
        average_precision.mean_average_precision,
        RETRIEVED,
        (_DEPTH, _TOTALS, Option("denominator", "choice", average_precision.DENOMINATORS)),
        (
            listed("starter", "RNRNN", "NRNNR"),
            listed("unretrieved", "RNRNN", n_relevant=[4]),
            listed("order", "RRNNN", "NNNRR"),
            listed("denominator", "NRNRR", k=2, denominator="min"),
        ),
        _LIST,
        kin="ranked_lists",
        program=programs.average_precision,
        variant="MAP@{k}",
    ),
    Metric(
        average_precision.eleven_point_average_precision,
        RETRIEVED,
        (_TOTALS,),
        (
            listed("starter", "RNRNR"),
            listed("rising", "NRNRR"),
            listed("unretrieved", "RNRNN", n_relevant=[4]),
        ),
        ("lists.interpolated_curve", *_LIST),
        kin="ranked_lists",
        program=programs.eleven_point,
    ),
    Metric(
        exponential_gain.exponential_ndcg_score,
        _GRADED,
        (_DEPTH,),
        (listed("starter", "102"), listed("binary", "NRNR"), listed("cut", "2031", k=2)),
        ("lists.exponential_gains",),
        kin="gains",
        program=programs.exponential_ndcg,
        variant="NDCG@{k}",
    ),
)
