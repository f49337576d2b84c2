"""The actual class as 1 or 0, beside the predicted probability that it is 1."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from metrics_core.engine import Data, Labels, Pick, Quantity, Symbol, each_class, equal, one_class
from metrics_core.engine.ops.cross_entropy import GivenComplement
from metrics_core.inputs.classification import TRUE
from metrics_core.inputs.positive import positive_place
from metrics_core.inputs.scores import Scored
from metrics_core.locales import Phrase
from metrics_core.metrics.probabilities.logits import Probabilities
from metrics_core.render.steps import Step, StepTable, column, heading

OUTCOME = Symbol("outcome", "y", tone="true")
# Textbooks keep y for the class as a number, so its name needs another letter.
ACTUAL_CLASS = replace(TRUE, text="t")
OF_POSITIVE = Symbol("positive_probability", "p", tone="predicted")


def one_hot(data: Scored) -> Quantity:
    """A table with a 1 under each sample's actual class."""
    if not isinstance(data.true, Labels):
        return data.true
    return equal(data.true.named(ACTUAL_CLASS), each_class(data.classes)).named(OUTCOME)


class BinaryForecast:
    """`y` is 1 for the class `positive`, whose probability is `p`. The other class has `not_p`."""

    def __init__(self, data: Scored, probabilities: Probabilities) -> None:
        self.data, self.probabilities, classes = data, probabilities, data.classes
        place = data.positive
        if data.is_one_column:
            self.p, self.not_p = probabilities.p, probabilities.complement()
        else:
            place = positive_place(data.names, None)
            own, other = [Pick(probabilities.p, classes, Data(np.asarray(c), ())) for c in (place, 1 - place)]
            self.p, self.not_p = own.named(OF_POSITIVE), GivenComplement(own, other)
        self.positive = classes.title(place)
        self.y = equal(data.true.named(ACTUAL_CLASS), one_class(classes, place)).named(OUTCOME)
        self.avoids_subtraction = data.is_one_column and probabilities.has_large_logits
        self._is_y_given = data.is_one_column and data.names == [0, 1] and place == 1

    def steps(self) -> Iterator[Step]:
        if self._is_y_given:
            return
        data = self.data
        columns = [
            column(heading("true_class"), data.true),
            column(Phrase("scores.heading.y"), self.y),
            replace(column(Phrase("scores.heading.p", positive=self.positive), self.p), is_given=True),
        ]
        table = StepTable(data.rows, heading("row"), columns)
        if data.is_one_column:
            yield Step("scores.as_numbers", table, positive=self.positive)
        else:
            notices = self.probabilities.row_sum_notices()
            yield Step("scores.two_columns", table, *notices, chosen=self.positive)
