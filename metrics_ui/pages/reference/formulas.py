"""The formula sheet: every metric's definition, as its own graph gives it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

from markupsafe import Markup

from metrics_core.engine.notation import Math, Name
from metrics_core.registry import FAMILIES, Metric
from metrics_core.render.document import Definition
from metrics_core.render.equations import Chain
from metrics_core.render.html import formulas_html, symbols_html
from metrics_core.render.text import equation_text, prose_text
from metrics_ui.pages.markup import render
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.table.problems import Event

# A definition depends on the shape of a call, and not on its numbers. Each of these is the plainest call
# of its kind: two classes, one output, no weights, and a tie so that the term for ties is written.
_CLASSES = [0, 0, 1, 1], [0, 1, 1, 1]
_PLAINEST = {
    "classes": _CLASSES,
    "scores": ([0, 0, 1, 1], [0.2, 0.6, 0.6, 0.9]),
    "numbers": ([1, 2, 4], [2, 2, 3]),
}
_THREE_CLASSES = [0, 1, 2], [[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.5, 0.3, 0.2]]
# These only combine what other lines of the sheet define.
_COMPOSITES = (
    "classification_report",
    "precision_recall_fscore_support",
    "multilabel_confusion_matrix",
    "homogeneity_completeness_v_measure",
    "pair_confusion_matrix",
)


@dataclass(frozen=True, slots=True)
class _Entry:
    metric: Metric
    # The key of a heading, for a further form of the metric.
    variant: str
    formulas: Markup
    symbols: Markup


def _definitions(metric: Metric, lang: str) -> Iterable[tuple[str, Definition]]:
    """The usual form of a metric, and any others that courses teach."""
    example = metric.examples[0]
    call = _PLAINEST.get(metric.inputs.kind, (example.true, example.predicted))
    if metric.name == "top_k_accuracy_score":
        call = _THREE_CLASSES
    options = {o.name: o.start for o in metric.options if o.start is not None}
    if third := metric.inputs.third:
        call, options[third.name] = (example.true, example.predicted), example.options[third.name]
    if metric.name == "mean_tweedie_deviance":
        options["power"] = 1.5
    yield "", metric.call(*call, **options).definition(lang)
    if metric.name == "f1_score":
        for average in ("macro", "macro_pr", "micro", "weighted"):
            yield average, metric.call(*call, average=average).definition(lang)
    if metric.name == "log_loss":
        yield "classes", metric.call(*_THREE_CLASSES).definition(lang)


def _symbols_in(math: Math) -> Iterable[str]:
    if isinstance(math, Name):
        yield from (math.text, *math.subscripts)
    for operand in math.operands:
        yield from _symbols_in(operand)


def _unseen(definition: Definition, seen: set[Hashable], lang: str) -> Definition:
    """A definition without what its family has already said. The result is named by the entry's title."""

    def is_new(fact: Hashable) -> bool:
        was_seen = fact in seen
        seen.add(fact)
        return not was_seen

    def written(line: Chain) -> str:
        # A formula for class c says no more than the same one for the positive class.
        return equation_text(line, lang).replace("[c]", "")

    results = [line.sides[0] for line in definition.leading]
    seen.update(map(written, definition.leading))
    supporting = [line for line in definition.supporting if is_new(written(line))]
    used = {
        text
        for line in (*definition.leading, *supporting)
        for side in line.sides
        for text in _symbols_in(side)
    }
    return replace(
        definition,
        supporting=supporting,
        symbols=[
            (name, meaning)
            for name, meaning in definition.symbols
            if name.text in used or not used
            if is_new((name.text, prose_text(meaning, lang)))
            if name not in results or len(results) > 1
        ],
        notes=list(filter(is_new, definition.notes)),
    )


def _entries(metrics: Iterable[Metric], lang: str) -> Iterable[_Entry]:
    seen: set[Hashable] = set()
    for metric in metrics:
        if metric.name in _COMPOSITES:
            yield _Entry(metric, "", Markup(), Markup())
            continue
        for variant, whole in _definitions(metric, lang):
            definition = _unseen(whole, seen, lang)
            parts = formulas_html(definition, lang), symbols_html(definition, lang)
            yield _Entry(metric, variant, *map(Markup, parts))


@cache
def sheet_html(is_short: bool, lang: str) -> str:
    families = {
        family: list(_entries([metric for metric in metrics if metric.is_common or not is_short], lang))
        for family, metrics in FAMILIES.items()
    }
    return render("formulas", lang, families=families, is_short=is_short)


class FormulasPage(Page):
    name = layout = "formulas"
    title, description = "formulas.title", "formulas.meaning"
    events = frozenset({"only_common"})

    def __init__(self) -> None:
        self.is_short = False

    def handle(self, event: Event) -> None:
        self.is_short = event.get("text") == "True"

    def regions(self, context: Context) -> Writers:
        return {"formulas": partial(sheet_html, self.is_short, context.lang)}

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        return {"only": "common"} if self.is_short else {}

    def from_url(self, fields: Mapping[str, str]) -> None:
        self.is_short = fields.get("only") == "common"
