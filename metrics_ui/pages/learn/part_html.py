"""A part of a lesson: its text, its table, and its question with what the answer reveals."""

from __future__ import annotations

from contextlib import suppress

from markupsafe import Markup

from metrics_core.locales import Phrase
from metrics_core.render.html import block_html, section_html
from metrics_ui.lessons.model import LessonError
from metrics_ui.lessons.numbers import Numbers
from metrics_ui.lessons.options import chosen_options, cost_blocks, in_words, positive_of
from metrics_ui.lessons.text import TextWriter
from metrics_ui.pages.learn.gauges import (
    asked_gauge,
    gauge_texts,
    has_name,
    is_same_number,
    outcomes_html,
    title_of,
)
from metrics_ui.pages.learn.part import PlayedPart
from metrics_ui.pages.learn.part_table import PartTable
from metrics_ui.pages.learn.player import Player
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.check_html import blank_groups, diagnosis_context
from metrics_ui.pages.metric.editor_html import editor_html
from metrics_ui.pages.metric.gauged_table import GaugeText
from metrics_ui.pages.metric.options_html import options_html
from metrics_ui.pages.metric.projector import up_to
from metrics_ui.pages.metric.results_html import working_html
from metrics_ui.pages.metric.working import untraceable
from metrics_ui.pages.rates.matrix_html import matrix_html
from metrics_ui.pages.term_links import with_term_links
from metrics_ui.table.problems import ProblemError
from metrics_ui.table.rates_editor import RatesEditor

_FAULTS_SHOWN = 3


def _live(part: PlayedPart, table: PartTable | None) -> Numbers | None:
    """The part's numbers on the learner's table, if that is not the teacher's."""
    return Numbers(part.lesson, part.index, table.source) if table and table.editor.is_edited else None


def story_html(player: Player, part: PlayedPart) -> str:
    """A question, its story and its explanation are one argument about one table, so their numbers stay."""
    writer = TextWriter(part.numbers, _live(part, player.table), follows=part.question is None)
    text: str = writer.html(part.written.text)
    if not player.is_projecting:
        text = with_term_links(str(text), part.lesson.language)
    return render("story", player.lang, part=part, text=Markup(text), faults=part.faults[:_FAULTS_SHOWN])


def _conventions(table: PartTable) -> list[object]:
    """The choices that an answer depends on, and that the table does not show."""
    source = table.source
    found: list[object] = []
    with suppress(ProblemError):
        found += [in_words(option, text, table.lang) for option, text in chosen_options(source)]
        if not table.editor.matrix and (positive := positive_of(source)):
            found.insert(0, Phrase("page.positive_class", name=positive))
    return found


def _costs_html(table: PartTable) -> Markup:
    with suppress(LessonError):
        return Markup("".join(block_html(each, table.lang) for each in cost_blocks(table.source, table.lang)))
    return Markup()


def table_html(player: Player, table: PartTable) -> str:
    editor, is_locked = table.editor, player.is_locked
    if isinstance(editor, RatesEditor):
        shown = table.solution if player.is_revealed else None
        grid = matrix_html(editor, shown, table.rate if shown else "")
    else:
        grid = editor_html(table, with_options=False, is_locked=is_locked)
    faulty = {problem.at for problem in editor.reading.problems}
    has_options = table.metric.options and not is_locked
    return render(
        "part_table",
        player.lang,
        grid=Markup(grid),
        is_disabled=is_locked and editor.matrix is not None,
        metric=table.metric.name,
        costs=Markup(untraceable(_costs_html(table))),
        conventions=_conventions(table),
        options=Markup(options_html(editor, faulty, bool(editor.matrix)) if has_options else ""),
    )


def has_gauge(table: PartTable) -> bool:
    """Whether its own result is one number."""
    derivation = table.editor.reading.derivation or table.given.worked()
    return derivation.is_score and len(derivation.cells) == 1


def gauges(part: PlayedPart, table: PartTable) -> tuple[GaugeText | None, list[GaugeText]]:
    """The number asked for, if the part's own score could be taken for it, and then the others."""
    given, live, asked = part.numbers, Numbers(part.lesson, part.index, table.source), table.asked_for
    expressions = [*(["score"] if has_gauge(table) else []), *part.written.show]
    is_asked = part.question and asked and (part.number_answer or (expressions and has_name(given, asked)))
    if not is_asked or (expressions and is_same_number(given, live, asked, expressions[0])):
        return None, gauge_texts(given, live, expressions)
    others = [each for each in expressions if not is_same_number(given, live, asked, each)]
    return asked_gauge(given, live, asked), gauge_texts(given, live, others)


def _matrix_html(player: Player, part: PlayedPart, table: PartTable | None) -> str:
    style, is_revealed = part.written.matrix, player.is_revealed
    if not style or table is None or (style == "revealed" and not is_revealed):
        return ""
    return outcomes_html(table.source, style == "turned", is_revealed or style != "turned", player.lang)


def _answer_html(player: Player, part: PlayedPart) -> str:
    """The field of an open number question. Its diagnosis leaves out the lines that would give the answer."""
    if (answer := part.number_answer) is None or player.is_revealed or player.is_projecting:
        return ""
    check, lang = player.answers.check(part.key), player.lang
    marked, review = answer.marked(check), answer.review(check)
    has_counts = bool(part.source and part.source.dataset.counts)
    return render(
        "number_answer",
        lang,
        check=check,
        key=answer.key,
        marked=marked,
        has_steps=review is not None,
        groups=blank_groups(review, check, lang, has_counts) if review and check.shows_steps else [],
        **diagnosis_context(marked.verdict if marked else None, lang, shows_lines=False),
    )


def stop_html(player: Player, part: PlayedPart) -> str:
    table, is_revealed = player.table, player.is_revealed
    live = _live(part, table)
    following = TextWriter(part.numbers, live, follows=True)
    explaining = TextWriter(part.numbers) if part.question else following
    sought, others = gauges(part, table) if table and is_revealed else (None, [])
    return render(
        "stop",
        player.lang,
        page=player,
        part=part,
        question=part.question,
        answer_field=Markup(_answer_html(player, part)),
        explanation=explaining.html(part.written.explanation) if is_revealed else "",
        try_it=following.inline(part.written.try_it) if is_revealed else "",
        matrix=Markup(_matrix_html(player, part, table)),
        sought=sought,
        gauges=others,
        has_table=table is not None,
        is_edited=live is not None,
    )


def workings_html(table: PartTable) -> str:
    """The working of the number that was asked for comes first, and the part's own is then folded."""
    lang, asked = table.lang, table.asked
    steps = "".join(section_html(each, n, lang) for n, each in enumerate(asked.sections if asked else (), 1))
    return render(
        "part_working",
        lang,
        named=title_of(asked.found, table.asked_for) if asked else None,
        steps=Markup(with_term_links(untraceable(steps), lang)),
        is_stale=table.asked_now is None,
        metric=table.metric.name,
        own=Markup("" if isinstance(table.editor, RatesEditor) else working_html(table)),
    )


def step_html(player: Player, table: PartTable) -> str:
    """The step that the class has reached, with its next result hidden."""
    if player.place is None or not (sections := table.sections):
        return ""
    place = player.place.within(sections)
    html = section_html(up_to(sections[place.step - 1], place.revealed), place.step, player.lang)
    follow = f"{place.step}.{place.revealed}"
    return f'<div class="working" data-testid="steps" data-follow="{follow}">{untraceable(html)}</div>'
