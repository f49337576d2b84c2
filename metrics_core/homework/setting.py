"""Sets a planned problem for each variant in turn: its statement, and its parts with their answers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from string import ascii_lowercase, ascii_uppercase

from metrics_core.homework.calls import Solver
from metrics_core.homework.plan import MetricProblem, Question, Situation, Table
from metrics_core.homework.solution import Solution
from metrics_core.homework.statements import Statements, number_text
from metrics_core.homework.terms import Reword, reworded
from metrics_core.homework.variant import AnswerGrid, Blank, Choice, Part, Problem, Step, WrongAnswer
from metrics_core.locales import Phrase, lookup, plain
from metrics_core.practice.concepts import RIGHT, concepts
from metrics_core.practice.problems import PracticeProblem
from metrics_core.practice.questions import questions
from metrics_core.practice.statements import statement
from metrics_core.render.composer import Composer
from metrics_core.render.document import Block, Paragraph, Prose
from metrics_core.render.writer import RenderContext
from metrics_core.seeded_random import SeededRandom

_AXES = {"roc_curve": ("fpr", "tpr"), "precision_recall_curve": ("recall", "precision")}


def part_label(number: int, place: int) -> str:
    return f"{number}{ascii_lowercase[place]}"


def part_labels(number: int, questions: Sequence[Question]) -> list[str]:
    """A lone part with several blanks keeps its letter, or a spreadsheet would take 2.10 for 2.1."""
    if len(questions) == 1 and questions[0].kind not in ("matrix", "curve"):
        return [str(number)]
    return [part_label(number, place) for place in range(len(questions))]


def _mistake(id: str, value: float, lang: str) -> WrongAnswer:
    words = lookup(f"homework.mistakes.{id}", lang)
    return WrongAnswer(id, value, words["title"], words["text"])


def _blank(
    label: str,
    name: str,
    marks: float,
    solution: Solution,
    strict: Callable[[], Solution] | None,
    reword: Reword,
    other_axis: Solution | None = None,
) -> Blank:
    """`strict` is the solution of a student who takes a threshold as > in place of ≥."""

    def made() -> Iterator[WrongAnswer]:
        if other_axis and solution.is_apart(other_axis.value):
            yield _mistake("coordinates_swapped", other_axis.value, solution.lang)
        if strict and solution.is_apart(value := strict().value) and math.isfinite(value):
            yield _mistake("strict_threshold", value, solution.lang)
        yield from solution.wrong()

    def wrong() -> Iterator[WrongAnswer]:
        for each in made():
            yield each if reword is str else replace(each, title=reword(each.title), text=reword(each.text))

    return Blank(label, name, marks, solution.value, find_wrong=wrong, find_early=lambda: solution.early)


def _reworded(steps: Sequence[Step], reword: Reword) -> list[Step]:
    return [Step(reworded(step.question, reword), step.symbols, step.key) for step in steps]


def metric_problem(
    number: int, plan: MetricProblem, drawn: PracticeProblem, lang: str, reword: Reword
) -> Problem:
    problem = drawn.named(lang)
    solution = Solution(problem.derivation, lang)

    @cache
    def stated() -> tuple[list[Block], Prose]:
        """The data and the task, which marking does without."""
        composer = Composer(lang, RenderContext())
        parts = statement(problem.metric, problem.data, problem.story, solution.exercise)
        *blocks, task = composer.blocks(parts)
        assert isinstance(task, Paragraph)
        # No textbook defines a teacher's own metric, so even an exam gives its formulas.
        if problem.metric.lesson:
            blocks += composer.blocks(questions(solution.exercise))
        return blocks, reworded(task.text, reword)

    title, label = reword(plain(Phrase(f"{plan.metric}.title"), lang)), str(number)
    part = Part(
        label,
        lang,
        title,
        lambda: stated()[1],
        plan.marks,
        [_blank(label, "", plan.marks, solution, None, reword)],
        derivation=problem.derivation,
        find_steps=lambda: _reworded(solution.steps, reword),
        find_working=lambda: solution.working,
        find_symbols=lambda: list(map(reword, solution.symbols)),
    )
    return Problem(number, lang, title, "", lambda: stated()[0], [part])


class SituationSetter:
    def __init__(self, number: int, situation: Situation, lang: str, reword: Reword = str) -> None:
        self._reword = reword
        self._number, self._situation, self._lang = number, situation, lang
        self.solver = Solver(situation, lang)
        self._statements = Statements(self.solver, reword)
        self._costs = list(map(self._statements.costs, situation.questions))
        self._labels = part_labels(number, situation.questions)
        self._words = [
            (self._statements.title(question), cache(partial(self._statements.prompt, question)))
            for question in situation.questions
        ]

    def problem(self, table: Table | None, rng: SeededRandom) -> Problem:
        """`rng` shuffles the choices."""
        situation, parts = self._situation, []
        for place, question in enumerate(situation.questions):
            make = partial(Part, self._labels[place], self._lang, *self._words[place], question.marks)
            if question.kind in ("concept", "choice"):
                parts.append(self._choice(make, self._labels[place], question, rng))
            else:
                assert table
                write = {"metric": self._metric, "matrix": self._matrix, "curve": self._curve}[question.kind]
                parts.append(write(make, place, table))
        statement = partial(self._statements.statement, table)
        return Problem(self._number, self._lang, situation.title, situation.story, statement, parts)

    def _say(self, key: str, **facts: object) -> str:
        said = plain(Phrase(key, **facts), self._lang)
        # Facts hold the teacher's class names.
        return said if facts else self._reword(said)

    def _metric(self, make: Callable[..., Part], place: int, table: Table) -> Part:
        question = self._situation.questions[place]
        solution = self.solver.solve(question, table)
        strict = partial(self.solver.solve, question, table, True) if question.thresholds else None
        return make(
            [_blank(self._labels[place], "", question.marks, solution, strict, self._reword)],
            derivation=solution.derivation,
            find_steps=partial(self._steps, place, table, solution),
            find_working=lambda: solution.working,
            find_symbols=lambda: list(map(self._reword, solution.symbols)),
            table=self._costs[place],
        )

    def _steps(self, place: int, table: Table, solution: Solution) -> Sequence[Step]:
        """Those that no earlier part has asked for. A filled-in matrix of two classes leaves none."""
        question, asked = self._situation.questions[place], set()
        for earlier in self._situation.questions[:place]:
            if (earlier.thresholds, earlier.positive) != (question.thresholds, question.positive):
                continue
            if earlier.kind == "matrix" and len(self.solver.names) == 2:
                return ()
            if earlier.kind == "metric":
                asked |= {step.key for step in self.solver.solve(earlier, table).steps}
        return _reworded([step for step in solution.steps if step.key not in asked], self._reword)

    def _matrix(self, make: Callable[..., Part], place: int, table: Table) -> Part:
        question, names = self._situation.questions[place], self.solver.names
        threshold = next(iter(question.thresholds), None)
        counts, strict = self.solver.counts(table, threshold), self.solver.counts(table, threshold, True)
        cells = [(u, v) for u in range(len(names)) for v in range(len(names))]
        sides = ["actual", "predicted"]
        if not self._situation.truth_in_rows:
            cells, sides = [(v, u) for u, v in cells], sides[::-1]

        def wrong(u: int, v: int) -> list[WrongAnswer]:
            values = {"strict_threshold": strict[u][v], "matrix_transposed": counts[v][u]}
            # Books differ on which of two classes comes first.
            if len(names) == 2:
                values |= {"classes_reversed": counts[1 - u][1 - v], "both_reversed": counts[1 - v][1 - u]}
            return [_mistake(id, value, self._lang) for id, value in values.items() if value != counts[u][v]]

        blanks = [
            Blank(
                f"{self._labels[place]}.{number}",
                self._say("homework.cell", actual=names[u], predicted=names[v]),
                question.marks / len(cells),
                counts[u][v],
                is_count=True,
                find_wrong=partial(wrong, u, v),
            )
            for number, (u, v) in enumerate(cells, start=1)
        ]
        rows, columns = [[self._say(f"homework.{side}", name=name) for name in names] for side in sides]
        return make(blanks, AnswerGrid("", rows, columns), find_working=partial(self._listed, blanks))

    def _listed(self, blanks: Sequence[Blank]) -> list[str]:
        return [lookup("homework.semicolon", self._lang).join([f"{b.name} = {b.text}" for b in blanks])]

    def _curve(self, make: Callable[..., Part], place: int, table: Table) -> Part:
        question = self._situation.questions[place]
        points = self.solver.points(question, table)

        def strict(threshold: float, side: int) -> Solution:
            return self.solver.point(question, table, threshold, True)[side]

        axes = [self._say(f"homework.axis.{axis}") for axis in _AXES[question.name]]
        shown = [number_text(threshold) for threshold in points]
        blanks = [
            _blank(
                f"{self._labels[place]}.{side * len(points) + at + 1}",
                self._say("homework.point", axis=axis, threshold=shown[at]),
                question.marks / (2 * len(points)),
                points[threshold][side],
                partial(strict, threshold, side),
                self._reword,
                points[threshold][1 - side],
            )
            for side, axis in enumerate(axes)
            for at, threshold in enumerate(points)
        ]

        def working() -> Iterator[str]:
            for text, threshold in zip(shown, points, strict=True):
                counts, positive = self.solver.counts(table, threshold), self._situation.positive or 0
                tp, fp = counts[positive][positive], counts[1 - positive][positive]
                ratios = {
                    "fpr": (fp, sum(counts[1 - positive])),
                    "precision": (tp, tp + fp),
                    "tpr": (tp, sum(counts[positive])),
                }
                x, y = ["{}/{}".format(*ratios.get(axis, ratios["tpr"])) for axis in _AXES[question.name]]
                yield f"{text}: ({x}, {y})"

        heading, joint = f"({', '.join(axes)})", lookup("homework.semicolon", self._lang)
        grid = AnswerGrid(self._say("homework.threshold"), axes, shown)
        return make(blanks, grid, find_working=lambda: [heading, joint.join(working())])

    def _choice(self, make: Callable[..., Part], label: str, question: Question, rng: SeededRandom) -> Part:
        if question.kind == "concept":
            key = f"{concepts()[question.name].key}.choices"
            offered = [
                (id, self._say(f"{key}.{id}.text"), self._say(f"{key}.{id}.why")) for id in lookup(key, "en")
            ]
        else:
            offered = [
                (str(place) if place else RIGHT, text, question.why)
                for place, text in enumerate(question.choices)
            ]
        choices = [
            Choice(id, letter, text, why, id == RIGHT)
            for letter, (id, text, why) in zip(ascii_uppercase, rng.shuffled(offered), strict=False)
        ]
        right = next(choice for choice in choices if choice.is_right)
        lines = [line for line in (right.text, right.why) if line]
        return make([Blank(label, "", question.marks, choices=choices)], find_working=lambda: lines)
