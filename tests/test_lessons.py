"""An example's story is true of it, and it is the same example in every language."""

import re
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from cases import EXAMPLE_IDS, EXAMPLES
from editing import editor, option, restarted, score, send, typed, visited
from plain_tables import Table
from sequences import as_link
from tabs import EventTab

from metrics_core import InputError
from metrics_core.engine import Quantity
from metrics_core.engine.node import graph
from metrics_core.locales import LANGUAGES, lookup
from metrics_core.registry import METRICS
from metrics_ui.table.editor import TableEditor

# Fractions, decimals and percentages. Whole numbers also count and name things.
QUOTED = re.compile(r"\d+/\d+|\d+\.\d+|\d+%")
CHINESE = {"do": "language", "lang": "zh"}


def quoted(text):
    return set(QUOTED.findall(text))


def numbers_in(derivation):
    nodes = [node for node in graph(*derivation.results) if isinstance(node, Quantity)]
    found = []
    for node in nodes:
        # The terms of a hypergeometric sum are never held together.
        with suppress(NotImplementedError):
            found += np.ravel(node.values()).astype(float).tolist()
    return found


def numbers_about(metric, example):
    """Those in its working, in its other averages', and in the working of other metrics on its samples."""
    found = numbers_in(metric.solve(example)) + [v for v in example.options.values() if type(v) is float]
    for other in METRICS.values():
        third = other.inputs.third
        is_alike = other.inputs.kind == metric.inputs.kind and third in (None, metric.inputs.third)
        if is_alike and all(o.start is None for o in other.options):
            given = {third.name: example.options[third.name]} if third else {}
            given |= {o.name: o.start for o in other.options if o.start is not None}
            ways = [o for o in other.options if o.name in ("average", "multi_class")]
            for options in [{}, *({way.name: choice} for way in ways for choice in way.choices)]:
                with suppress(InputError):
                    found += numbers_in(other.call(example.true, example.predicted, **options, **given))
    return found


def is_among(text, numbers):
    if "/" in text:
        value, tolerance = float(Fraction(text)), 1e-9
    elif "%" in text:
        value, tolerance = int(text[:-1]) / 100, 0.005
    else:
        value, tolerance = float(text), 0.5 * 10 ** -len(text.partition(".")[2])
    return any(abs(abs(number) - value) <= tolerance + 1e-12 for number in numbers)


def solved(name, id):
    metric = METRICS[name]
    return metric.solve(next(example for example in metric.examples if example.id == id)).value


def if_changed(name, true, predicted, **options):
    return METRICS[name].call(true, predicted, **options).value


# What a story says about another example, or about a change that it proposes.
ELSEWHERE = {
    ("roc_auc_score", "labels"): lambda: [0.6],
    ("expected_calibration_error", "many_bins"): lambda: [solved("expected_calibration_error", "starter")],
    ("silhouette_score", "misplaced"): lambda: [solved("silhouette_score", "starter")],
    ("average_precision_score", "stairs"): lambda: [if_changed("auc", [0, 0.5, 0.5, 1], [1, 1, 0.5, 2 / 3])],
    ("root_mean_squared_error", "outputs"): lambda: [
        if_changed("root_mean_squared_error", [2, 10, 4, 20], [3, 13, 3, 17])
    ],
    ("mean_pinball_loss", "generous"): lambda: [solved("mean_pinball_loss", "starter")],
}


@pytest.mark.parametrize(("metric", "example"), EXAMPLES, ids=EXAMPLE_IDS)
def test_every_number_in_a_story_is_true_of_its_example(metric, example):
    english, chinese = [
        quoted(lookup(f"{metric.name}.examples.{example.id}.point", lang)) for lang in LANGUAGES
    ]
    assert english == chinese
    if english := english - {"0/0"}:
        numbers = numbers_about(metric, example) + ELSEWHERE.get((metric.name, example.id), list)()
        assert [text for text in english if not is_among(text, numbers)] == []


def test_both_languages_teach_with_the_same_numbers(metric):
    english, chinese = [lookup(metric.name, lang) for lang in LANGUAGES]
    for part in "meaning", "range", "reading", "use", "misleads":
        assert quoted(english[part]) == quoted(chinese[part]), part
        assert len(english[part].splitlines()) == len(chinese[part].splitlines()) > 0


@pytest.mark.parametrize(("metric", "example"), EXAMPLES, ids=EXAMPLE_IDS)
def test_an_example_names_its_classes_and_scores_the_same_in_each_language(metric, example):
    expected = metric.solve(example).numbers
    for lang in LANGUAGES:
        table = TableEditor(metric)
        table.lang = lang
        table.handle({"do": "example", "id": example.id})
        assert table.reading.derivation.numbers == pytest.approx(expected, nan_ok=True)
        if metric.inputs.kind in ("classes", "scores", "groups"):
            names = table.dataset.classes or table.view.part_names
            assert all(name[0].isalpha() and name.isascii() == (lang == "en") for name in names)


@pytest.mark.parametrize(
    ("name", "id", "change", "promised"),
    [
        ("accuracy_score", "starter", typed(1, 1, "dog"), 0.75),
        ("recall_score", "positive", option("pos_label", "well"), 1),
        ("jaccard_score", "empty", option("zero_division", "1"), 1),
        ("cohen_kappa_score", "grades", option("weights", "None"), 0.5),
        ("roc_auc_score", "labels", typed(3, 1, "0.6"), 1),
        ("roc_auc_score", "reversed", option("pos_label", "ill"), 1),
        ("median_absolute_error", "starter", typed(3, 1, "600"), 2),
    ],
)
def test_a_change_that_a_story_proposes_does_what_it_promises(name, id, change, promised):
    assert score(visited(name, {"do": "example", "id": id}, change)) == promised


@pytest.mark.parametrize("name", ["precision_score", "recall_score", "f1_score"])
def test_two_named_classes_come_before_three(name):
    assert [example.id for example in METRICS[name].examples[:3]] == ["binary", "starter", "uneven"]
    assert editor(visited(name)).reading.options["pos_label"] == "spam"


def test_a_change_of_language_renames_an_example_and_keeps_the_choices_about_it():
    session = visited("recall_score", option("pos_label", "normal"), CHINESE)
    for tab in session, restarted(session):
        assert editor(tab).reading.options["pos_label"] == "正常邮件" and score(tab) == 5 / 6


def test_a_change_of_language_leaves_an_edited_table_as_typed():
    session = visited("recall_score", typed(2, 1, "spam"), CHINESE)
    assert editor(session).dataset.classes == ["normal", "spam"] and score(session) == 3 / 4
    assert editor(send(session, {"do": "reset"})).dataset.classes == ["垃圾邮件", "正常邮件"]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_link_to_an_example_without_names_opens_with_its_own_cells(lang):
    cells = {"true": list("012012"), "predicted": list("021001")}
    session = EventTab(as_link("f1_score", lang, Table("classes", cells))).session
    view = editor(session).view
    assert [list(view.true[0]), list(view.predicted[0])] == list(cells.values()) and score(session) == 4 / 15
