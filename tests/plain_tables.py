"""A learner's table as lists of text, and what each page should show of it.

It shares no code with the app. The catalogue lends it the examples' numbers, and scikit-learn the scores.
"""

import warnings
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product

from sklearn import metrics

from metrics_core.locales import lookup
from metrics_core.registry import METRICS

AVERAGED = ("precision_score", "recall_score", "f1_score")
OF_LABELS = (*AVERAGED, "accuracy_score")
OF_CLUSTERS = ("rand_score",)
OF_SCORES = ("roc_auc_score", "brier_score_loss")
OF_NUMBERS = ("mean_absolute_error", "max_error")
SCORED = (*OF_LABELS, *OF_CLUSTERS, *OF_SCORES, *OF_NUMBERS)
COMPARE = "compare"
POSITIVE = {"1", "spam", "ill", "阳性", "positive", "正类", "sick", "患病", "垃圾邮件"}
NEGATIVE = {"0", "ham", "well", "阴性", "negative", "负类", "healthy", "健康", "normal", "正常邮件"}
# What one class and the rest are called, if that class is a word and if it is a number.
MERGED = {
    "en": [("{name}", "not {name}"), ("positive", "negative")],
    "zh": [("{name}", "非{name}"), ("正类", "负类")],
}


@dataclass(frozen=True)
class Table:
    """Columns of text, or a confusion matrix: `names`, and its `counts` row by row."""

    kind: str
    columns: dict = field(default_factory=dict)
    names: tuple = ()
    counts: tuple = ()
    # The columns of a contingency table.
    clusters: tuple = ()
    positive: str | None = None
    averages: dict = field(default_factory=dict)
    tab: str = "rows"
    # The id of the example that it is, or else a number that stays with it through edits.
    id: str | int = 0
    is_imported: bool = False
    original: "Table | None" = None
    edited_on: str = ""
    # In a table of scores, the other class and then the one that the scores are for.
    sides: tuple = ("0", "1")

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


def _example(page, example, lang):
    is_predicted = page in OF_LABELS
    given = sorted({*example.true, *(example.predicted if is_predicted else ())})
    words = lookup(f"example_names.{example.names}", lang) if example.names else map(str, given)
    names = dict(zip(given, words, strict=False))
    second = [names[value] if is_predicted else str(value) for value in example.predicted]
    return Table(
        kind_typed_on(page),
        {"true": [names[value] for value in example.true], second_column(page): second},
        positive=names.get(example.options.get("pos_label")),
        averages={page: example.options["average"]} if "average" in example.options else {},
        id=example.id,
        sides=tuple(names.values()) if page in OF_SCORES else Table.sides,
    )


def translated(example, page, lang):
    """An example with the choices made about it, in whichever language it was picked."""
    if page == COMPARE:
        return example
    fresh = examples(page, lang)[example.id]
    names = dict(zip(example.columns["true"], fresh.columns["true"], strict=True))
    return replace(example, columns=fresh.columns, sides=fresh.sides, positive=names.get(example.positive))


@cache
def examples(page, lang):
    """Those that this model can hold: two columns, no weights, and scores only for 1 against 0."""
    if page == COMPARE:
        return {id: Table(COMPARE, id=id) for id in ("classes", "numbers")}
    return {
        e.id: _example(page, e, lang)
        for e in METRICS[page].examples
        if not isinstance(e.predicted[0], list)
        and e.options.keys() <= {"average", "pos_label"}
        and (page not in OF_SCORES or set(e.true) == {0, 1})
    }


def fits(table, page):
    if (table.kind == "numbers") != (page in OF_NUMBERS):
        return False
    if table.clusters:
        return page in OF_CLUSTERS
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


def is_flipped(table):
    """Whether the positive class is not the one that the scores are for."""
    return table.positive == table.sides[0]


def columns_on(table, page):
    """The two columns of a page's grid."""
    true, scores = table.columns["true"], table.columns.get("scores")
    if page not in OF_SCORES and "predicted" in table.columns:
        return true, table.columns["predicted"]
    if is_flipped(table):
        scores = [score and f"{1 - float(score):g}" for score in scores]
    if page in OF_SCORES:
        return true, scores
    below, above = table.sides[::-1] if is_flipped(table) else table.sides
    is_known = has_scored_class(table)
    return true, [(above if float(s) >= 0.5 else below) if s and is_known else "" for s in scores]


def classes(table, page):
    return list(table.names) or sorted({text for column in columns_on(table, page) for text in column} - {""})


def positive_class(table, names):
    """The chosen class, else the evident one, else None."""
    if table.positive in names or (set(names) <= {"0", "1"} and table.positive in ("0", "1")):
        return table.positive
    if set(names) == set(table.sides):
        return table.sides[1]
    found = POSITIVE.intersection(names)
    if len(found) == 1 and len(names) <= 2 and set(names) - found <= NEGATIVE:
        return found.pop()
    return "1" if "1" in names or names == ["0"] else None


def average(table, page):
    return table.averages.get(page, "macro" if len(classes(table, page)) > 2 else "binary")


def pairs(table, page):
    """Each case's truth and prediction, or None while a row is incomplete."""
    if table.counts:
        cells = zip(product(table.names, table.clusters or table.names), table.counts, strict=True)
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
        rows = [(true == (table.positive or table.sides[1]), predicted) for true, predicted in rows]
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


def _at_least_two(names):
    if len(names) == 1:
        names = [*names, ("2" if names == ["1"] else "1") if names[0].isdigit() else "class1"]
    return tuple(names or ("0", "1"))


def _contingency(table, page):
    if table.counts:
        return table
    if table.tab == "rows" or (rows := pairs(table, page)) is None:
        return None
    names, clusters = [_at_least_two(sorted(set(column) - {""})) for column in columns_on(table, page)]
    counts = tuple(str(rows.count(pair)) for pair in product(names, clusters))
    return Table("clusters", names=names, counts=counts, clusters=clusters, tab="matrix")


def counted(table, page, lang):
    """The counts on screen as a table, or None if rows are on screen."""
    if page in OF_CLUSTERS:
        return _contingency(table, page)
    positive = positive_class(table, classes(table, page))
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
        names = tuple(word.format(name=name) for word in MERGED[lang][name.isdigit()])
        return replace(table, names=names, counts=tuple(counts), positive=names[0], averages={}, id=0)
    if len(table.names) == 2:
        # One cell is marked TP, so its class is the positive one for whoever types there.
        return replace(table, positive=positive or (table.names[0] if table.tab == "outcomes" else None))
    return table


def order_shown(matrix, page):
    """The places in `counts` as they are read on screen. TP, FP, FN and TN begin with TP."""
    places = range(len(matrix.counts))
    is_turned = page in OF_LABELS and matrix.tab == "outcomes" and matrix.positive != matrix.names[0]
    return places[::-1] if is_turned else places
