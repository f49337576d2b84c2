"""A plain model of one tab: the learner's tables, the undo history, and the pages visited."""

from dataclasses import dataclass, field, replace

from plain_tables import (
    AVERAGED,
    COMPARE,
    OF_CLUSTERS,
    OF_LABELS,
    OF_NUMBERS,
    OF_SCORES,
    Table,
    average,
    classes,
    columns_on,
    counted,
    examples,
    fits,
    kind_typed_on,
    order_shown,
    positive_class,
    second_column,
    translated,
)


@dataclass(frozen=True)
class Data:
    # The latest comes first.
    tables: tuple = ()
    # For each page, the example that was last picked there.
    picked: dict = field(default_factory=dict)
    example_page: str | None = None
    # Typed tables that Reset has replaced.
    aside: tuple = ()

    @property
    def earlier(self):
        return self.tables[1:] + self.aside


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
        return translated(self.data.picked.get(self.page) or self.first_example, self.page, self.lang)

    @property
    def first_example(self):
        return next(iter(examples(self.page, self.lang).values()))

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
            return [matrix.counts[place] for place in order_shown(matrix, self.page)]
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
        aside = tuple(t for t in self.data.aside if t.id != table.id)
        self._step(replace(self.data, tables=(table, *kept), example_page=None, aside=aside))

    def _edit(self, table):
        is_same_import = table.is_imported and table.id == self.table.id
        original = (table.original or self.table) if is_same_import else None
        self.put_first(replace(table, is_imported=is_same_import, original=original, edited_on=self.page))

    def _edit_rows(self, columns):
        tab = "rows" if self.page in OF_LABELS + OF_CLUSTERS else self.table.tab
        self._edit(replace(self.table, columns=columns, tab=tab))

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
        counts[order_shown(matrix, self.page)[cell]] = text
        if is_changed := tuple(counts) != matrix.counts:
            self._edit(replace(matrix, counts=tuple(counts)))
        return is_changed

    def add_row(self):
        self._edit_rows({name: [*texts, ""] for name, texts in self.table.columns.items()})

    def remove_row(self, row):
        columns = self.table.columns.items()
        self._edit_rows({name: texts[:row] + texts[row + 1 :] or [""] for name, texts in columns})

    def clear(self):
        if (matrix := self.matrix) and matrix.tab != "rows" and self.page in OF_CLUSTERS:
            clusters, blank = matrix.clusters or matrix.names, ("",) * len(matrix.counts)
            self._edit(Table("clusters", names=matrix.names, counts=blank, clusters=clusters, tab=matrix.tab))
        elif matrix and matrix.tab != "rows":
            positive = matrix.positive if matrix.tab == "outcomes" else None
            self._edit(
                replace(matrix, counts=("",) * len(matrix.counts), averages={}, positive=positive, id=0)
            )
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
            if self.example.id != self.first_example.id:
                self.data = self._with_shown(self.first_example)

    def choose(self, **choices):
        if (chosen := replace(self.table, **choices)) != self.table:
            self._step(self._with_shown(chosen))

    def pick_example(self, id, instead_of=None):
        example = examples(self.page, self.lang)[id]
        if example != self.table:
            tables = tuple(table for table in self.data.tables if table is not instead_of)
            aside = [table for table in self.data.tables if table is instead_of and not table.is_blank]
            self._step(
                Data(tables, {**self.data.picked, self.page: example}, self.page, (*aside, *self.data.aside))
            )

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
        if matrix and page in OF_CLUSTERS:
            grid = matrix.names, matrix.clusters or matrix.names, matrix.tab == "rows"
        options = None
        if page in AVERAGED:
            options = average(table, page), positive_class(table, classes(table, page)) or "1"
        elif page in OF_SCORES:
            options = table.positive or table.sides[1]
        return table.is_example and table.id, self.cells, grid, options, table.counts
