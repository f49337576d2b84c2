"""Problems' stories, and problems that start from a confusion matrix."""

from itertools import product

import numpy as np
import pytest
from drawn import problems_of
from editing import drawn, restarted, resumed, send
from test_oracle import oracle

from metrics_core.homework.batch import write_files
from metrics_core.homework.worksheet import make_worksheet
from metrics_core.locales import LANGUAGES, Phrase, lookup, plain
from metrics_core.practice.generators import MATRIX_GENERATORS
from metrics_core.practice.problems import LEVELS, make_problem, problem_named
from metrics_core.practice.stories import matrix_of
from metrics_ui.pages.practice.problem_html import statement_html

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore::UserWarning")


def blanks(problem):
    return [cell.quantity.number(cell.at) for group in problem.exercise.groups for cell in group.cells]


def words(problem, lang="en"):
    return " ".join(plain(part, lang) for part in problem.statement() if isinstance(part, Phrase))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_storys_classes_are_in_sorted_order(lang):
    listed = [story["classes"] for story in lookup("stories", lang).values() if "classes" in story]
    assert len(listed) > 5 and all(classes == sorted(classes) for classes in listed)


def assert_named_alike(problem):
    for lang in LANGUAGES:
        named = problem.named(lang)
        assert named.id == problem.id and named.story == problem.story
        assert blanks(named) == pytest.approx(blanks(problem))
        assert "<table" in statement_html(named, lang)


def test_a_story_changes_no_number(scorer):
    for level in LEVELS:
        for seed in range(4):
            assert_named_alike(make_problem(scorer.name, level, seed))


@pytest.mark.parametrize("name", MATRIX_GENERATORS)
def test_a_matrix_problem_has_the_answer_of_the_samples_that_it_counts(name):
    layouts = set()
    for level, seed in product(LEVELS, range(6)):
        problem = make_problem(name, level, seed, is_matrix=True)
        table = matrix_of(problem.data)
        down, across = np.divmod(
            np.repeat(np.arange(table.array.size), table.array.ravel()), len(table.array)
        )
        true, predicted = np.array(table.true_labels)[
            [down, across] if table.truth_in_rows else [across, down]
        ]
        assert problem.derivation.value == pytest.approx(oracle(name, true, predicted, problem.data.options))
        assert problem_named(problem.id).derivation.value == problem.derivation.value
        assert 2 <= len(blanks(problem)) <= 19
        assert_named_alike(problem)
        layouts.add((level, table.truth_in_rows, table.true_labels[0]))
    assert len([layout for layout in layouts if layout[0] == 2]) >= 2


@pytest.mark.parametrize(
    ("id", "said"),
    [
        ("f1_score.m2.4", "The positive class is “defective”"),
        ("accuracy_score.m1.4", "The positive class is “defective”"),
        ("recall_score.m3.1", "macro average"),
        ("specificity_score.1.1", "The positive class is"),
        ("specificity_score.3.1", "macro average"),
        ("fbeta_score.m1.1", "Use β ="),
        ("silhouette_score.2.1", "Manhattan"),
        ("mean_absolute_error.3.4", "two towns"),
    ],
)
def test_a_problem_says_what_its_answer_depends_on(id, said):
    assert said in words(problem_named(id).named("en"))


def test_a_matrix_is_headed_by_the_side_that_each_axis_holds():
    html = statement_html(problem_named("f1_score.m2.4").named("en"), "en")
    assert not matrix_of(problem_named("f1_score.m2.4").data).truth_in_rows
    assert 'class="group">Actual class' in html and '"col">Predicted class' in html


def test_a_sheet_and_its_key_tell_the_same_story():
    worksheet = make_worksheet(["f1_score"], 1, 1, 3)
    (problem,) = problems_of(worksheet, 0)
    positive = problem.named("zh").data.options["pos_label"]
    files = write_files(worksheet, "zh")
    assert all(positive in files[name].decode() for name in ("students.html", "key.html"))


def test_entries_outlive_a_change_of_language_and_are_stored_as_the_first_release_did():
    kept = {"practice": {"problem": "precision_score.1.3", "typed": {"tp:1": "3"}, "editing": None}}
    visit = resumed("practice", kept, {}, "#problem=precision_score.1.3")
    english = visit.practice.solving.answer_key
    assert english != "precision:1" and drawn(visit).count('data-mark="right"') == 1
    send(visit, {"do": "language", "lang": "zh"}, {"do": "blank", "cell": english, "text": "0.6"})
    assert visit.practice.saved()["typed"] == {"tp:1": "3", "precision:1": "0.6"}
    assert drawn(restarted(visit)).count('data-mark="right"') == 2
