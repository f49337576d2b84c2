"""Printable sheets for a class, their worked key, and the same questions for Moodle."""

from __future__ import annotations

import math
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.typed import TypingError, parse_label
from metrics_core.locales import Code, Phrase, labels, plain
from metrics_core.practice.answers import PLACES_ASKED
from metrics_core.practice.findings import Finding
from metrics_core.practice.problems import LARGEST_SEED, LEVELS, PracticeProblem, make_problem
from metrics_core.practice.questions import questions
from metrics_core.practice.rounding import half_up
from metrics_core.registry import METRICS, SCORES
from metrics_core.render import html
from metrics_core.render.document import Composer
from metrics_core.render.mathml import mathml
from metrics_core.render.steps import Part
from metrics_core.render.writer import RenderContext, Writer
from metrics_core.seeded_random import SeededRandom

MOST_VARIANTS = 200
MOST_PROBLEMS = 1_000
_TRIES_FOR_A_NEW_ONE = 20
_STYLE = """
.variant + .variant { break-before: page; margin-top: 4em; }
.variant > header { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; }
.variant h1 { margin: 0; font-size: 1.3em; }
.problem { margin-top: 1.2em; padding-top: 0.6em; border-top: 1px solid var(--muted); }
.problem > h2 { margin: 0; font-size: 1.05em; break-after: avoid; }
.posed { break-inside: avoid; }
.posed p { margin: 0.2em 0; }
.blanks { margin: 0.5em 0 1em; line-height: 2.3; }
.blanks p { font-size: 0.88em; line-height: 1.4; color: var(--muted); }
.blanks > span { display: inline-block; margin-right: 1.2em; white-space: nowrap; }
.line { display: inline-block; width: 4.5em; border-bottom: 1px solid; }
.line.long { width: 14em; }
.traps td:last-child { text-align: left; white-space: normal; }
"""


@dataclass(frozen=True, slots=True)
class Worksheet:
    """The settings that decide a worksheet. Its problems are made when they are wanted."""

    metrics: tuple[str, ...]
    level: int
    count: int
    seed: int

    def problems(self, place: int) -> Iterator[PracticeProblem]:
        """Each variant's problem at one place. Other metrics and more variants leave them as they were."""
        metric = self.metrics[place]
        rng = SeededRandom("worksheet-1", metric, self.metrics[:place].count(metric), self.level, self.seed)
        seen = set()
        for _ in range(self.count):
            for _ in range(_TRIES_FOR_A_NEW_ONE):
                problem = make_problem(metric, self.level, rng.below(1_000_000))
                if repr(problem.data) not in seen:
                    break
            seen.add(repr(problem.data))
            yield problem

    def __iter__(self) -> Iterator[tuple[PracticeProblem, ...]]:
        """One variant at a time. A thousand workings held at once make the collector stop every thread."""
        return zip(*map(self.problems, range(len(self.metrics))), strict=True)

    @property
    def variants(self) -> list[tuple[PracticeProblem, ...]]:
        return list(self)

    @property
    def code(self) -> str:
        """Letters that match a sheet to its key. They depend on the printed data alone."""
        rng = SeededRandom(
            "code", *[(problem.data.true, problem.data.predicted) for problem in next(iter(self))]
        )
        return "".join(rng.several("BCDFGHJKLMNPQRSTVWXZ", 5))


def random_seed() -> int:
    """A seed of nine digits, which a student cannot find by trying."""
    smallest = (LARGEST_SEED + 1) // 10
    return smallest + secrets.randbelow(LARGEST_SEED + 1 - smallest)


def whole_number(text: str) -> int | None:
    try:
        return int(parse_label(text, as_number=True))
    except TypingError:
        return None


def read_seed(text: str) -> int:
    seed = whole_number(text)
    if seed is None or not 0 <= seed <= LARGEST_SEED:
        raise InputError("worksheet_seed", "seed", value=shown(text), most=f"{LARGEST_SEED:,}")
    return seed


def make_worksheet(
    metrics: Sequence[str], level: int = 1, variants: int = 1, seed: int | None = None
) -> Worksheet:
    """A worksheet with checked settings, and a random seed if none is given."""
    if unknown := [name for name in metrics if name not in METRICS]:
        raise InputError("no_such_metric", "metrics", value=shown(unknown[0]), names=labels(list(SCORES)))
    if others := [METRICS[name] for name in metrics if not METRICS[name].is_score]:
        raise InputError("not_a_score", others[0].name, score=Code(others[0].practised_as))
    if not metrics or level not in LEVELS:
        raise InputError("worksheet_choice", "metrics")
    seed = random_seed() if seed is None else read_seed(str(seed))
    if not 1 <= variants <= MOST_VARIANTS or variants * len(metrics) > MOST_PROBLEMS:
        raise InputError("worksheet_size", "variants", variants=MOST_VARIANTS, problems=f"{MOST_PROBLEMS:,}")
    return Worksheet(tuple(metrics), level, variants, seed)


def _html_of(parts: Sequence[Part], lang: str) -> str:
    return "".join(html.block_html(block, lang) for block in Composer(lang, RenderContext()).blocks(parts))


def statement_html(problem: PracticeProblem, lang: str) -> str:
    return _html_of(problem.statement(), lang)


def _blanks_html(problem: PracticeProblem, lang: str) -> str:
    writer, lines = Writer(RenderContext(), symbolic=True), []
    for group, question in zip(problem.exercise.groups, questions(problem.exercise), strict=True):
        names = [mathml(writer.operand(cell.quantity, cell.at), lang) for cell in group.cells]
        blanks = "".join(f'<span><math>{name}</math> = <i class="line"></i></span>' for name in names)
        meaning = _html_of([question], lang)
        lines.append(f'<div class="blanks">{meaning}{blanks}</div>')
    return "".join(lines)


def distinct_mistakes(problem: PracticeProblem) -> dict[str, list[Finding]]:
    """The known mistakes, under each wrong answer that they give to the places asked."""
    by_value: dict[str, list[Finding]] = {}
    right = _as_answer(float(problem.derivation))
    for finding in problem.findings:
        if math.isfinite(finding.value) and (text := _as_answer(finding.value)) != right:
            listed = by_value.setdefault(text, [])
            if all(finding.id != other.id for other in listed):
                listed.append(finding)
    return by_value


def _as_answer(value: float) -> str:
    return f"{half_up(np.asarray(value), PLACES_ASKED).item():z.{PLACES_ASKED}f}"


def _key_html(problem: PracticeProblem, lang: str) -> str:
    derivation = problem.derivation
    # The statement has the data already.
    document = derivation.composer(lang).document(derivation.metric, derivation.answer, derivation.steps)
    titles = {
        value: " ".join(plain(finding.title, lang) for finding in findings)
        for value, findings in distinct_mistakes(problem).items()
    }
    accepted = _say("practice.sheet.early", lang)
    titles |= {_as_answer(value): accepted for value in problem.exercise.early_rounded_answers()}
    rows = "".join(f"<tr><td>{value}</td><td>{escape(text)}</td></tr>" for value, text in titles.items())
    traps = f'<b>{_say("practice.sheet.traps", lang)}</b><table class="traps">{rows}</table>'
    answer = f'<div class="answer">{html.block_html(document.result, lang)}</div>'
    return f'{answer}{html.sections_html(document)}<div class="table">{traps}</div>'


def _say(key: str, lang: str, **facts: object) -> str:
    return plain(Phrase(key, **facts), lang)


def _pages(worksheet: Worksheet, lang: str, is_key: bool) -> str:
    title, sheets = _say("practice.sheet.key" if is_key else "practice.sheet.title", lang), []
    letters = worksheet.code
    for number, problems in enumerate(worksheet, start=1):
        name = "" if is_key else f'<span>{_say("practice.sheet.name", lang)} <i class="line long"></i></span>'
        code = _say("practice.sheet.variant", lang, code=letters, variant=number, level=worksheet.level)
        body = "".join(
            f'<section class="problem{"" if is_key else " posed"}">'
            f"<h2>{_say('practice.sheet.problem', lang, number=place)}</h2>"
            f'<div class="posed">{statement_html(problem, lang)}</div>'
            f"{(_key_html if is_key else _blanks_html)(problem, lang)}</section>"
            for place, problem in enumerate([each.named(lang) for each in problems], start=1)
        )
        # The seed gives the key to anyone who has it.
        note = Phrase("practice.sheet.seed", seed=worksheet.seed) if is_key else Phrase("practice.precision")
        rule = f"<p>{code} {plain(note, lang)}</p>"
        sheets.append(
            f'<article class="variant"><header><h1>{title}</h1>{name}</header>{rule}{body}</article>'
        )
    return html.page(title, html.styled("".join(sheets), lang, _STYLE), lang)


def student_sheets(worksheet: Worksheet, lang: str = "en") -> str:
    return _pages(worksheet, lang, is_key=False)


def worked_key(worksheet: Worksheet, lang: str = "en") -> str:
    return _pages(worksheet, lang, is_key=True)
