"""The general formula that opens a working is the textbook's, and gives the score."""

import math
import re
import statistics
from functools import reduce
from itertools import product

import numpy as np
import pytest
from cases import solved_calls
from scipy import stats

import metrics_core as mc
from metrics_core.engine.node import graph
from metrics_core.engine.notation import APPLIED, Computed, Form, Infix, Letter, Name, Number, Over
from metrics_core.locales import LANGUAGES
from metrics_core.registry import FAMILIES
from metrics_core.render.definition import read_definition
from metrics_core.render.text import equation_text, math_text, prose_text

OPERATORS = {
    "+": np.add,
    "−": np.subtract,
    # 0 · ln 0 is 0.
    "·": lambda a, b: a * b if a and b else 0.0,
    "/": np.divide,
    "=": np.equal,
    "≠": np.not_equal,
    "≤": np.less_equal,
    "≥": np.greater_equal,
    "<": np.less,
    ">": np.greater,
    ",": np.logical_and,
}
FORMS = {
    "group": float,
    "test": float,
    "minus": np.negative,
    "abs": abs,
    "square": np.square,
    "power": np.power,
    "root": np.sqrt,
    "ln": np.log,
    "exp": np.exp,
    "log": lambda base, x: np.log(x) / np.log(base),
    "max": max,
    "min": min,
    "choose": lambda n, k: math.comb(int(n), int(k)),
}


class Unsupported(Exception):
    """A symbol that is described in words cannot be matched with one array of the graph."""


def parts(node):
    yield node
    for child in node.operands:
        yield from parts(child)


def key_of(name):
    fixed = [part for part in name.subscripts if not isinstance(part, Letter)]
    return name.text, "".join(fixed), len(name.subscripts) - len(fixed)


def indices_of(name):
    return [part for part in name.subscripts if isinstance(part, Letter)]


class Reader:
    """Works a definition out as a student would, given only the quantities that it describes in words."""

    def __init__(self, derivation):
        definition = derivation.definition()
        self.formulas = {key_of(c.sides[0]): c.sides for c in (*definition.leading, *definition.supporting)}
        self.arrays = {}
        for node in graph(*derivation.results):
            if node.symbol and not node.symbol.is_index:
                self.arrays.setdefault((node.symbol.text, node.symbol.suffix), []).append(node)
        self.derivation = derivation
        # The weights are then in the order of the samples, and the other arrays in the order of the scores.
        self.is_sorted = any(axis.rows for node in graph(*derivation.results) for axis in node.axes)

    def array(self, name):
        text, suffix, count = key_of(name)
        found = []
        for node in self.arrays.get((text, suffix), ()):
            if node.symbol.owner or (text == "w" and self.is_sorted):
                raise Unsupported
            if [axis.kind for axis in node.axes] == ["cell"]:
                true, predicted = [data.values().astype(int) for data in self.derivation.inputs[:2]]
                values = np.zeros((true.max() + 1, predicted.max() + 1))
                np.add.at(values, (true, predicted), 1)
            else:
                values = np.asarray(node.values(), float)
            values = values.reshape(()) if values.size == 1 and not count else values
            if values.ndim == count and not any(np.array_equal(values, v, equal_nan=True) for v in found):
                found.append(values)
        if len(found) != 1:
            raise Unsupported
        return found[0]

    def extent(self, letter, node):
        """How many values an index takes: as many as some array under it allows."""
        if letter == "ℓ":
            yield 11
        for name in [part for part in parts(node) if isinstance(part, Name)]:
            for place, index in enumerate(indices_of(name)):
                if index not in (letter, f"{letter}+1"):
                    continue
                if key_of(name) not in self.formulas:
                    yield self.array(name).shape[place] - (index != letter)
                else:
                    left, right, *_ = self.formulas[key_of(name)]
                    yield from self.extent(indices_of(left)[place], right)

    def terms(self, index, term, at):
        letters, test = index.operands if getattr(index, "operator", "") == ":" else (index, Number("1"))
        letters = [name.text for name in letters.operands or [letters]]
        sizes = [{*self.extent(letter, term), *self.extent(letter, test)} for letter in letters]
        for positions in product(*[range(min(found)) for found in sizes]):
            inside = {**at, **dict(zip(letters, positions, strict=True))}
            if self.value(test, inside):
                yield self.value(term, inside)

    def name(self, name, at):
        if name.text in at and not name.subscripts:
            # A rank or a period counts from 1, and levels of recall are tenths.
            return at[name.text] / 10 if name.text == "ℓ" else at[name.text] + (name.text in ("r", "t"))
        at = {**at, **{i: int(i) - 1 for i in indices_of(name) if i.isdigit()}}
        places = [int(self.value(i.math, at)) if isinstance(i, Computed) else at[i] for i in indices_of(name)]
        if key_of(name) not in self.formulas:
            return self.array(name)[tuple(places)]
        left, *forms = self.formulas[key_of(name)]
        values = [self.value(form, dict(zip(indices_of(left), places, strict=True))) for form in forms]
        assert np.isnan(values[0]) or values[0] == pytest.approx(values[-1])
        return values[-1]

    def probability(self, event, at):
        variable, bound = event.operands[0], self.value(event.operands[1], at)
        size = [self.value(index.math, at) for index in variable.subscripts]
        if event.operator == "≤":
            return stats.binom.cdf(bound, *size, 0.5)
        return stats.t.sf(bound, *size) if variable.text == "T" else stats.chi2.sf(bound, 1)

    def value(self, node, at):
        match node:
            case Number():
                return np.float64(node.worth)
            case Name():
                return self.name(node, at)
            case Over():
                return np.divide(self.value(node.top, at), self.value(node.bottom, at))
            case Infix(operands=(Form(kind="power"), below)) if node.operator == APPLIED:
                return stats.norm.ppf(self.value(below, at))
            case Infix(operands=(Name(text="Pr"), event)) if node.operator == APPLIED:
                return self.probability(event.operands[0], at)
            case Infix(operator="±", operands=(centre, margin)):
                is_low = self.derivation.score.axes[0].name(at["e"]) == "low"
                return self.value(centre, at) + (-1 if is_low else 1) * self.value(margin, at)
            case Infix(operands=(function, argument)) if node.operator == APPLIED:
                values = list(self.terms(function.subscripts[0].math, argument, at)) or [math.nan]
                return {"max": max, "min": min, "median": statistics.median}[function.text](values)
            case Infix():
                return reduce(OPERATORS[node.operator], [self.value(part, at) for part in node.operands])
            case Form(kind="sum"):
                return sum(self.terms(*node.operands, at))
        return FORMS[node.kind](*[self.value(part, at) for part in node.operands])


def calls(metric):
    yield from map(metric.solve, metric.examples)
    yield from [derivation for *_, derivation in solved_calls(metric, 25, rows=7)]


def test_the_formula_gives_the_score(metric):
    checked = 0
    for derivation in calls(metric):
        reader, names = Reader(derivation), [line.sides[0] for line in derivation.definition().leading]
        # A notice says where a convention takes the formula's place.
        if not metric.is_score or derivation.notices or not names:
            continue
        try:
            with np.errstate(all="ignore"):
                worked = [
                    reader.value(names[0], dict.fromkeys(indices_of(names[0]), position))
                    for position in range(len(derivation.numbers))
                ]
        except Unsupported:
            continue
        assert worked == pytest.approx(derivation.numbers, abs=1e-9, nan_ok=True), written(derivation)
        checked += 1
    assert checked or not metric.is_score


def written(derivation):
    definition = derivation.definition()
    return [equation_text(line, "en") for line in (*definition.leading, *definition.supporting)]


def test_every_symbol_is_explained_once(metric):
    for derivation in calls(metric):
        definition = derivation.definition()
        explained = [math_text(name, "en") for name, _ in definition.symbols]
        assert len(set(explained)) == len(explained), explained
        known = {name.text for name, _ in definition.symbols} | {"max", "min", "median"}
        for line in (*definition.leading, *definition.supporting):
            used = {part.text for side in line.sides for part in parts(side) if isinstance(part, Name)}
            # The meaning of a look-up names its distribution.
            used -= {"Pr", "sort", "Φ", "T", "X"} if metric in FAMILIES["uncertainty"] else set()
            assert used <= known | set("jlh"), written(derivation)
        assert len(definition.supporting) <= 7 and len(explained) <= (16 if metric.is_score else 18)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_remembered_definition_is_the_one_for_this_call(metric, lang):
    def said(definition):
        lines = [equation_text(line, lang) for line in (*definition.leading, *definition.supporting)]
        return lines, [
            prose_text(text, lang) for text in (*[m for _, m in definition.symbols], *definition.notes)
        ]

    for derivation in calls(metric):
        assert said(derivation.definition(lang)) == said(read_definition(derivation.results, lang))


def test_a_typed_table_has_the_definition_of_its_samples():
    for metric in FAMILIES["clustering"]:
        samples = metric.call([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1])
        assert written(metric.call(*mc.from_counts([[2, 1], [0, 3]]))) == written(samples)


def test_an_edit_keeps_the_same_definition():
    assert mc.r2_score([1, 2, 4], [2, 2, 3]).definition() is mc.r2_score([1, 5], [0, 7]).definition()


TWO, THREE, VALUES = ([0, 0, 1, 1], [0, 1, 1, 1]), ([0, 1, 2, 2], [0, 2, 1, 2]), ([1, 2, 4], [2, 2, 3])
TEXTBOOK = [
    ("accuracy_score", TWO, {}, "Acc = (TP + TN) / N"),
    ("f1_score", TWO, {}, "F1 = 2·P·R / (P + R) = 2·TP / (2·TP + FP + FN)"),
    ("precision_score", TWO, {}, "P = TP / (TP + FP)"),
    ("recall_score", THREE, {"average": "macro"}, "R[macro] = (1/K)·Σ[c] R[c]"),
    ("recall_score", THREE, {"average": "micro"}, "R[micro] = (Σ[c] TP[c]) / (Σ[c] TP[c] + Σ[c] FN[c])"),
    ("cohen_kappa_score", TWO, {}, "κ = (p[o] − p[e]) / (1 − p[e])"),
    ("mean_absolute_error", VALUES, {}, "MAE = (1/n)·Σ[i] |y[i] − ŷ[i]|"),
    (
        "mean_squared_error",
        VALUES,
        {"sample_weight": [1, 2, 3]},
        "MSE = (Σ[i] w[i]·(y[i] − ŷ[i])²) / (Σ[i] w[i])",
    ),
    ("r2_score", VALUES, {}, "R² = 1 − SS[res]/SS[tot]"),
    ("log_loss", ([0, 1], [0.2, 0.9]), {}, "LogLoss = −(1/n)·Σ[i] (y[i]·ln(p[i]) + (1 − y[i])·ln(1 − p[i]))"),
    ("roc_auc_score", ([0, 1, 1], [0.2, 0.2, 0.9]), {}, "AUC = (C + T/2) / (n[pos]·n[neg])"),
]


@pytest.mark.parametrize(("name", "arguments", "options", "formula"), TEXTBOOK)
def test_the_headline_is_the_textbooks(name, arguments, options, formula):
    assert written(getattr(mc, name)(*arguments, **options))[0] == formula


@pytest.mark.parametrize("printer", ["to_text", "to_markdown", "to_latex", "to_html", "_repr_html_"])
def test_every_export_opens_with_the_definition_and_maps_a_long_working(printer):
    derivation = mc.explained_variance_score(*VALUES)
    printed = getattr(derivation, printer)()
    last = prose_text(derivation.document().sections[-1].title, "en")
    marks = ["Definition", "The actual value of sample", "Result", "Input", last, last]
    assert re.search(".*".join(map(re.escape, marks)), printed, re.DOTALL)


def test_the_words_follow_the_options():
    def said(derivation):
        return derivation.to_text().partition("\nResult\n")[0]

    scores, labels = ([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.9]), ([[0, 1], [1, 0]], [[0.1, 0.4], [0.5, 0.9]])
    assert "partial area" in said(mc.roc_auc_score(*scores, max_fpr=0.3))
    assert "its own labels" in said(mc.roc_auc_score(*labels, average="samples"))
    assert "as many times as its weight" in said(mc.recall_score(*TWO, sample_weight=[1, 2, 3, 4]))
    assert not re.search("partial|own labels|weight", said(mc.roc_auc_score(*scores)))


def test_json_has_the_definition():
    definition = mc.precision_score(*TWO).to_dict()["definition"]
    assert definition["formulas"][0]["text"] == "P = TP / (TP + FP)"
    assert [symbol["text"] for symbol in definition["symbols"]] == ["P", "TP", "FP"]
