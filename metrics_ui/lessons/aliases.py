"""The names by which a lesson may call the counts and rates of two classes."""

from __future__ import annotations

import re
from functools import cache

from metrics_core.locales import lookup

OUTCOMES = ("tp", "fp", "fn", "tn")
# The commonest first.
USUAL_RATES = ("accuracy", "precision", "recall", "f1", "fpr")
OTHER_RATES = ("error_rate", "specificity", "fnr", "npv", "prevalence")
COUNTED = (*OUTCOMES, *USUAL_RATES, *OTHER_RATES, "tpr")


@cache
def _chinese_names() -> dict[str, str]:
    """A rate goes by any of the names on its tile."""
    names = {name: id for id, name in lookup("lesson_file.name", "zh").items()}
    for id, words in lookup("rates.rate", "zh").items():
        names |= dict.fromkeys(re.findall(r"\w+", f"{words['title']} {words['also']}"), id)
    return names


def quantity_id(name: str) -> str:
    """The id of `Recall` or `查全率`."""
    return name.lower() if name.isascii() else _chinese_names().get(name, name)
