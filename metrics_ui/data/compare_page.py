"""The Compare page for one visitor."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from metrics_ui.data.comparison import Comparison
from metrics_ui.data.examples import EXAMPLES, example
from metrics_ui.data.holder import Holder
from metrics_ui.data.sheets import Unfit, has_threshold, positive_scores
from metrics_ui.sheet.model import Event
from metrics_ui.study.slider import round_steps


class ComparePage:
    def __init__(self, own: Holder) -> None:
        self.own, self.examples = own, Holder()
        self.example, self.by, self.costed = "", "", ""
        self._own_id: int | None = None
        self._kept: tuple[object, Comparison] | None = None

    @property
    def holder(self) -> Holder:
        """The learner's own data as soon as there is any, unless an example was chosen since."""
        own_id = self.own.dataset.id if self.own.dataset else None
        if own_id != self._own_id:
            self._own_id, self.example, self.by = own_id, "", ""
        if own_id is None and not self.example:
            self._open_example(EXAMPLES[0])
        return self.examples if self.example else self.own

    def _open_example(self, id: str) -> None:
        self.example, self.by = id, ""
        self.examples.hold(example(id))

    @property
    def group_column(self) -> int | None:
        """The column whose groups stand side by side; None for the models."""
        dataset = self.holder.dataset
        if dataset is None or self.by == "models":
            return None
        if self.by.isdecimal() and int(self.by) in dataset.groups:
            return int(self.by)
        return dataset.model_column if len(dataset.models) == 1 else None

    @property
    def comparison(self) -> Comparison | None:
        holder = self.holder
        if (
            holder.dataset is None
            or holder.dataset.question
            or not (holder.dataset.truth and holder.dataset.models)
        ):
            return None
        stamp = holder.stamp, self.group_column
        if not self._kept or self._kept[0] != stamp:
            self._kept = stamp, Comparison(holder.dataset, holder.view, self.group_column)
        return self._kept[1]

    def rest(self) -> None:
        self._kept = None

    @property
    def thresholds(self) -> list[float]:
        """The slider's stops, if any model has scores for two classes."""
        dataset, view = self.holder.dataset, self.holder.view
        if dataset is None or dataset.question:
            return []
        try:
            scored = [name for name, model in dataset.models.items() if has_threshold(dataset, model)]
            columns = [
                positive_scores(dataset, replace(view, model=name)).numbers().values for name in scored
            ]
        except Unfit:
            return []
        finite = [values[np.isfinite(values)] for values in columns]
        if not finite or not all(map(len, finite)):
            return []
        low, high = float(min(map(np.min, finite))), float(max(map(np.max, finite)))
        return (
            [n / 100 for n in range(101)]
            if low >= 0 and high <= 1
            else round_steps(min(low, -1), max(high, 1))
        )

    def handle(self, event: Event) -> None:
        holder = self.holder
        match event:
            case {"do": "example", "id": str(id)} if id in EXAMPLES:
                self._open_example(id)
            case {"do": "own_data"}:
                self.example, self.by = "", ""
            case {"do": "by", "text": str(text)}:
                self.by = text
            case {"do": "costed", "text": str(text)}:
                self.costed = text
            case {"do": "threshold"} if holder.dataset and (stops := self.thresholds):
                threshold = stops[min(int(event["text"]), len(stops) - 1)] if "text" in event else None
                holder.hold(holder.dataset, replace(holder.view, threshold=threshold))
            case {"do": "view"}:
                holder.handle(event)
