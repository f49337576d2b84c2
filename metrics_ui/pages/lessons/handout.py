"""A lesson on A4 paper: for students, with room for their answers, or with the answers and their working."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from markupsafe import Markup

from metrics_core import Derivation
from metrics_core.charts.figures import figures_html
from metrics_core.locales import Code, Listing, Phrase, plain
from metrics_core.metrics.labels.rates import Rates
from metrics_core.practice.conventions import conventions, two_classes
from metrics_core.practice.statements import options_in_words
from metrics_core.registry import Example, Metric
from metrics_core.render import html
from metrics_core.render.document import Block, Grid, Prose
from metrics_core.render.paper import bands
from metrics_ui.lessons.model import Lesson, Part
from metrics_ui.lessons.placeholders import split
from metrics_ui.lessons.questions import Posed, posed
from metrics_ui.lessons.source import Source
from metrics_ui.lessons.text import TextWriter
from metrics_ui.pages.lessons.part_table import page_for
from metrics_ui.pages.markup import render
from metrics_ui.pages.rates.solution import Solution
from metrics_ui.table.catalogue import RATES
from metrics_ui.table.kinds import view_of
from metrics_ui.table.reading import read

# The kinds of input that `conventions` has rules for.
_WITH_CONVENTIONS = ("classes", "scores", "numbers", "relevance", "points", "groups")


@dataclass(frozen=True, slots=True)
class _Printed:
    part: Part
    writer: TextWriter
    question: Posed | None
    given: str = ""
    rules: tuple[Phrase, ...] = ()
    result: str = ""
    pictures: str = ""
    steps: str = ""


def _on_paper(blocks: Iterable[Block], lang: str) -> list[Block]:
    return [each for block in blocks for each in (bands(block, lang) if isinstance(block, Grid) else [block])]


def _blocks_html(blocks: Iterable[Block], lang: str) -> Markup:
    return Markup("".join(html.block_html(block, lang) for block in _on_paper(blocks, lang)))


def _in_words(block: Block, metric: Metric, lang: str) -> Block:
    """A table headed for readers who do not know the function's arguments."""
    inputs = metric.inputs
    if not isinstance(block, Grid) or inputs.kind not in ("classes", "numbers", "scores") or inputs.third:
        return block
    sides = {inputs.true: "true", inputs.predicted: "scores" if inputs.kind == "scores" else "predicted"}
    words: dict[object, Prose] = {
        Code(name): (plain(Phrase(f"authoring.handout.{side}"), lang),) for name, side in sides.items()
    }

    def heading(prose: Prose) -> Prose:
        return words.get(prose[0], prose) if len(prose) == 1 and isinstance(prose[0], Code) else prose

    groups = [(heading(title), span) for title, span in block.groups]
    return replace(block, groups=groups, headings=list(map(heading, block.headings)))


def _rules(part: Part, source: Source) -> tuple[Phrase, ...]:
    """What the screen shows beside the table: the metric, its options and the positive class."""
    metric, derivation = source.metric, source.worked()
    if metric is RATES:
        return (Phrase("blanks.rule.positive", name=Solution(derivation, "en").rates.positive),)
    options = (part.table or {}).get("options", {})
    call = [
        Code(metric.name),
        *[Code(f"{name}={text}") for name, text in options.items() if name != "pos_label"],
    ]
    name = Phrase(
        "authoring.handout.metric",
        name=Phrase(f"{metric.name}.title"),
        call=Listing("plain", call, len(call)),
    )
    if source.dataset.counts or metric.inputs.kind not in _WITH_CONVENTIONS:
        positive = two_classes(derivation).get("positive")
        return (name,) if positive is None else (name, Phrase("blanks.rule.positive", name=positive))
    true, predicted, given = read(view_of(source.dataset, metric)).as_lists()
    chosen = {key: value for key, value in given.items() if key in options or key == "sample_weight"}
    return (
        name,
        *options_in_words(chosen),
        *conventions(metric, Example("", true, predicted, chosen), derivation),
    )


def _steps_html(derivation: Derivation, rate: str, lang: str) -> Markup:
    """Of the ten rates of a matrix, only the one in question is worked."""
    document = derivation.document(lang, with_appendix=False)
    sections = document.sections
    if isinstance(derivation.basis, Rates) and rate in derivation.basis.rates:
        sections = Solution(derivation, lang).sections(rate)
    fitted = [replace(section, blocks=_on_paper(section.blocks, lang)) for section in sections]
    return Markup(html.sections_html(replace(document, sections=fitted)))


def _printed(lesson: Lesson, index: int, has_answers: bool) -> _Printed:
    part, writer, lang = lesson.parts[index], TextWriter.of(lesson, index), lesson.language
    printed = _Printed(part, writer, posed(part.question, writer, lang) if part.question else None)
    if part.table is None:
        return printed
    source = writer.numbers.source()
    derivation = source.worked()
    document = derivation.document(lang)
    given = [block for block in document.appendix if isinstance(block, Grid)] or document.input
    printed = replace(
        printed,
        given=_blocks_html([_in_words(block, source.metric, lang) for block in given], lang),
        rules=_rules(part, source),
    )
    if has_answers or not part.question:
        page = page_for(source.metric, source.dataset, lang)
        page.figures.level = part.threshold
        # The counts of classes are in the working already.
        pictures = page.pictures[:2] if source.metric.inputs.kind != "classes" else []
        printed = replace(
            printed,
            result=_blocks_html([document.result], lang),
            pictures=Markup(figures_html(pictures, lang)),
        )
    if not has_answers:
        return printed
    asked = split(part.question.answer)[0] if part.question and part.question.kind == "number" else ""
    found = writer.numbers.found(asked) if asked else None
    rate = part.rate if asked in ("", "score") else asked
    return replace(printed, steps=_steps_html(found.derivation if found else derivation, rate, lang))


def handout(lesson: Lesson, has_answers: bool) -> str:
    """One HTML file in the lesson's language. The lesson must have no faults."""
    lang, parts = lesson.language, [_printed(lesson, n, has_answers) for n in range(len(lesson.parts))]
    writer = TextWriter.of_head(lesson)
    body = render("lessons/handout", lang, lesson=lesson, parts=parts, writer=writer, has_answers=has_answers)
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return html.page(lesson.title, html.styled(body, lang, style), lang)
