"""The scores and the confusion matrix that stay live beside a part's table."""

from __future__ import annotations

from contextlib import suppress

from metrics_core.locales import Code, Label, Phrase
from metrics_core.metrics.labels.rates import Rates
from metrics_core.render.numerals import score_text
from metrics_core.render.steps import meaning_of
from metrics_ui.lessons.aliases import COUNTED
from metrics_ui.lessons.expressions import reference
from metrics_ui.lessons.listing import plain_name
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
    positions = [axis.title(at) for axis, at in cell.at.items() if axis.size > 1]
    note: object = Phrase("learn.gauge.positive", name=positions[0]) if positions else None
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
