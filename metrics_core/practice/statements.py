"""A problem as it is asked: its story, its table, and all that is needed to answer it on paper."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from metrics_core.derivation import Derivation
from metrics_core.engine import Axis, Data
from metrics_core.engine.counts import CountTable
from metrics_core.locales import Code, Label, Listing, Phrase, Text, lookup, plain
from metrics_core.practice.conventions import conventions
from metrics_core.practice.exercise import GIVEN_PLACES, Exercise
from metrics_core.practice.questions import paragraph
from metrics_core.practice.stories import Story, matrix_of
from metrics_core.registry import Example, Metric
from metrics_core.render.steps import Across, Part, StepColumn, StepTable, across, column
from metrics_core.snippet import literal

# The table and the rules say these already.
_UNLISTED_OPTIONS = ("sample_weight", "pos_label", "cost_matrix")
# Titles that start with these keep their capital within a sentence.
_SURNAMES = re.compile(
    "Brier|Cali[nń]ski|Davies|Dice|Dunn|Fowlkes|Huber|Jaccard|Matthews|Pearson|Poisson|Rand\\b|Spearman"
    "|Hamming|Tweedie|Wilson"
)


def statement(metric: Metric, data: Example, story: Story, exercise: Exercise) -> list[Part]:
    derivation, setting = exercise.derivation, [story.text(metric, data)]
    if counts := matrix_of(data):
        setting.append(Phrase("practice.matrix.counts"))
        table = _matrix(counts, story)
        has_positive = counts.positive is not None and not story.words("true")
        rules = [Phrase("blanks.rule.positive", name=Label(str(counts.positive)))] if has_positive else []
    else:
        table, rules = _samples(metric, derivation, story), conventions(metric, data, derivation)
    for cell in exercise.given:
        value = Code(f"{cell.quantity.number(cell.at):.{GIVEN_PLACES}f}")
        rules.append(Phrase("blanks.rule.expected_information", value=value))
    task = paragraph([_task(metric, data), *options_in_words(data.options), *rules])
    tables = [table, *(metric.handout(derivation) if metric.handout else ())]
    if costs := data.options.get("cost_matrix"):
        tables.append(cost_table(costs, derivation.options["labels"]))
    return [paragraph(setting), *tables, task]


def cost_table(costs: Sequence[Sequence[float]], classes: Sequence[object]) -> StepTable:
    """A cost matrix, with a row for each actual class and a column for each predicted one."""
    axis = Axis.of_labels("class", "c", list(classes))

    def priced(place: int) -> StepColumn:
        return StepColumn(axis.title(place), lambda row: f"{costs[row][place]:z.15g}".replace("-", "−"))

    across = Across(axis, Phrase("practice.costs.across"), priced)
    return StepTable(axis, Phrase("stories.heading.true_class"), [across])


def name_in_a_sentence(metric: Metric) -> Text:
    """Its title in each language as the object of a verb: the precision, the F1 score, Cohen's kappa."""
    english, chinese = [plain(Phrase(f"{metric.name}.title"), lang) for lang in ("en", "zh")]
    if not re.match(r"\w+'s ", english):
        is_common_noun = re.match("[A-Z][a-z]+\\b", english) and not _SURNAMES.match(english)
        initial = english[0].lower() if is_common_noun and not metric.lesson else english[0]
        english = f"the {initial}{english[1:]}"
    return Text(english, f" {chinese}" if chinese[0].isascii() else chinese)


def _task(metric: Metric, data: Example) -> Phrase:
    unlisted = {*_UNLISTED_OPTIONS, *metric.column_options}
    if "cost_matrix" in data.options:
        unlisted.add("labels")
    options = [f"{name}={literal(v)}" for name, v in data.options.items() if name not in unlisted]
    call = [Code(text) for text in (metric.name, *options)]
    return Phrase("practice.task", metric=name_in_a_sentence(metric), call=Listing("plain", call, len(call)))


def has_words(option: str, value: object) -> bool:
    return not lookup("practice.option", "en").keys().isdisjoint((option, f"{option}_{value}"))


def options_in_words(options: Mapping[str, object]) -> Iterator[Phrase]:
    """For a reader who does not know scikit-learn. The conventions explain the other options."""
    known = lookup("practice.option", "en")
    for name, value in options.items():
        if f"{name}_{value}" in known:
            yield Phrase(f"practice.option.{name}_{value}")
        elif name in known:
            yield Phrase(f"practice.option.{name}", value=str(value))


def _title(metric: Metric, derivation: Derivation, story: Story, given: Data) -> Phrase:
    assert given.symbol
    side, kind = given.symbol.tone, metric.inputs.kind
    if side == "weight":
        return Phrase("stories.heading.weight")
    if metric.inputs.second_prediction and side == "predicted":
        return Phrase(
            f"data.third.prediction.{'first' if given.argument == metric.inputs.predicted else 'title'}"
        )
    if own := story.words(side):
        return own
    if side == "group":
        return Phrase("data.third.group.title")
    if kind == "numbers":
        return Phrase(f"stories.heading.{side}_value", unit=story.words("unit"))
    if kind == "classes" or side == "true":
        return Phrase(f"stories.heading.{side}_class")
    one, each = ("probability", "probabilities") if given.symbol.id == "probability" else ("score", "scores")
    if given.axes[1:]:
        return Phrase(f"stories.heading.{each}")
    return Phrase(f"stories.heading.{one}", name=derivation.scored_class)


def _samples(metric: Metric, derivation: Derivation, story: Story) -> StepTable:
    if metric.inputs.kind == "detections" and (boxes := derivation.given):
        return boxes

    def columns(given: Data) -> StepColumn | Across:
        words = _title(metric, derivation, story, given)
        title = Phrase("stories.heading.with_argument", title=words, argument=Code(given.argument))
        return across(title, given, given.axes[1]) if given.axes[1:] else column(title, given)

    shown = list(map(columns, derivation.inputs))
    if metric.inputs.kind == "mask":
        # The two grids would otherwise run together.
        shown.insert(1, StepColumn("", lambda _: ""))
    return StepTable(derivation.rows, story.words("sample"), shown)


def _matrix(counts: CountTable, story: Story) -> StepTable:
    titles = [story.words(side) or Phrase(f"stories.heading.{side}_class") for side in ("true", "predicted")]
    down, along = titles if counts.truth_in_rows else titles[::-1]
    classes = Axis.of_labels("class", "c", counts.true_labels)

    def counted(place: int) -> StepColumn:
        return StepColumn(classes.title(place), lambda row: str(counts.array[row, place]))

    return StepTable(classes, down, [Across(classes, along, counted)])
