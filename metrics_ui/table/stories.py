"""The examples of the rates page. Their words are under `examples` in `rates.toml`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from metrics_core.locales import lookup
from metrics_core.tables.parsed import Counts
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.matrix import count_texts
from metrics_ui.table.screening import with_screening
from metrics_ui.table.spelling import Texts


@dataclass(frozen=True, slots=True)
class Story:
    # The rate that it opens on.
    rate: str
    # TP and FN, then FP and TN; or else the figures of a test that give them.
    counts: tuple[tuple[int, int], tuple[int, int]] = ((0, 0), (0, 0))
    screening: Texts = ()
    truth_axis: str = "rows"


STORIES = {
    "spam": Story("precision", ((24, 16), (6, 54))),
    "screening": Story("precision", screening=("80%", "90%", "1%", "")),
    "fraud": Story("recall", ((2, 18), (3, 977))),
    "rain": Story("fpr", ((12, 3), (9, 36)), truth_axis="columns"),
}


def story_classes(id: str, lang: str) -> Texts:
    """The positive class, then the negative."""
    return tuple(lookup(f"rates.examples.{id}.classes", lang))


@cache
def story_dataset(id: str, lang: str) -> Dataset:
    story = STORIES[id]
    dataset = Dataset(
        counts=Counts(story_classes(id, lang), count_texts(story.counts)),
        origin="example",
        example=id,
        positive_index=0,
        layout="matrix",
        truth_axis=story.truth_axis,
    )
    return with_screening(dataset, story.screening, 0) if story.screening else dataset
