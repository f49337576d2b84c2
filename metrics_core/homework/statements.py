"""A situation as a student reads it: its table, and each question with the conventions that it relies on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from metrics_core.homework.calls import Solver, as_lists, listed_call, positive_of, takes_positive
from metrics_core.homework.drawing import MOST_PLACES, places_of
from metrics_core.homework.plan import Question, Situation, Table
from metrics_core.homework.terms import Reword, reworded
from metrics_core.locales import Code, Label, Phrase, labels, lookup, plain
from metrics_core.practice.conventions import conventions
from metrics_core.practice.statements import cost_table, has_words, name_in_a_sentence, options_in_words
from metrics_core.registry import SCORES
from metrics_core.render.composer import Composer
from metrics_core.render.document import Block, Entry, Grid, Paragraph, Prose
from metrics_core.render.writer import RenderContext
from metrics_core.snippet import literal

# A ranked list has no scores, so these rules have words of their own.
_OF_A_LIST = ("gains", "exponential_gains")
_SAID_BY_RULES = ("weights", "log_base")
ALWAYS_STATED = ("alpha", "delta", "power", "n_bins", "fn_cost", "fp_cost", "denominator")


def number_text(value: float, places: int | None = None) -> str:
    places = min(places_of([value]), MOST_PLACES) if places is None else places
    return f"{value:z.{places}f}".replace("-", "−")


def _sentences(parts: Sequence[object], lang: str) -> Prose:
    gap = lookup("homework.gap", lang)
    return Composer(lang, RenderContext()).prose(
        tuple([piece for part in parts for piece in (gap, part)][1:])
    )


class Statements:
    """What does not change from one variant to the next is written once."""

    def __init__(self, solver: Solver, reword: Reword) -> None:
        self._reword = reword
        self._solver, self._situation, self._lang = solver, solver.situation, solver.lang
        self._names = [Label(name) for name in solver.names]
        table = self._situation.table
        self._places = [
            min(places_of(column), MOST_PLACES) if column else 0
            for column in ((table.true, table.predicted) if table else ((), ()))
        ]
        self._opening = list(self._opening_sentences(self._situation))

    def _say(self, key: str, **facts: object) -> Prose:
        return Composer(self._lang, RenderContext()).prose(Phrase(key, **facts))

    def _opening_sentences(self, situation: Situation) -> Iterator[Block]:
        said: list[Phrase] = []
        if situation.setting and not situation.story:
            said.append(Phrase(f"stories.{situation.setting}.text", classes=labels(self._solver.names)))
        if table := situation.table:
            if table.kind == "matrix":
                said.append(
                    Phrase(f"homework.table.truth_in_{'rows' if situation.truth_in_rows else 'columns'}")
                )
            elif table.kind == "ranking":
                said.append(
                    Phrase(f"homework.table.{'graded' if max(map(max, table.cells)) > 1 else 'binary'}")
                )
            if situation.positive is not None:
                rule = "score" if table.kind == "scores" else "positive"
                said.append(Phrase(f"blanks.rule.{rule}", name=self._names[situation.positive]))
        if said:
            yield Paragraph(reworded(_sentences(said, self._lang), self._reword))

    def statement(self, table: Table | None) -> list[Block]:
        return [*self._opening, self._grid(table)] if table else self._opening

    def _grid(self, table: Table) -> Grid:
        if table.kind == "matrix":
            return self._matrix(table)
        sample = self._situation.sample or self._situation.words("sample", self._lang)
        if table.kind == "ranking":
            relevance = self._say("homework.table.relevance")
            is_alone = len(table.cells) == 1
            query = sample or plain(Phrase("homework.table.query"), self._lang)
            rows = [
                [Entry(relevance if is_alone else (f"{query} {number}",)), *[Entry((str(x),)) for x in row]]
                for number, row in enumerate(table.cells, start=1)
            ]
            ranks = [(str(rank + 1),) for rank in range(len(table.cells[0]))]
            return Grid([((), len(ranks) + 1)], [self._say("homework.table.rank"), *ranks], rows, True, False)
        headings = [(sample,) if sample else self._say("stories.plain.sample"), *self._headings(table)]
        rows = [
            [Entry((str(number),)), self._cell(table, true, 0), self._cell(table, predicted, 1)]
            for number, (true, predicted) in enumerate(zip(table.true, table.predicted, strict=True), start=1)
        ]
        return Grid([((), 3)], headings, rows, True, False)

    def _headings(self, table: Table) -> list[Prose]:
        if table.kind == "numbers":
            unit = self._situation.words("unit", self._lang)
            form = "stories.heading.{}_value" if unit else "stories.plain.{}"
            return [self._say(form.format(side), unit=unit) for side in ("true", "predicted")]
        second = "homework.table.score" if table.kind == "scores" else "stories.heading.predicted_class"
        return [self._say("stories.heading.true_class"), self._say(second)]

    def _cell(self, table: Table, value: float, column: int) -> Entry:
        if table.kind == "rows" or (table.kind == "scores" and not column):
            return Entry((self._names[int(value)],))
        return Entry((number_text(value, self._places[column]),))

    def _matrix(self, table: Table) -> Grid:
        titles = [self._say(f"stories.heading.{side}_class") for side in ("true", "predicted")]
        cells: Sequence[Sequence[int]] = table.cells
        if not self._situation.truth_in_rows:
            titles, cells = titles[::-1], list(zip(*cells, strict=True))
        rows = [
            [Entry((name,)), *[Entry((str(count),)) for count in row]]
            for name, row in zip(self._names, cells, strict=True)
        ]
        headings = [titles[0], *[(name,) for name in self._names]]
        return Grid([((), 1), (titles[1], len(rows))], headings, rows, True, False)

    def title(self, question: Question) -> str:
        """What a part asks for, in a few words."""
        key = {
            "matrix": "confusion_matrix.title",
            "concept": f"concepts.{question.name}.title",
            "choice": "homework.ask.choice",
        }.get(question.kind, f"{question.name}.title")
        return self._reword(plain(Phrase(key), self._lang))

    def prompt(self, question: Question) -> Prose:
        """The teacher's own sentences stay as they were typed."""
        composer, gap = Composer(self._lang, RenderContext()), lookup("homework.gap", self._lang)
        sentences = [
            (said,) if isinstance(said, str) else reworded(composer.prose(said), self._reword)
            for said in (question.text, *self._asked(question))
            if said
        ]
        return tuple([span for sentence in sentences for span in (gap, *sentence)][1:])

    def costs(self, question: Question) -> Grid | None:
        if (costs := dict(question.options).get("cost_matrix")) is None:
            return None
        (grid,) = Composer(self._lang, RenderContext()).blocks([cost_table(costs, self._solver.names)])
        assert isinstance(grid, Grid)
        return grid

    def _asked(self, question: Question) -> Iterator[Phrase | str]:
        situation = self._situation
        if question.kind == "concept":
            yield Phrase(f"concepts.{question.name}.question")
        elif question.kind == "curve":
            yield question.wording or Phrase(f"homework.ask.{question.name}")
            yield Phrase("homework.ask.at_least", name=self._names[situation.positive or 0])
            if question.name == "precision_recall_curve" and question.thresholds:
                yield Phrase("homework.rule.zero_division")
        elif question.kind != "choice":
            if question.thresholds:
                name, value = self._names[situation.positive or 0], number_text(question.thresholds[0])
                yield Phrase("homework.ask.threshold", name=name, value=value)
            yield from (
                [question.wording or Phrase("homework.ask.matrix")]
                if question.kind == "matrix"
                else self._metric(question)
            )

    def _metric(self, question: Question) -> Iterator[Phrase | str]:
        situation, metric = self._situation, SCORES[question.name]
        options = {name: as_lists(value) for name, value in question.options}
        yield question.wording or Phrase("homework.ask.metric", metric=name_in_a_sentence(metric))
        positive = positive_of(situation, question)
        if positive is not None and takes_positive(metric, question.options):
            if len(self._names) > 2:
                yield Phrase("homework.rule.against_rest", name=self._names[positive])
            elif positive != situation.positive:
                yield Phrase("homework.rule.other_positive", name=self._names[positive])
        # A student cannot know a function's defaults.
        stated = {name: value for name, value in metric.defaults.items() if name in ALWAYS_STATED} | options
        for name, value in stated.items():
            if value is None or name in _SAID_BY_RULES:
                continue
            if name == "cost_matrix":
                yield Phrase("homework.rule.costs")
            elif name == "denominator":
                yield Phrase(f"homework.rule.denominator.{value}")
            elif has_words(name, value):
                yield from options_in_words({name: value})
            else:
                yield Phrase("homework.rule.option", option=Code(f"{name}={literal(value)}"))
        if "weights" in options:
            yield Phrase("homework.rule.order", classes=labels(self._solver.names))
        if metric.name in lookup("homework.defined", "en"):
            yield Phrase(f"homework.defined.{metric.name}")
        yield from self._rules(question, options)

    def _rules(self, question: Question, options: dict[str, object]) -> Iterator[Phrase]:
        """Every variant has as many ties as the teacher's table, so that table decides the rules."""
        metric, table = SCORES[question.name], self._situation.table
        assert table
        if metric.inputs.kind == "classes":
            if options.get("weights"):
                yield Phrase(f"blanks.rule.{options['weights']}")
            if "zero_division" in metric.defaults and "zero_division" not in options and "average" in options:
                yield Phrase("blanks.rule.zero_division")
            return
        call = listed_call(metric, question.options, table, self._solver.names, self._situation.positive)
        for rule in conventions(metric, call, self._solver.solve(question, table).derivation):
            name = rule.key.rpartition(".")[2]
            if name in _OF_A_LIST:
                yield Phrase(f"homework.rule.{name}", base=str(options.get("log_base", 2)))
            elif name != "score":
                yield rule
