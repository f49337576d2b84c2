"""A lesson on A4 paper: for students, with room for their answers, or with the answers and their working."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from markupsafe import Markup

from metrics_core import Derivation
from metrics_core.charts.figures import figures_html
from metrics_core.locales import Code, Phrase, plain
from metrics_core.metrics.labels.rates import Rates
from metrics_core.practice.conventions import conventions
from metrics_core.practice.statements import options_in_words
from metrics_core.registry import Example, Metric
from metrics_core.render import html
from metrics_core.render.document import Block, Grid, Prose
from metrics_core.render.paper import bands
from metrics_ui.lessons.aliases import OUTCOMES
from metrics_ui.lessons.expressions import Step
from metrics_ui.lessons.model import Lesson, Part
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.options import chosen_options, cost_blocks, in_words, positive_of
from metrics_ui.lessons.questions import Posed, asked_for, posed
from metrics_ui.lessons.source import Source
from metrics_ui.lessons.text import TextWriter
from metrics_ui.pages.learn.gauges import gauge_texts, outcomes_html
from metrics_ui.pages.lessons.part_table import page_for
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.gauged_table import GaugeText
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
    costs: str = ""
    matrix: str = ""
    gauges: tuple[GaugeText, ...] = ()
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
    noun = "value" if inputs.kind == "numbers" else "class"
    sides = {inputs.true: f"true_{noun}", inputs.predicted: f"predicted_{noun}"}
    if inputs.kind == "scores":
        sides[inputs.predicted] = "scores"
    words: dict[object, Prose] = {
        Code(name): (plain(Phrase(f"authoring.handout.{side}"), lang),) for name, side in sides.items()
    }

    def heading(prose: Prose) -> Prose:
        return words.get(prose[0], prose) if len(prose) == 1 and isinstance(prose[0], Code) else prose

    groups = [(heading(title), span) for title, span in block.groups]
    return replace(block, groups=groups, headings=list(map(heading, block.headings)))


def _rules(source: Source, lang: str) -> tuple[Phrase, ...]:
    """What the screen shows beside the table: the metric's options and the positive class."""
    metric = source.metric
    rules = [
        next(options_in_words({option.name: text}), None)
        or Phrase("authoring.handout.option", option=in_words(option, text, lang))
        for option, text in chosen_options(source)
    ]
    if metric is RATES or source.dataset.counts or metric.inputs.kind not in _WITH_CONVENTIONS:
        positive = positive_of(source)
        return (*rules, *([Phrase("blanks.rule.positive", name=positive)] if positive else []))
    true, predicted, given = read(view_of(source.dataset, metric)).as_lists()
    own = source.dataset.options.get(metric.name, {})
    chosen = {key: value for key, value in given.items() if key in own or key == "sample_weight"}
    return (*rules, *conventions(metric, Example("", true, predicted, chosen), source.worked()))


def _steps_html(derivation: Derivation, rate: str, lang: str, printed: set[str]) -> Markup:
    """Of the ten rates of a matrix, only the one in question is worked. No step is `printed` twice."""
    document = derivation.document(lang, with_appendix=False)
    sections = document.sections
    if isinstance(derivation.basis, Rates) and rate in derivation.basis.rates:
        sections = Solution(derivation, lang).sections(rate)
    new = []
    for section in sections:
        fitted = replace(section, blocks=_on_paper(section.blocks, lang))
        if (words := Markup(html.section_html(fitted, 1, lang)).striptags()) not in printed:
            printed.add(words)
            new.append(fitted)
    return Markup(html.sections_html(replace(document, sections=new)) if new else "")


def _worked_html(part: Part, numbers: Numbers, lang: str, printed: set[str]) -> Markup:
    """The working of the number that is asked for, or else of the part's metric."""
    found = numbers.found(asked_for(part.question))
    symbol = found.cell.quantity.symbol if found and found.cell else None
    derivation = found.derivation if found else numbers.source().worked()
    if found and symbol and symbol.id in OUTCOMES and isinstance(derivation.basis, Rates):
        derivation = found.source.worked(Step("confusion_matrix"))
    return _steps_html(derivation, symbol.id if symbol else part.rate, lang, printed)


def _text_of(lesson: Lesson, index: int) -> _Printed:
    part, writer = lesson.parts[index], TextWriter.of(lesson, index)
    return _Printed(part, writer, posed(part.question, writer, lesson.language) if part.question else None)


def _printed(lesson: Lesson, index: int, steps: set[str] | None) -> _Printed:
    """`steps` are those that earlier parts have printed, or None on a handout without answers."""
    printed, part, lang = _text_of(lesson, index), lesson.parts[index], lesson.language
    if part.table is None:
        return printed
    numbers, is_revealed = printed.writer.numbers, steps is not None or not part.question
    source = numbers.source()
    document = source.worked().document(lang)
    given = [block for block in document.appendix if isinstance(block, Grid)] or document.input
    is_turned, has_matrix = (
        part.matrix == "turned",
        part.matrix and (is_revealed or part.matrix != "revealed"),
    )
    printed = replace(
        printed,
        given=_blocks_html([_in_words(block, source.metric, lang) for block in given], lang),
        costs=_blocks_html(cost_blocks(source, lang), lang),
        rules=_rules(source, lang),
        matrix=Markup(
            outcomes_html(source, is_turned, is_revealed or not is_turned, lang) if has_matrix else ""
        ),
        gauges=tuple(gauge_texts(numbers, numbers, list(part.show))) if is_revealed else (),
    )
    if is_revealed:
        page = page_for(source.metric, source.dataset, lang)
        page.figures.level = source.threshold
        # The counts of classes are in the working already.
        pictures = page.pictures[:2] if source.metric.inputs.kind != "classes" else []
        printed = replace(
            printed,
            result=_blocks_html([document.result], lang),
            pictures=Markup(figures_html(pictures, lang)),
        )
    return printed if steps is None else replace(printed, steps=_worked_html(part, numbers, lang, steps))


def handout(lesson: Lesson, kind: str) -> str:
    """One HTML file in the lesson's language: a `handout`, a `key`, or `answers` with their working.

    The lesson must have no faults.
    """
    lang, indices, has_answers = lesson.language, range(len(lesson.parts)), kind != "handout"
    steps: set[str] | None = set() if has_answers else None
    parts = [_text_of(lesson, n) if kind == "key" else _printed(lesson, n, steps) for n in indices]
    body = render(
        "lessons/key" if kind == "key" else "lessons/handout",
        lang,
        lesson=lesson,
        parts=parts,
        writer=TextWriter.of_head(lesson),
        has_answers=has_answers,
    )
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return html.page(lesson.title, html.styled(body, lang, style), lang)
