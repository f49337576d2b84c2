"""Every rate at a glance, and the chosen one in words, as dots and as a working."""

from __future__ import annotations

from collections.abc import Collection

from markupsafe import Markup

from metrics_core.locales import Phrase, plain
from metrics_core.render.html import block_html, section_html
from metrics_core.render.numerals import percentage
from metrics_ui.pages.markup import render, render_cached
from metrics_ui.pages.metric.working import untraceable
from metrics_ui.pages.rates.dots import Dots
from metrics_ui.pages.rates.matrix_html import outcomes_shown
from metrics_ui.pages.rates.solution import GROUPS, OWN_PAGES, Solution, count_text
from metrics_ui.pages.term_links import with_term_links
from metrics_ui.table.rates_editor import RatesEditor

_LONG_VALUE = 6
_DOTS_WIDTH, _DOTS_HEIGHT, _WIDEST_PITCH = 300, 120, 30


def _value_text(editor: RatesEditor, solution: Solution | None, rate: str) -> str:
    if solution is None or editor.reading.derivation is None:
        return "—"
    value = solution.value(rate)
    return "0/0" if value is None else percentage(value)[0]


def summary_html(editor: RatesEditor, solution: Solution | None, rate: str) -> str:
    """The chosen rate in one line, which a narrow screen keeps in view above the table."""
    if editor.shown.question or not rate:
        return ""
    name = plain(Phrase(f"rates.rate.{rate}.title"), editor.lang)
    slots = {"name": name, "score": _value_text(editor, solution, rate), "amount": ""}
    return render_cached("summary", editor.lang, slots)


def tiles_html(editor: RatesEditor, solution: Solution | None, rate: str, hidden: Collection[str]) -> str:
    if editor.shown.question:
        return ""
    outcomes = [outcome for line in outcomes_shown(editor.counted) for outcome in line]
    shapes = {
        id: tuple(
            [
                (outcome, solution.part(id, outcome) if solution and id not in hidden else "")
                for outcome in outcomes
            ]
        )
        for id in OWN_PAGES
    }
    values = {id: "?" if id in hidden else _value_text(editor, solution, id) for id in OWN_PAGES}
    tiles = {
        id: Markup(
            render_cached(
                "rate_tile",
                editor.lang,
                {"value": values[id]},
                id=id,
                shape=shapes[id],
                is_long=len(values[id]) > _LONG_VALUE,
                is_chosen=id == rate,
            )
        )
        for id in OWN_PAGES
    }
    return render("rate_tiles", editor.lang, groups=GROUPS, tiles=tiles)


def _sentence(solution: Solution, rate: str, is_screening: bool) -> Phrase | None:
    rates, value = solution.rates, solution.value(rate)
    names = {"positive": rates.positive, "negative": rates.negative}
    if value is None:
        return None
    part, whole = [count_text(solution.total(cells)) for cells in rates.cells(rate)]
    text, is_exact = percentage(value)
    percent = Phrase("rates.exactly" if is_exact else "rates.about", value=text)
    words = "people" if is_screening else "samples"
    return Phrase(f"rates.rate.{rate}.{words}", part=part, whole=whole, value=percent, **names)


def chosen_html(editor: RatesEditor, solution: Solution | None, rate: str, has_link: bool = True) -> str:
    if solution is None or not rate:
        return ""
    lang, (_, denominator) = editor.lang, solution.rates.cells(rate)
    question, *working = [
        untraceable(block_html(block, lang))
        for block in solution.composer.section(solution.rates.step(rate)).blocks
    ]
    # F1 is no proportion of any samples.
    shown = sorted(
        denominator if rate != "f1" else (), key=lambda name: solution.part(rate, name) != "numerator"
    )
    runs = [(f"tone-{name} {solution.part(rate, name)}", solution.counts[name]) for name in shown]
    total = solution.total(tuple(shown))
    dots = Dots.fitting(total, _DOTS_WIDTH, _DOTS_HEIGHT, _WIDEST_PITCH) if total else None
    html = render(
        "rate_chosen",
        lang,
        rate=rate,
        sentence=_sentence(solution, rate, bool(editor.dataset.screening)),
        question=Markup(question),
        working=Markup("".join(working)),
        dots=dots and dots.svg(runs),
        unit=dots.unit if dots else 0,
        legend=[(name, style, count_text(count)) for name, (style, count) in zip(shown, runs, strict=True)],
        page=OWN_PAGES[rate] if has_link else "",
        is_solved=editor.reading.derivation is not None,
    )
    return with_term_links(html, lang)


def counting_html(editor: RatesEditor, solution: Solution | None) -> str:
    """The steps that give the four counts."""
    if solution is None:
        return ""
    sections = map(solution.composer.section, solution.rates.opening)
    steps = "".join([section_html(section, n, editor.lang) for n, section in enumerate(sections, start=1)])
    slots = {"steps": Markup(with_term_links(untraceable(steps), editor.lang))}
    return render_cached(
        "rates_counting", editor.lang, slots, is_solved=editor.reading.derivation is not None
    )
