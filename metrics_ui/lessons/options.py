"""The choices that a part's numbers depend on, in words for readers who do not know the function."""

from __future__ import annotations

from metrics_core.locales import Label, Phrase, lookup
from metrics_core.practice.statements import cost_table
from metrics_core.registry import Option
from metrics_core.render.composer import Composer
from metrics_core.render.document import Block
from metrics_core.render.writer import RenderContext
from metrics_ui.lessons.source import Source
from metrics_ui.table.classes import positive_class
from metrics_ui.table.kinds import view_of
from metrics_ui.table.matrix_option import matrix_classes


def in_words(option: Option, text: str, lang: str) -> Phrase:
    words = option.words if "." in option.words else f"options.{option.words or option.name}"
    title = Phrase(f"{words}.title")
    if option.kind == "flag":
        return Phrase("player.option_on" if text.lower() == "true" else "player.option_off", name=title)
    return Phrase("player.option", name=title, value=lookup(words, lang).get("names", {}).get(text, text))


def chosen_options(source: Source) -> list[tuple[Option, str]]:
    """Apart from the positive class, and a matrix with the classes that head it.

    An average that follows from the number of classes counts as chosen.
    """
    metric, view = source.metric, view_of(source.dataset, source.metric)
    chosen = {*source.dataset.options.get(metric.name, {}), *view.implied.keys() & {"average"}}
    if any(option.kind == "matrix" for option in metric.options):
        chosen.discard("labels")
    shown = [option for option in metric.options if option.kind not in ("class", "matrix")]
    return [(option, view.options[option.name]) for option in shown if option.name in chosen]


def positive_of(source: Source) -> Label | None:
    """The positive class, if the table has two."""
    if source.metric.inputs.kind not in ("classes", "scores") or not source.dataset.is_binary:
        return None
    view = view_of(source.dataset, source.metric)
    name = view.scored_class or positive_class(view.dataset, view.class_names)
    is_averaged = source.metric.inputs.kind == "classes" and view.options.get("average", "binary") != "binary"
    return Label(name) if name and len(view.class_names) == 2 and not is_averaged else None


def cost_blocks(source: Source, lang: str) -> list[Block]:
    """A matrix of costs as a table, if the metric has one. Raises `LessonError` if it cannot be scored."""
    name = next((option.name for option in source.metric.options if option.kind == "matrix"), None)
    if name is None or (costs := source.options_of(source.worked()).get(name)) is None:
        return []
    table = cost_table(costs, matrix_classes(view_of(source.dataset, source.metric)))
    return list(Composer(lang, RenderContext()).blocks([table]))
