"""The Worksheets page for one visitor: the draft, and all that changes, replaces or keeps it."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace

from metrics_core import InputError
from metrics_core.homework.checks import refusal
from metrics_core.homework.file import FILE_NAME, homework_text
from metrics_core.homework.plan import MetricProblem, Plan, Question, Situation
from metrics_core.homework.situations import ready_made
from metrics_core.homework.worksheet import Worksheet, random_seed, read_seed, whole_number
from metrics_core.locales import Label, Phrase
from metrics_core.registry import SCORES
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.pages.worksheets.downloads import FILES, Downloads, download
from metrics_ui.pages.worksheets.draft import (
    MOST_PROBLEMS,
    SETTINGS,
    Draft,
    DraftProblem,
    problem_of,
    terms_in,
    typed,
)
from metrics_ui.pages.worksheets.editing import edit
from metrics_ui.pages.worksheets.files import draft_file, draft_in
from metrics_ui.pages.worksheets.history import HomeworkHistory
from metrics_ui.pages.worksheets.tables import situation_of
from metrics_ui.table.dataset import new_id
from metrics_ui.table.problems import Event, ProblemError
from metrics_ui.table.source import Source

_STARTER = ("counting", "thresholds")
# What an address that gives a level, but no metrics, has always meant.
_LINKED_METRICS = "accuracy_score,f1_score,mean_absolute_error"
_QUESTIONS_ONLY = Situation(None, (Question("concept", "false_positive"),))


def _starter() -> list[DraftProblem]:
    return [problem_of(ready_made()[name]) for name in _STARTER]


_STARTER_PROBLEMS = _starter()


def _metric_problem(metric: str, level: str) -> DraftProblem:
    problem = problem_of(MetricProblem(metric))
    problem.fields["level"] = level
    return problem


def _address(draft: Draft) -> dict[str, str]:
    """An address can hold one problem for each of some metrics, all at one level."""
    settings, level = draft.settings, draft.problems[0].fields["level"] if draft.problems else ""
    metrics = list(dict.fromkeys(problem.fields["metric"] for problem in draft.problems))
    is_plain = (
        not (settings["title"] or settings["terms"])
        and settings["exam"] != "True"
        and all(name in SCORES for name in metrics)
    )
    if not metrics or not is_plain or draft.problems != [_metric_problem(name, level) for name in metrics]:
        return {}
    return {
        "metrics": ",".join(metrics),
        "level": level,
        "variants": settings["variants"],
        "seed": settings["seed"],
    }


class WorksheetState:
    lang = "en"

    def __init__(self) -> None:
        self.draft = Draft(SETTINGS | {"seed": str(random_seed())}, _starter())
        # The problem being edited, and the variant on show, both from 0.
        self.opened: int | None = None
        self.shown = 0
        self.history, self.downloads = HomeworkHistory(), Downloads()
        # What has just happened to the draft.
        self.notice: Phrase | None = None
        self._plans: dict[str, Plan | InputError] = {}
        self._worksheet: tuple[str, Worksheet] | None = None

    def plans(self) -> list[Plan | InputError]:
        """Each problem, or what is wrong with it. Only one that has changed is checked again."""
        known, self._plans = self._plans, {}
        for number, problem in enumerate(self.draft.problems, start=1):
            key = f"{number}{problem}"
            try:
                self._plans[key] = known.get(key) or problem.plan(number)
            except InputError as error:
                self._plans[key] = error.with_traceback(None)
        return list(self._plans.values())

    def worksheet(self) -> Worksheet:
        """Raises `InputError` unless the draft is a whole homework."""
        key, settings = f"{self.lang}{self.draft}", self.draft.settings
        if self._worksheet is None or self._worksheet[0] != key:
            plans = []
            for plan in self.plans():
                if isinstance(plan, InputError):
                    raise plan.with_traceback(None)
                plans.append(plan)
            count, seed = whole_number(settings["variants"]) or 0, read_seed(settings["seed"])
            title, is_exam = settings["title"].strip(), settings["exam"] == "True"
            terms = terms_in(settings["terms"])
            self._worksheet = key, Worksheet(tuple(plans), count, seed, title, is_exam, self.lang, terms)
        return self._worksheet[1]

    @property
    def _is_starter(self) -> bool:
        settings = self.draft.settings
        return not (settings["title"] or settings["terms"]) and self.draft.problems == _STARTER_PROBLEMS

    def _switch_to(self, draft: Draft) -> None:
        if not self._is_starter:
            self.history.shelve(self.draft)
        self.draft = draft

    def _replace(self, draft: Draft, notice: Phrase) -> None:
        if draft != self.draft or (draft.id != self.draft.id and draft.id in self.history.shelf):
            if not self._is_starter:
                self.history.set_draft_aside(self.draft)
                self.notice = notice
            self._switch_to(deepcopy(draft))
            self.opened, self.shown = None, 0

    def _add(self, plan: Plan) -> None:
        if len(self.draft.problems) >= MOST_PROBLEMS:
            raise ProblemError(refusal("page_full", most=MOST_PROBLEMS).phrase)
        self.draft.problems.append(problem_of(plan))

    def handle(self, event: Event) -> None:
        history, self.notice = self.history, None
        match event:
            case {"do": "show_variant", "variant": int(number)}:
                self.shown = max(number, 0)
            case {"do": "undo_homework"} if history.past:
                self._switch_to(history.undo(self.draft))
            case {"do": "redo_homework"} if history.future:
                self._switch_to(history.redo(self.draft))
            case {"do": "open_homework", "id": str(id)} if id in history.shelf:
                self._replace(history.shelf[id], Phrase("homework.page.replaced_by_kept"))
            case {"do": "start_again"}:
                self._replace(
                    Draft(SETTINGS | {"seed": str(random_seed())}, []), Phrase("homework.page.cleared")
                )
            case _:
                before = deepcopy(self.draft)
                self._edit(event)
                if self.draft != before:
                    history.record(before, event.get("typed"))

    def _edit(self, event: Event) -> None:
        problems, settings = self.draft.problems, self.draft.settings
        match event:
            case {"do": "setting", "name": str(name), "text": str(text)} if name in settings:
                settings[name] = typed(text)
            case {"do": "delete_homework"}:
                self.draft = replace(
                    self.draft, settings=SETTINGS | {"seed": str(random_seed())}, problems=[]
                )
                self.opened, self.notice = None, Phrase("homework.page.deleted")
            case {"do": "new_seed"}:
                settings["seed"] = str(random_seed())
            case {"do": "add_problem", "name": str(name)} if name in ready_made():
                self._add(ready_made()[name])
            case {"do": "add_problem", "name": "questions"}:
                self._add(_QUESTIONS_ONLY)
                self.opened = len(problems) - 1
            case {"do": "add_problem", "text": str(metric)} if metric in SCORES:
                self._add(MetricProblem(metric))
            case {"do": "problem", "place": int(place)} if 0 <= place < len(problems):
                self._change(place, event)

    def _change(self, place: int, event: Event) -> None:
        problems = self.draft.problems
        match event.get("what"):
            case "open":
                self.opened = None if self.opened == place else place
            case "remove":
                self.notice = Phrase("homework.page.removed", number=place + 1)
                del problems[place]
                self.opened = None
            case "raise" if place:
                problems[place - 1], problems[place] = problems[place], problems[place - 1]
                if self.opened is not None:
                    self.opened = {place: place - 1, place - 1: place}.get(self.opened, self.opened)
            case _:
                edit(problems[place], event, self.lang)

    def take_table(self, state: MetricState) -> None:
        """Add a problem like the table on a metric's page. Raises `ProblemError` if there can be none."""
        view, reading, metric = state.editor.view, state.editor.reading, state.metric
        if reading.derivation is None:
            raise ProblemError(Phrase("homework.page.unsolved"))
        try:
            situation = situation_of(view, reading)
        except InputError as error:
            raise ProblemError(error.phrase) from None
        score = metric.practised_as or metric.name
        if situation is None and score not in SCORES:
            raise ProblemError(Phrase("homework.page.unsolved"))
        before = deepcopy(self.draft)
        if self._is_starter:
            self.draft.problems.clear()
        self._add(situation or MetricProblem(score))
        self.history.record(before)
        self.opened = len(self.draft.problems) - 1
        self.notice = Phrase(f"homework.page.{'taken' if situation else 'not_taken'}", number=self.opened + 1)

    def take_files(self, purpose: str, sources: list[Source]) -> None:
        for source in sources[:1]:
            try:
                draft = draft_in(source.content)
            except InputError as error:
                raise ProblemError(
                    Phrase("homework.page.unopened", name=Label(source.name), reason=error.phrase)
                ) from None
            self._replace(
                self.history.twin_of(draft), Phrase("homework.page.replaced_by_file", name=Label(source.name))
            )

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        return _address(self.draft)

    def from_url(self, fields: Mapping[str, str]) -> None:
        own = self.draft.settings
        given = {name: typed(fields[name]) for name in ("variants", "seed") if name in fields}
        # Back may lead to an address that this same draft had before it outgrew one.
        if given.get("seed") == own["seed"] and not _address(self.draft) and not self._is_starter:
            return
        if "metrics" in fields or "level" in fields:
            names = [
                name
                for name in dict.fromkeys(fields.get("metrics", _LINKED_METRICS).split(","))
                if name in SCORES
            ]
            problems = [_metric_problem(name, typed(fields.get("level", "1"))) for name in names]
            linked = Draft(SETTINGS | {"variants": "4", "seed": own["seed"]} | given, problems)
        else:
            linked = replace(deepcopy(self.draft), settings=own | given, id=new_id())
        self._replace(linked, Phrase("homework.page.replaced_by_link"))

    def saved(self) -> object:
        """`is_own` tells the browser that the draft is worth keeping beyond the tab."""
        earlier = self.history.kept
        return {
            "draft": self.draft.as_json(),
            "earlier": earlier and earlier.as_json(),
            "opened": self.opened,
            "is_own": bool(self.history.past) or not self._is_starter,
        }

    def resume(self, kept: object) -> None:
        if not isinstance(kept, dict):
            return
        self.history.take_stored(kept.get("stored"))
        if kept.keys() == {"stored"}:
            # A new tab goes on with the latest.
            self.draft = deepcopy(next(reversed(self.history.shelf.values()), self.draft))
        elif "draft" not in kept:
            # The first release kept the fields of the address.
            self.from_url({name: text for name, text in kept.items() if isinstance(text, str)})
        elif draft := Draft.from_json(kept["draft"]):
            self.draft, earlier = draft, Draft.from_json(kept.get("earlier"))
            if earlier:
                self.history.set_draft_aside(earlier)
            self.opened = kept["opened"] if type(kept.get("opened")) is int else None
        else:
            self.notice = Phrase("homework.page.damaged")

    def file_for(self, event: Event) -> dict[str, str] | None:
        """The homework's own file at once. Any other is made bit by bit, for `finished_files` to give."""
        if (name := event.get("name")) == "draft":
            return draft_file(self.draft)
        if name not in FILES:
            return None
        try:
            worksheet = self.worksheet()
        except InputError as error:
            raise ProblemError(error.phrase) from None
        if name == FILE_NAME:
            return download(name, homework_text(worksheet).encode(), worksheet)
        self.downloads.ask_for(name, worksheet)
        return None

    def _stop_downloads(self) -> None:
        if self.downloads.stop():
            self.notice = Phrase("homework.page.stopped")

    def work(self) -> bool:
        """A change to the draft stops the making of its files."""
        if batch := self.downloads.batch:
            is_current = self._worksheet == (f"{self.lang}{self.draft}", batch.worksheet)
            if not is_current:
                self._stop_downloads()
        return self.downloads.work()

    def finished_files(self) -> list[dict[str, str]]:
        return self.downloads.finished()

    def rest(self) -> None:
        self._stop_downloads()
