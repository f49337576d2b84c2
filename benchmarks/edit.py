"""The CPU time of one edit, from the request's JSON to the answer's, with no network or browser."""

import json
import random
import statistics
import time

import numpy as np

from benchmarks.timing import duration, percentile, row, table
from metrics_core.registry import METRICS
from metrics_ui.app.protocol import answer
from metrics_ui.app.session import Session
from metrics_ui.table.examples import named_example

TABS, EDITS = 20, 6
# Commonly taught pages. The list is fixed, so that versions can be compared.
COMMON = """
    accuracy_score confusion_matrix precision_score recall_score f1_score classification_report
    roc_auc_score average_precision_score log_loss brier_score_loss mean_absolute_error mean_squared_error
    root_mean_squared_error r2_score mean_absolute_percentage_error adjusted_rand_score
    normalized_mutual_info_score silhouette_score ndcg_score
""".split()  # noqa: SIM905
# Each page, and how many rows are pasted over its first example.
HEAVIEST = (
    ("classification_report", 0),
    ("adjusted_mutual_info_score", 0),
    ("silhouette_score", 0),
    ("roc_auc_score", 0),
    ("mean_tweedie_deviance", 0),
    ("f1_score", 1_000),
    ("mean_squared_error", 10_000),
)


class Tab:
    """A session, with what its browser would hold."""

    def __init__(self, page, rows, lang):
        self.session, self.metric, self.sent, self.held = Session(lang=lang), METRICS[page], 0, set()
        self.send(do="arrive", address=f"http://127.0.0.1/{page}?lang={lang}")
        example = named_example(self.metric, self.metric.examples[0], lang)
        self.true, self.predicted = example.true, list(example.predicted)
        if rows:
            is_number = self.metric.inputs.kind == "numbers"
            cells = [
                random.randrange(100, 9900) / 100 if is_number else random.randrange(5)
                for _ in range(2 * rows)
            ]
            self.true, self.predicted = cells[:rows], cells[rows:]
            lines = [f"{y}\t{guess}\n" for y, guess in zip(self.true, self.predicted, strict=True)]
            self.send(do="paste", row=0, column=0, text="".join(lines))

    def send(self, **event):
        """The CPU seconds and the characters of the answers to an event."""
        answered, self.sent = self.sent, self.sent + 1
        events, seconds, size = [[self.sent, self.metric.name, event]], 0, 0
        while True:
            request = json.dumps({"events": events, "answered": answered, "held": list(self.held)})
            start = time.thread_time()
            text = answer(self.session, request)
            seconds, size = seconds + time.thread_time() - start, size + len(text)
            contents = json.loads(text)["contents"]
            wanted = {contents["layout"], *contents["regions"].values(), *contents["charts"].values()}
            self.held = (self.held | contents["fresh"].keys()) & {*wanted, *contents["saved"]["pieces"]}
            if not contents["unfinished"]:
                return seconds, size
            events = []

    def edit(self):
        """Type a value that the cell does not hold yet."""
        place, kind = random.randrange(min(len(self.predicted), 50)), self.metric.inputs.kind
        if kind in ("classes", "groups"):
            others = sorted(set(self.true) - {self.predicted[place]})
            value = self.predicted[place] = random.choice(others)
        else:
            value = random.randrange(1, 1000) / (100 if kind == "numbers" else 1000)
        column = int(np.size(self.true[0]))
        cost = self.send(do="set", row=place, column=column, text=str(value), typed=self.sent)
        assert self.session.complaint is None and self.session.current.is_solved
        return cost


def _edits(page, rows=0):
    """The first tab in each language only loads the templates and the prose."""
    tabs = (Tab(page, rows, ("en", "zh")[number % 2]) for number in range(TABS + 2))
    return [tab.edit() for tab in tabs for _ in range(EDITS)][2 * EDITS :]


def _report(name, rows, edits):
    times, sizes = zip(*edits, strict=True)
    spread = duration(statistics.mean(times)), duration(percentile(times, 0.95))
    row(name, f"{rows:,}" if rows else "starter", *spread, f"{statistics.mean(sizes) / 1000:.0f} kB")


def main():
    random.seed(0)
    table("CPU time of an edit", "page", "rows", "mean", "p95", "answer")
    for page, rows in HEAVIEST:
        _report(page, rows, _edits(page, rows))
    _report(f"the {len(COMMON)} common pages", 0, [edit for page in COMMON for edit in _edits(page)])


if __name__ == "__main__":
    main()
