"""What a learner can do, done both to a tab and to the model in learner.py, and what must hold after it."""

import base64
import io
import json
import math
import warnings
import zlib
from contextlib import redirect_stdout
from functools import cache

import plain_tables as model
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from learner import Learner
from plain_tables import COMPARE, Table

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))

PAGES = st.sampled_from([*model.AVERAGED, *model.SCORED, COMPARE])
# A place in whichever list is on screen, counted round and round.
PLACES = st.integers(0, 23)
CLASS_SETS = [("0", "1"), ("cat", "dog"), ("ham", "spam"), ("阴性", "阳性"), ("0", "1", "2")]
SCORES = ("0.9", "0.25", "0.5", "0.75", "0.1", "0.45")
NUMBERS = ("2.5", "-1", "30", "0.25", "7")
COUNTS = ("3", "12", "0", "40")


def _tables(kind, true, second, values):
    def table(rows):
        columns = map(list, zip(*rows, strict=True))
        return Table(kind, dict(zip(("true", second), columns, strict=True)))

    rows = st.lists(st.tuples(st.sampled_from(true), st.sampled_from(values)), min_size=1, max_size=4)
    # The first two rows leave no doubt about the kind of table.
    return rows.map(lambda rows: table([(true[0], values[1]), (true[1], values[1]), *rows]))


OF_LABELS = st.one_of([_tables("classes", names, "predicted", names) for names in CLASS_SETS])
OF_SCORES = _tables("classes", ("0", "1"), "scores", SCORES)
OF_NUMBERS = _tables("numbers", NUMBERS, "predicted", NUMBERS)
TABLES = st.sampled_from([OF_LABELS, OF_SCORES, OF_NUMBERS]).flatmap(lambda tables: tables)
LINKS = st.one_of(
    st.tuples(st.sampled_from(model.OF_LABELS), OF_LABELS),
    st.tuples(st.sampled_from(model.OF_SCORES), OF_SCORES),
    st.tuples(st.sampled_from(model.OF_NUMBERS), OF_NUMBERS),
)


def at(items, place):
    return items[place % len(items)]


def as_text(table, separator):
    header = "y_true", "y_score" if "scores" in table.columns else "y_pred"
    return "".join(separator.join(row) + "\n" for row in [header, *zip(*table.columns.values(), strict=True)])


def as_link(page, lang, table):
    """Written from docs/formats.md. The further field makes a browser load it, whichever page is open."""
    true, predicted = table.columns.values()
    record = {"metric": page, "options": {}, "true": [true], "predicted": [predicted]}
    if page in model.AVERAGED:
        record["options"]["average"] = model.average(table, page)
    token = base64.urlsafe_b64encode(zlib.compress(json.dumps(record).encode())).decode().rstrip("=")
    return f"{page}?lang={lang}&from=chat#data=2.{token}"


def number_in(text):
    """NaN where the page gives no score."""
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return math.nan


def to_four_places(value):
    return pytest.approx(math.nan if value is None else value, abs=0.0000501, nan_ok=True)


@cache
def printed_by(program):
    with redirect_stdout(io.StringIO()) as output, warnings.catch_warnings(action="ignore"):
        exec(program, {})
    return float(output.getvalue())


ACTIONS = {}


def action(when=lambda learner: True, weight=1, **arguments):
    """Like a rule with a precondition, but weighted: as rules, those that are seldom possible go untried."""

    def register(method):
        ACTIONS[method.__name__] = when, weight, arguments
        return method

    return register


def has_grid(learner):
    return learner.page != COMPARE


def has_rows(learner):
    return has_grid(learner) and not learner.matrix


def has_own_rows(learner):
    """Not where the grid shows scores that were worked out for the other class."""
    return has_rows(learner) and not (learner.page in model.OF_SCORES and model.is_flipped(learner.table))


def has_fixed_truth(learner):
    """Scores are followed only while they have both classes, unless those are 0 and 1."""
    return "scores" in learner.table.columns and learner.table.sides != Table.sides


def can_move(learner, by):
    """A link's address opens it again in a tab that has nothing, which the model leaves out."""
    has_data = learner.data.tables or not any(address.document for address in learner.history)
    return has_data and 0 <= learner.place + by < len(learner.history)


def positive_choices(learner):
    table, page, matrix = learner.table, learner.page, learner.matrix
    if page == COMPARE:
        names = [] if table.kind != "classes" else table.names or sorted(set(table.columns["true"]) - {""})
        return names if len(names) == 2 else []
    if matrix and matrix.tab == "outcomes" and page in model.OF_LABELS:
        return model.classes(table, page)
    is_binary = page in model.AVERAGED and model.average(table, page) == "binary"
    return model.classes(table, page) if is_binary else []


class Sequences(RuleBasedStateMachine):
    """`open_tab` takes an address, and gives one of the tabs in tabs.py."""

    def __init__(self, open_tab):
        super().__init__()
        self.open_tab = open_tab

    @initialize(page=PAGES)
    def arrive(self, page):
        self.learner, self.tab = Learner(page), self.open_tab(f"{page}?lang=en")

    @rule(data=st.data())
    def act(self, data):
        possible = [
            name for name, (when, weight, _) in ACTIONS.items() if when(self.learner) for _ in range(weight)
        ]
        name = data.draw(st.sampled_from(possible))
        getattr(self, name)(**data.draw(st.fixed_dictionaries(ACTIONS[name][2]), label=name))

    @invariant()
    def page_is_right(self):
        self.tab.expect(self._check)

    def _check(self, screen):
        learner = self.learner
        table, page = learner.table, learner.page
        assert (screen.page, screen.lang) == (page, learner.lang)
        assert screen.pressed("example", "id") == (table.id if table.is_example else None)
        assert [field["value"] for field in screen.fields] == learner.cells
        assert len(screen.choices(what="earlier")[1:]) == len(learner.data.earlier)
        assert bool(screen.controls(do="undo")) == bool(learner.past)
        if page == COMPARE:
            self._check_comparison(screen, table)
            return
        assert bool(screen.controls(do="redo")) == bool(learner.future)
        kept = {"en": "kept", "zh": "还在"}[learner.lang]
        assert (kept in screen.text("source")) == learner.is_latest_unfit, screen.text("source")
        score = model.score(table, page)
        assert number_in(screen.text("score")) == to_four_places(score)
        if score is not None:
            assert printed_by(screen.text("sklearn-call")) == pytest.approx(score, nan_ok=True)

    def _check_comparison(self, screen, table):
        assert screen.text("comparison")
        for metric in () if table.is_example else model.SCORED:
            is_compared = model.fits(table, metric) and (table.kind == "clusters" or metric != "rand_score")
            score = model.score(table, metric) if is_compared else None
            assert number_in(screen.compared.get(metric, "")) == to_four_places(score), metric

    # Entering data

    def _place(self, cell):
        row, column = divmod(cell % len(self.learner.cells), 2)
        return row, 1 if has_fixed_truth(self.learner) else column

    def _values(self, column):
        table = self.learner.table
        if table.kind == "numbers":
            return NUMBERS
        if "scores" in table.columns:
            return SCORES if column and self.learner.page in model.OF_SCORES else table.sides
        return *model.classes(table, self.learner.page)[:3], "1", "0", "cat", "spam"

    def _type(self, cell, text, write):
        """The first key replaces the field's text, and the page is checked after each."""
        self.tab.focus(cell)
        for length, key in enumerate(text or ["Backspace"], 1):
            self.tab.key(key)
            self.learner.is_typing |= write(text[:length])
            self.page_is_right()
        self.learner.is_typing = False

    @action(has_own_rows, weight=4, cell=PLACES, value=PLACES)
    def type_in_cell(self, cell, value):
        row, column = self._place(cell)
        text = at([*self._values(column), ""], value)
        self._type(2 * row + column, text, lambda typed: self.learner.write(row, column, [[typed]]))

    @action(lambda learner: learner.matrix, weight=6, cell=PLACES, text=st.sampled_from([*COUNTS, ""]))
    def type_count(self, cell, text):
        cell %= len(self.learner.cells)
        self._type(cell, text, lambda typed: self.learner.write_count(cell, typed))

    @action(
        has_own_rows,
        weight=2,
        cell=PLACES,
        values=st.lists(st.tuples(PLACES, PLACES), min_size=2, max_size=3),
    )
    def paste_cells(self, cell, values):
        row, column = self._place(cell)
        block = [[at(self._values(n), line[n]) for n in range(column, 2)] for line in values]
        if row == column == 0 and self.learner.table.is_example:
            # There, two rows of two numbers may be meant as a confusion matrix.
            block.append(block[0])
        self.tab.focus(2 * row + column)
        self.tab.paste("".join("\t".join(line) + "\n" for line in block))
        self.learner.write(row, column, block)

    @action(has_grid, cell=PLACES, table=TABLES)
    def paste_table(self, cell, table):
        self.tab.focus(cell % len(self.learner.cells))
        self.tab.paste(as_text(table, "\t"))
        self.learner.bring(table)

    @action(table=TABLES)
    def upload(self, table):
        self.tab.press(do="import", what="toggle")
        self.tab.upload(as_text(table, ",").encode())
        self.tab.press(do="import", what="toggle")
        self.learner.bring(table)

    @action(link=LINKS)
    def open_link(self, link):
        page, table = link
        self.tab.open(as_link(page, self.learner.lang, table))
        self.learner.open_link(page, table)

    @action(has_rows)
    def add_row(self):
        self.tab.add_row()
        self.learner.add_row()

    @action(lambda learner: has_rows(learner) and not has_fixed_truth(learner), row=PLACES)
    def remove_row(self, row):
        row %= len(self.learner.cells) // 2
        self.tab.remove_row(row)
        self.learner.remove_row(row)

    @action(has_grid)
    def clear(self):
        self.tab.press(do="clear")
        self.learner.clear()

    @action(has_grid)
    def reset(self):
        self.tab.press(do="reset")
        self.learner.reset()

    @action(lambda learner: learner.data.tables)
    def forget(self):
        for what in "toggle", "forget", "toggle":
            self.tab.press(do="import", what=what)
        self.learner.forget()

    # Choosing

    @action(place=PLACES)
    def pick_example(self, place):
        id = at(list(model.examples(self.learner.page, self.learner.lang)), place)
        self.tab.press(do="example", id=id)
        self.learner.pick_example(id)

    @action(lambda learner: learner.data.tables and learner.data.example_page, weight=3)
    def show_own_data(self):
        self.tab.press(do="own_data")
        self.learner.show_own_data()

    @action(lambda learner: learner.data.earlier, weight=2, place=PLACES)
    def pick_earlier_table(self, place):
        self.tab.select(at(self.tab.screen.choices(what="earlier")[1:], place), what="earlier")
        self.learner.put_first(at(self.learner.data.earlier, place))

    @action(
        lambda learner: learner.page in model.OF_LABELS + model.OF_CLUSTERS,
        weight=4,
        tab=st.sampled_from(["matrix", "outcomes", "rows"]),
    )
    def switch_tab(self, tab):
        if tab == "outcomes" and self.learner.page in model.OF_CLUSTERS:
            tab = "matrix"
        self.tab.press(do="layout", layout=tab)
        self.learner.switch_tab(tab)

    @action(positive_choices, weight=5, place=PLACES)
    def choose_positive(self, place):
        name = at(positive_choices(self.learner), place)
        lists = {"do": "positive"}, {"name": "pos_label"}, {"what": "positive"}
        screen = self.tab.screen
        event = next(event for event in lists if screen.choices(**event) and screen.controls(**event))
        if name != screen.chosen(**event):
            self.tab.select(name, **event)
            self.learner.choose(positive=name)

    @action(
        lambda learner: learner.page in model.AVERAGED,
        weight=2,
        average=st.sampled_from(["macro", "weighted", "binary"]),
    )
    def choose_average(self, average):
        table, page = self.learner.table, self.learner.page
        if average != model.average(table, page):
            self.tab.select(average, name="average")
            self.learner.choose(averages={**table.averages, page: average})

    @action(lambda learner: learner.past, weight=4)
    def undo(self):
        self.tab.press(do="undo")
        self.learner.travel(self.learner.past, self.learner.future)

    @action(lambda learner: learner.future and has_grid(learner), weight=5)
    def redo(self):
        self.tab.press(do="redo")
        self.learner.travel(self.learner.future, self.learner.past)

    # Moving about

    @action(weight=4, page=PAGES)
    def go(self, page):
        if page != self.learner.page:
            self.tab.go(page)
            self.learner.go(page)

    @action(has_grid)
    def visit_compare(self):
        self.go(COMPARE)

    @action()
    def change_language(self):
        lang = "zh" if self.learner.lang == "en" else "en"
        self.tab.speak(lang)
        self.learner.speak(lang)

    @action(lambda learner: can_move(learner, -1), weight=2)
    def back(self):
        self.tab.move(-1)
        self.learner.move(-1)

    @action(lambda learner: can_move(learner, 1), weight=5)
    def forward(self):
        self.tab.move(1)
        self.learner.move(1)

    @action()
    def reload(self):
        self.tab.reload()
        self.learner.reload()

    @action()
    def restart(self):
        self.tab.restart()
        self.learner.reload()

    def play(self, *steps):
        """A fixed sequence. Each step is the name of an action, and then its arguments."""
        for name, *arguments in steps:
            getattr(self, name)(*arguments)
            self.page_is_right()
