"""A plain model of what a learner has entered in one tab, and of what each page should show of it.

It shares no code with the app. The catalogue lends it the examples' numbers, and scikit-learn the scores.
"""

import warnings
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product

from sklearn import metrics

from metrics_core.catalog import METRICS

AVERAGED = ("precision_score", "recall_score", "f1_score")
OF_LABELS = (*AVERAGED, "accuracy_score")
OF_CLUSTERS = ("rand_score",)
OF_SCORES = ("roc_auc_score", "brier_score_loss")
OF_NUMBERS = ("mean_absolute_error", "max_error")
SCORED = (*OF_LABELS, *OF_CLUSTERS, *OF_SCORES, *OF_NUMBERS)
COMPARE = "compare"
POSITIVE, NEGATIVE = {"1", "spam", "ill", "阳性"}, {"0", "ham", "well", "阴性"}


@dataclass(frozen=True)
class Table:
    """Columns of text, or a confusion matrix: `names`, and its `counts` row by row."""

    kind: str
    columns: dict = field(default_factory=dict)
    names: tuple = ()
    counts: tuple = ()
    positive: str | None = None
    averages: dict = field(default_factory=dict)
    tab: str = "rows"
    # The id of the example that it is, or else a number that stays with it through edits.
    id: str | int = 0
    is_imported: bool = False
    original: "Table | None" = None
    edited_on: str = ""

    @property
    def is_example(self):
        return isinstance(self.id, str)

    @property
    def is_blank(self):
        return not any(self.counts) and not self.is_imported and not any(map(any, self.columns.values()))


def kind_typed_on(page):
    return "numbers" if page in OF_NUMBERS else "clusters" if page in OF_CLUSTERS else "classes"


def second_column(page):
    return "scores" if page in OF_SCORES else "predicted"


@cache
def examples(page):
    """Those that this model can hold: two columns, no weights, and scores only for 1 against 0."""
    if page == COMPARE:
        return {id: Table(COMPARE, id=id) for id in ("classes", "numbers")}
    return {
        e.id: Table(
            kind_typed_on(page),
            {"true": list(map(str, e.true)), second_column(page): list(map(str, e.predicted))},
            positive=e.options.get("pos_label"),
            averages={page: e.options["average"]} if "average" in e.options else {},
            id=e.id,
        )
        for e in METRICS[page].examples
        if not isinstance(e.predicted[0], list)
        and e.options.keys() <= {"average", "pos_label"}
        and (page not in OF_SCORES or set(e.true) == {0, 1})
    }


def fits(table, page):
    if (table.kind == "numbers") != (page in OF_NUMBERS):
        return False
    if page in OF_SCORES:
        return "scores" in table.columns
    if table.counts or page in (*OF_NUMBERS, table.edited_on):
        return True
    true, predicted = columns_on(table, page)
    if "predicted" not in table.columns and not any(predicted) and not has_scored_class(table):
        return False
    # Clusters are named arbitrarily, so they are classes only if they use the truth's names.
    return table.kind == "classes" or page in OF_CLUSTERS or bool(set(true) & set(predicted) - {""})


def has_scored_class(table):
    return any(table.columns["true"]) or table.is_imported or table.positive is not None


def columns_on(table, page):
    """The two columns of a page's grid. Scores are always those of class 1."""
    true, scores = table.columns["true"], table.columns.get("scores")
    if page not in OF_SCORES and "predicted" in table.columns:
        return true, table.columns["predicted"]
    if table.positive == "0":
        scores = [score and f"{1 - float(score):g}" for score in scores]
    if page in OF_SCORES:
        return true, scores
    below, above = "10" if table.positive == "0" else "01"
    is_known = has_scored_class(table)
    return true, [(above if float(s) >= 0.5 else below) if s and is_known else "" for s in scores]


def classes(table, page):
    return list(table.names) or sorted({text for column in columns_on(table, page) for text in column} - {""})


def positive_class(table, names):
    """The chosen class, else the evident one, else None."""
    if table.positive in names or (set(names) <= {"0", "1"} and table.positive in ("0", "1")):
        return table.positive
    found = POSITIVE.intersection(names)
    if len(found) == 1 and len(names) <= 2 and set(names) - found <= NEGATIVE:
        return found.pop()
    return "1" if "1" in names or names == ["0"] else None


def average(table, page):
    return table.averages.get(page, "macro" if len(classes(table, page)) > 2 else "binary")


def pairs(table, page):
    """Each case's truth and prediction, or None while a row is incomplete."""
    if table.counts:
        cells = zip(product(table.names, repeat=2), table.counts, strict=True)
        return [pair for pair, count in cells for _ in range(int(count or 0))]
    rows = list(zip(*columns_on(table, page), strict=True))
    while rows and not any(rows[-1]):
        rows.pop()
    return rows if all(map(all, rows)) else None


def score(table, page):
    """scikit-learn's score, or None if there is none to give."""
    if not (rows := pairs(table, page)):
        return None
    options = {}
    if page in AVERAGED:
        options["average"] = average(table, page)
    if options.get("average") == "binary":
        names = classes(table, page)
        options["pos_label"] = positive_class(table, names)
        if options["pos_label"] is None:
            return None
    if page in OF_SCORES:
        rows = [(true == (table.positive or "1"), predicted) for true, predicted in rows]
    return _scikit_learns(page, tuple(rows), **options)


@cache
def _scikit_learns(page, rows, **options):
    read = float if page in OF_SCORES + OF_NUMBERS else str
    try:
        true, predicted = [list(map(read, column)) for column in zip(*rows, strict=True)]
        with warnings.catch_warnings(action="ignore"):
            return float(getattr(metrics, page)(true, predicted, **options))
    except ValueError:
        return None


def counted(table, page, lang):
    """The confusion matrix on screen as a table, or None if rows are on screen."""
    if not table.counts:
        rows = pairs(table, page)
        if table.tab == "rows" or page not in OF_LABELS or rows is None:
            return None
        names = classes(table, page)
        names = ["0", "1"] if set(names) <= {"0", "1"} else names
        if len(names) == 1:
            names.append("1" if names[0].isdigit() else "class1")
        counts = [str(rows.count(pair)) for pair in product(names, repeat=2)]
        table = replace(table, columns={}, names=tuple(names), counts=tuple(counts), id=0)
    if len(table.names) > 2 and table.tab == "outcomes":
        name, rows = table.positive if table.positive in table.names else table.names[0], pairs(table, page)
        sides = [(true == name, predicted == name) for true, predicted in rows]
        counts = [str(sides.count(pair)) for pair in product((True, False), repeat=2)]
        names = ("1", "0") if name.isdigit() else (name, f"not {name}" if lang == "en" else f"非{name}")
        return replace(table, names=names, counts=tuple(counts), positive=names[0], averages={}, id=0)
    if len(table.names) == 2:
        # One cell is marked TP, so its class is the positive one for whoever types there.
        return replace(table, positive=positive_class(table, list(table.names)) or table.names[1])
    return table


def order_shown(matrix):
    """The places in `counts` as they are read on screen. TP, FP, FN and TN begin with TP."""
    places = range(len(matrix.counts))
    return places[::-1] if matrix.tab == "outcomes" and matrix.positive != matrix.names[0] else places


@dataclass(frozen=True)
class Data:
    # The latest comes first.
    tables: tuple = ()
    # For each page, the example that was last picked there.
    picked: dict = field(default_factory=dict)
    example_page: str | None = None


@dataclass(frozen=True)
class Address:
    page: str
    lang: str
    # Going Back or Forward to another document loads it afresh.
    document: int = 0


class Learner:
    def __init__(self, page):
        self.data, self.past, self.future = Data(), [], []
        self.history, self.place = [Address(page, "en")], 0
        self.serial = 0
        self.is_typing = False

    @property
    def page(self):
        return self.history[self.place].page

    @property
    def lang(self):
        return self.history[self.place].lang

    @property
    def example(self):
        return self.data.picked.get(self.page) or next(iter(examples(self.page).values()))

    @property
    def table(self):
        """The one on screen."""
        own = () if self.data.example_page == self.page else self.data.tables
        if self.page == COMPARE:
            return next((table for table in own if not table.is_blank), self.example)
        return next((table for table in own if fits(table, self.page)), self.example)

    @property
    def matrix(self):
        return None if self.page == COMPARE else counted(self.table, self.page, self.lang)

    @property
    def cells(self):
        """The text of each field in the grid, in reading order."""
        if matrix := self.matrix:
            return [matrix.counts[place] for place in order_shown(matrix)]
        rows = [] if self.page == COMPARE else zip(*columns_on(self.table, self.page), strict=True)
        return [text for row in rows for text in row]

    @property
    def is_latest_unfit(self):
        tables = self.data.tables
        if not tables or self.page in (COMPARE, self.data.example_page):
            return False
        return not tables[0].is_blank and not fits(tables[0], self.page)

    # Moving about changes no table, and is no step of the undo history.

    def go(self, page, is_new_document=False):
        document = self.next_number() if is_new_document else self.history[self.place].document
        self.history[self.place + 1 :] = [Address(page, self.lang, document)]
        self.move(1)

    def move(self, by):
        self.place += by
        if self.history[self.place].document != self.history[self.place - by].document:
            self.reload()
        if self.data.example_page != self.page:
            self.show_own_data()

    def speak(self, lang):
        self.history[self.place] = replace(self.history[self.place], lang=lang)

    def reload(self):
        self.past, self.future = [], []

    def show_own_data(self):
        self.data = replace(self.data, example_page=None)

    def switch_tab(self, tab):
        if tab == "rows" or counted(replace(self.table, tab=tab), self.page, self.lang):
            self.data = self._with_shown(replace(self.table, tab=tab))

    # Each of these is one step, unless it changes nothing.

    def next_number(self):
        self.serial += 1
        return self.serial

    def _step(self, data):
        if not self.is_typing:
            self.past.append((self.data, self.page))
        self.data, self.future = data, []

    def _with_shown(self, table):
        if table.is_example:
            return replace(self.data, picked={**self.data.picked, self.page: table})
        return replace(self.data, tables=tuple(table if t.id == table.id else t for t in self.data.tables))

    def put_first(self, table):
        if table.is_example or not table.id:
            table = replace(table, id=self.next_number())
        kept = [t for n, t in enumerate(self.data.tables) if t.id != table.id and (n or not t.is_blank)]
        self._step(replace(self.data, tables=(table, *kept), example_page=None))

    def _edit(self, table):
        is_same_import = table.is_imported and table.id == self.table.id
        original = (table.original or self.table) if is_same_import else None
        self.put_first(replace(table, is_imported=is_same_import, original=original, edited_on=self.page))

    def _edit_rows(self, columns):
        self._edit(
            replace(self.table, columns=columns, tab="rows" if self.page in OF_LABELS else self.table.tab)
        )

    def write(self, row, column, block):
        """Overwrite cells from a corner on. Whether that changed any."""
        table, names = self.table, ("true", second_column(self.page))
        shown = dict(zip(names, columns_on(table, self.page), strict=True))
        written = {name: shown[name] for name in names[column:][: len(block[0])]}
        before = {**table.columns, **written}
        height = max(len(shown["true"]), row + len(block))
        if table.is_example and row == 0 and len(block) > 1 and len(written) == 2:
            height = len(block)
        columns = {name: (texts + [""] * height)[:height] for name, texts in before.items()}
        for name, texts in zip(written, zip(*block, strict=True), strict=True):
            columns[name][row : row + len(block)] = texts
        if columns != before:
            self._edit_rows(columns)
        return columns != before

    def write_count(self, cell, text):
        matrix = self.matrix
        counts = list(matrix.counts)
        counts[order_shown(matrix)[cell]] = text
        if is_changed := tuple(counts) != matrix.counts:
            self._edit(replace(matrix, counts=tuple(counts)))
        return is_changed

    def add_row(self):
        self._edit_rows({name: [*texts, ""] for name, texts in self.table.columns.items()})

    def remove_row(self, row):
        columns = self.table.columns.items()
        self._edit_rows({name: texts[:row] + texts[row + 1 :] or [""] for name, texts in columns})

    def clear(self):
        if (matrix := self.matrix) and matrix.tab != "rows":
            self._edit(replace(matrix, counts=("",) * len(matrix.counts), averages={}, id=0))
        else:
            self._edit(Table(kind_typed_on(self.page), {"true": [""], second_column(self.page): [""]}))

    def bring(self, table):
        """Paste or upload. Whole numbers are classes or measurements as the page would have them."""
        true, other = table.columns.values()
        if self.page in OF_NUMBERS and all(text.isdigit() for text in true):
            is_measured = all(text.replace(".", "").isdigit() for text in other)
            table = Table("numbers", {"true": true, "predicted": other}) if is_measured else table
        elif self.page in OF_CLUSTERS and table.kind == "classes":
            table = replace(table, kind="clusters")
        self.put_first(replace(table, is_imported=True))

    def open_link(self, page, table):
        self.go(page, is_new_document=True)
        shown = self.table
        is_plain = (shown.positive, shown.tab, shown.counts) == (None, "rows", ())
        is_open = (
            not shown.is_example and is_plain and list(table.columns.values()) == [*columns_on(shown, page)]
        )
        if not is_open or (page in AVERAGED and average(shown, page) != average(table, page)):
            self.put_first(replace(table, edited_on=page))
            # A link also names the example that Reset leads to.
            if self.example.id != next(iter(examples(page))):
                self.data = self._with_shown(next(iter(examples(page).values())))

    def choose(self, **choices):
        if (chosen := replace(self.table, **choices)) != self.table:
            self._step(self._with_shown(chosen))

    def pick_example(self, id, instead_of=None):
        example = examples(self.page)[id]
        if example != self.table:
            tables = tuple(table for table in self.data.tables if table is not instead_of)
            self._step(Data(tables, {**self.data.picked, self.page: example}, self.page))

    def reset(self):
        table = self.table
        if not table.is_imported:
            self.pick_example(self.example.id, instead_of=table)
        elif table.original:
            self.choose(**{**vars(table.original), "averages": table.averages})

    def forget(self):
        self._step(replace(self.data, tables=self.data.tables[1:]))

    def travel(self, source, trail):
        """Undo or redo. A step that changes nothing here is shown on the page where it was made."""
        before, (data, page) = self._appearance(), source.pop()
        trail.append((self.data, page))
        self.data = data
        if page != self.page and self._appearance() == before:
            self.go(page)
        if self.data.example_page != self.page:
            self.show_own_data()

    def _appearance(self):
        table, page, matrix = self.table, self.page, self.matrix
        if page == COMPARE:
            return table
        grid = (matrix.names, matrix.tab, len(matrix.names) == 2 and matrix.positive) if matrix else None
        options = None
        if page in AVERAGED:
            options = average(table, page), positive_class(table, classes(table, page)) or "1"
        elif page in OF_SCORES:
            options = table.positive or "1"
        return table.is_example and table.id, self.cells, grid, options, table.counts
