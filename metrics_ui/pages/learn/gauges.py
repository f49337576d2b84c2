"""The scores and the confusion matrix that stay live beside a part's table."""

from __future__ import annotations

from contextlib import suppress

from metrics_core.locales import Code, Label, Phrase
from metrics_core.metrics.labels.rates import Rates
from metrics_core.render.numerals import score_text
from metrics_core.render.steps import meaning_of
from metrics_ui.lessons.aliases import COUNTED
from metrics_ui.lessons.expressions import reference
from metrics_ui.lessons.listing import identity, place_of, plain_name
from metrics_ui.lessons.model import LessonError
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.placeholders import written
from metrics_ui.lessons.source import Found, Source
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.gauged_table import GaugeText
from metrics_ui.pages.rates.solution import count_text
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.screening import outcome_counts

# The cells of a two-class confusion matrix whose rows are the actual classes, the negative class first.
_OUTCOMES = (("tn", "fp"), ("fn", "tp"))
_NAMED_CHOICES = {"average": ("macro", "micro", "weighted"), "bound": ("low", "high")}


def _is_counted(found: Found) -> bool:
    """Whether it comes from predicted classes."""
    metric = TABLE_PAGES.get(found.derivation.metric)
    return metric is None or metric.inputs.kind == "classes"


def title_of(found: Found | None, expression: str) -> tuple[object, object]:
    """What a number is called, and the option or class that it is for."""
    if found is None or found.cell is None:
        return Code(expression), None
    cell = found.cell
    note: object = None
    for axis, at in [(axis, at) for axis, at in cell.at.items() if axis.size > 1][:1]:
        is_class = axis.kind == "class"
        note = Phrase("learn.gauge.positive", name=axis.title(at)) if is_class else place_of(axis, at)
    if found.source.has_threshold and found.source.threshold is not None and _is_counted(found):
        note = Phrase("player.at_threshold", threshold=written(found.source.threshold).text)
    if found.position is None:
        id = cell.quantity.symbol.id if cell.quantity.symbol else ""
        return plain_name(id) if id in COUNTED and id != "tpr" else meaning_of(cell.quantity), note
    name, options = found.derivation.metric, found.options
    if name == "top_k_accuracy_score" and options.get("k") == 1:
        return Phrase("accuracy_score.title"), None
    if named := [options[key] for key, kinds in _NAMED_CHOICES.items() if options.get(key) in kinds]:
        note = Phrase(f"learn.gauge.{named[0]}")
    if note is None and (given := [pair for step in reference(expression).steps for pair in step.options]):
        note = Code(", ".join(f"{key}={text}" for key, text in given))
    if note is None and name in TABLE_PAGES:
        note = TABLE_PAGES[name].variant_name(options) or None
    if note is None and options.get("pos_label") is not None:
        note = Phrase("learn.gauge.positive", name=Label(str(options["pos_label"])))
    return found.derivation.title, note


def gauge_texts(given: Numbers, live: Numbers, expressions: list[str]) -> list[GaugeText]:
    """While the learner's table cannot be scored, the teacher's still gives their titles."""
    texts = []
    for expression in expressions:
        value = "—"
        with suppress(LessonError):
            value = score_text(live.value(expression)).replace("NaN", "—")
        texts.append(
            GaugeText(*title_of(live.found(expression) or given.found(expression), expression), value)
        )
    return texts


def is_same_number(given: Numbers, live: Numbers, first: str, second: str) -> bool:
    """Whether two names, such as `score` and `precision`, would give one gauge twice."""
    if first == second:
        return True
    one, other = given.found(first), given.found(second)
    if not one or not other or one.source is not other.source or one.value != other.value:
        return False
    values = {gauge.value for gauge in gauge_texts(given, live, [first, second])}
    return identity(first, one) == identity(second, other) and len(values) == 1


def has_name(given: Numbers, expression: str) -> bool:
    """Whether it is a score, a rate or one of the four counts, and of this part's table."""
    found = given.found(expression)
    if found is None or found.cell is None or given.part_of(reference(expression)) is not None:
        return False
    symbol = found.cell.quantity.symbol
    return found.position is not None or bool(symbol and symbol.id in COUNTED)


def asked_gauge(given: Numbers, live: Numbers, expression: str) -> GaugeText:
    """A count has no decimals, and what has no short name is called the number asked for."""
    gauge = gauge_texts(given, live, [expression])[0]
    value = gauge.value.removesuffix(".0000")
    if has_name(given, expression):
        return GaugeText(gauge.title, gauge.note, value)
    return GaugeText(Phrase("learn.gauge.asked"), None, value)


def outcomes_html(source: Source, is_turned: bool, names_cells: bool, lang: str) -> str:
    """Empty unless the table is complete and has two classes."""
    if (derivation := source.rates()) is None or not isinstance(rates := derivation.basis, Rates):
        return ""
    order, names = (1, 0) if is_turned else (0, 1), (rates.negative, rates.positive)
    return render(
        "outcome_matrix",
        lang,
        sides=("predicted", "actual") if is_turned else ("actual", "predicted"),
        names=[names[place] for place in order],
        cells=[[_OUTCOMES[v][u] if is_turned else _OUTCOMES[u][v] for v in order] for u in order],
        counts={name: count_text(count) for name, count in outcome_counts(derivation).items()},
        names_cells=names_cells,
    )
