"""The Worksheets page: a teacher puts a homework together, sees its variants, and takes away its files."""

from __future__ import annotations

from functools import cache, partial
from typing import NamedTuple

from markupsafe import Markup

from metrics_core import InputError
from metrics_core.homework.calls import CURVES
from metrics_core.homework.checks import MOST_CLASSES, MOST_PARTS
from metrics_core.homework.paper import LAYOUTS, paginate
from metrics_core.homework.plan import Plan
from metrics_core.homework.setting import part_label
from metrics_core.homework.sheets import problem_html, problem_pieces
from metrics_core.homework.situations import ready_made
from metrics_core.homework.variant import Problem
from metrics_core.homework.worksheet import MOST_VARIANTS, Series, Worksheet, read_seed, repeats, whole_number
from metrics_core.locales import Phrase, lookup, plain
from metrics_core.practice.concepts import topics
from metrics_core.practice.problems import LEVELS
from metrics_core.registry import SCORES
from metrics_core.tables.toml_files import LARGEST_FILE
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.check_html import SCORES_BY_FAMILY
from metrics_ui.pages.metric.working import untraceable
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.pages.worksheets.downloads import FILES
from metrics_ui.pages.worksheets.draft import COSTS, OPTION, DraftProblem, Fields, offered_options, terms_in
from metrics_ui.pages.worksheets.editing import askable, most_rows
from metrics_ui.pages.worksheets.state import WorksheetState
from metrics_ui.table.options import option_text

# These are offered only to a part that has them already.
_RARE_OPTIONS = ("zero_division", "replace_undefined_by", "force_finite", "eps", "squared", "normalize")
_Choices = list[tuple[str, str]]


class Control(NamedTuple):
    """An option of a part's metric. It is a menu if it has `choices`."""

    name: str
    title: str
    text: str
    choices: _Choices


class Preview(NamedTuple):
    problem: Problem
    html: Markup


def _controls(part: Fields, lang: str) -> list[Control]:
    if (metric := SCORES.get(part["ask"])) is None:
        return []
    controls = []
    for option in offered_options(metric):
        text, default = part.get(OPTION + option.name, ""), metric.defaults[option.name]
        if option.kind == "matrix" or (option.name in _RARE_OPTIONS and not text):
            continue
        key = option.words if "." in option.words else f"options.{option.words or option.name}"
        names = lookup(key, lang).get("names", {}) | {"binary": lookup("homework.page.binary", lang)}
        if option.kind == "flag":
            names = lookup("homework.page.flag", lang)
        values = (True, False) if option.kind == "flag" else option.choices
        texts = [option_text(v) for v in values if v == default or v not in (None, "samples")]
        choices = [("" if each == option_text(default) else each, names.get(each, each)) for each in texts]
        controls.append(Control(OPTION + option.name, plain(Phrase(f"{key}.title"), lang), text, choices))
    return controls


@cache
def _concept_groups(lang: str) -> list[tuple[str, _Choices]]:
    return [
        (
            plain(Phrase(f"practice.topic.{topic}"), lang),
            [(concept.name, plain(Phrase(f"{concept.key}.title"), lang)) for concept in members],
        )
        for topic, members in topics().items()
    ]


def _metric_groups(lang: str) -> list[tuple[str, _Choices]]:
    return [
        (
            plain(Phrase(f"app.family.{family}.title"), lang),
            [(metric.name, plain(Phrase(f"{metric.name}.title"), lang)) for metric in metrics],
        )
        for family, metrics in SCORES_BY_FAMILY.items()
    ]


def _takes_class(problem: DraftProblem, part: Fields) -> bool:
    metric = SCORES.get(part["ask"])
    if metric is None or metric.inputs.kind != "classes" or "pos_label" not in metric.defaults:
        return False
    return not part.get(OPTION + "average") and (len(problem.classes) > 2 or bool(part["positive"]))


def _editor_html(problem: DraftProblem, place: int, lang: str) -> Markup:
    story, sample, classes = problem.words(lang)
    asked = [(name, plain(Phrase(f"{name}.title"), lang)) for name in askable(problem)]
    asked += [(name, plain(Phrase(f"homework.page.ask.{name}"), lang)) for name in ("concept", "choice")]
    return Markup(
        render(
            "homework_editor",
            lang,
            problem=problem,
            place=place,
            story=story,
            sample=sample,
            classes=classes,
            class_choices=[(str(position), name) for position, name in enumerate(classes)],
            asked=asked,
            labels=[part_label(place + 1, at) for at in range(len(problem.parts))],
            controls=[_controls(part, lang) for part in problem.parts],
            takes_class=partial(_takes_class, problem),
            concepts=_concept_groups(lang),
            metrics=_metric_groups(lang) if problem.kind == "metric" else [],
            levels=[(str(level), plain(Phrase(f"practice.levels.{level}"), lang)) for level in LEVELS],
            curves=CURVES,
            costs=[problem.costs(part) if COSTS in part else [] for part in problem.parts],
            is_full={
                "rows": len(problem.cells) >= most_rows(problem),
                "classes": len(classes) >= MOST_CLASSES,
                "parts": len(problem.parts) >= MOST_PARTS,
            },
        )
    )


class WorksheetPage(WorksheetState, Page):
    name = layout = "worksheets"
    title, description = "practice.worksheets.title", "practice.worksheets.meaning"
    events = frozenset(
        {
            "setting",
            "new_seed",
            "show_variant",
            "add_problem",
            "problem",
            "start_again",
            "open_homework",
            "delete_homework",
            "undo_homework",
            "redo_homework",
        }
    )

    def __init__(self) -> None:
        super().__init__()
        self._series: dict[object, Series] = {}
        self._previews: dict[object, Preview] = {}
        self._problems: tuple[object, str] | None = None
        self._summary: tuple[Worksheet, Phrase] | None = None

    def rest(self) -> None:
        super().rest()
        self._series, self._previews, self._problems = {}, {}, None

    @property
    def _variants(self) -> int:
        return min(max(whole_number(self.draft.settings["variants"]) or 1, 1), MOST_VARIANTS)

    @property
    def _variant(self) -> int:
        return min(self.shown + 1, self._variants)

    def _shown(self, lang: str) -> list[Preview | Phrase]:
        """Each problem in the variant on show, or what is wrong with it. An edit redraws only its own."""
        plans, is_exam = self.plans(), self.draft.settings["exam"] == "True"
        try:
            seed = read_seed(self.draft.settings["seed"])
        except InputError:
            seed = 0
        try:
            terms = terms_in(self.draft.settings["terms"])
        except InputError:
            terms = ()
        sound: list[Plan | None] = [None if isinstance(plan, InputError) else plan for plan in plans]
        series, previews, shown = {}, {}, list[Preview | Phrase]()
        for number, (plan, repeat) in enumerate(zip(plans, repeats(sound), strict=True), start=1):
            if isinstance(plan, InputError):
                shown.append(plan.phrase)
                continue
            source: object = number, plan, seed, repeat, terms
            series[source] = self._series.get(source) or Series(number, plan, seed, repeat, terms)
            key: object = source, self._variant, is_exam, lang
            if key not in self._previews:
                problem = series[source].problem(self._variant, lang)
                self._previews[key] = Preview(problem, Markup(untraceable(problem_html(problem, is_exam))))
            previews[key] = self._previews[key]
            shown.append(previews[key])
        self._series, self._previews = series, previews
        return shown

    def _summarised(self, worksheet: Worksheet, lang: str) -> Phrase:
        problems = [each.problem for each in self._shown(lang) if isinstance(each, Preview)]
        pages, _ = paginate(
            lambda page: [problem_pieces(p, worksheet.is_exam, page) for p in problems], LAYOUTS
        )
        marks = f"{sum(problem.marks for problem in problems):.4g}"
        return Phrase("homework.page.summary", problems=len(problems), marks=marks, pages=len(pages))

    def _settings_html(self, lang: str) -> str:
        complaint = summary = None
        try:
            worksheet = self.worksheet()
        except InputError as error:
            complaint = error.phrase
        else:
            if self._summary is None or self._summary[0] is not worksheet:
                self._summary = worksheet, self._summarised(worksheet, lang)
            summary = self._summary[1]
        return render(
            "worksheets",
            lang,
            page=self,
            others=self.history.others(self.draft),
            files=FILES,
            complaint=complaint,
            summary=summary,
            largest=LARGEST_FILE,
        )

    def _problems_html(self, lang: str) -> str:
        """It stays the same through the many answers that a download takes."""
        steps = bool(self.history.past), bool(self.history.future)
        key = repr(self.draft), lang, self.opened, self.shown, self.notice, steps
        if self._problems is None or self._problems[0] != key:
            self._problems = key, self._written_problems(lang)
        return self._problems[1]

    def _written_problems(self, lang: str) -> str:
        problems, opened = self.draft.problems, -1 if self.opened is None else self.opened
        return render(
            "homework_problems",
            lang,
            page=self,
            shown=self._shown(lang),
            editor=_editor_html(problems[opened], opened, lang) if opened in range(len(problems)) else "",
            variant=self._variant,
            variants=self._variants,
            ready_made=ready_made(),
            metrics=_metric_groups(lang),
        )

    def regions(self, context: Context) -> Writers:
        return {
            "worksheets": partial(self._settings_html, context.lang),
            "homework_problems": partial(self._problems_html, context.lang),
        }
