"""The fairness metrics, their traps, and their third column on its way through the app."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from editing import answer, editor, go, is_own, pasted, restarted, score, send, typed, upload, visited

import metrics_core as mc
from metrics_core.locales import plain
from metrics_core.practice.variations import variations
from metrics_ui import cli
from metrics_ui.table.kinds import view_of
from metrics_ui.table.links import Unreadable, from_file, from_token, to_file, to_token
from metrics_ui.table.reading import read

PARITY, OPPORTUNITY = "demographic_parity_difference", "equal_opportunity_difference"
ODDS = "equalized_odds_difference"
STARTER = [1, 1, 0, 1, 1, 0, 0], [1, 1, 1, 1, 0, 0, 0], "aaabbbb"
NO_POSITIVES = [1, 1, 0, 0, 0], [1, 1, 0, 0, 0], "aaabb"


def call(name, true, predicted, groups, **options):
    return getattr(mc, name)(true, predicted, sensitive_features=list(groups), **options)


def csv(header, *columns):
    return "\n".join([header, *[",".join(map(str, row)) for row in zip(*columns, strict=True)]]).encode()


# Each value agrees with Fairlearn 0.15.0.
@pytest.mark.parametrize(
    ("name", "data", "options", "expected"),
    [
        (PARITY, STARTER, {}, "3/4"),
        (OPPORTUNITY, STARTER, {}, "1/2"),
        (ODDS, STARTER, {}, "1"),
        (ODDS, STARTER, {"agg": "mean"}, "3/4"),
        (PARITY, ([0, 1, 0, 0, 1, 1, 1, 0, 1], [0, 1, 1, 0, 0, 1, 0, 1, 0], "aaababbab"), {}, "7/20"),
        (ODDS, ([1] * 6 + [0, 0, 0, 0, 1], [0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1], "baaabababab"), {}, "1/6"),
    ],
)
def test_known_values(name, data, options, expected):
    assert call(name, *data, **options).exact == Fraction(expected)


@pytest.mark.parametrize("groups", ["aaabb", "bbbaa"])
@pytest.mark.parametrize("name", [OPPORTUNITY, ODDS])
@pytest.mark.parametrize("positive", [0, 1])
def test_a_rate_of_nobody_is_undefined_in_the_value_and_in_the_working(name, groups, positive):
    derivation = call(name, *NO_POSITIVES[:2], groups, pos_label=positive)
    is_undefined = name == ODDS or positive == 1
    assert math.isnan(derivation.value) == math.isnan(derivation.worked_values[0]) == is_undefined
    assert ("group_difference_undefined" in [notice.id for notice in derivation.notices]) == is_undefined


@pytest.mark.parametrize(
    ("name", "data", "given", "id"),
    [
        (PARITY, STARTER, -0.75, "group_signed"),
        (OPPORTUNITY, NO_POSITIVES, 1, "group_undefined_as_zero"),
        (ODDS, STARTER, 0.75, "group_other_agg"),
    ],
)
def test_each_trap_is_diagnosed(name, data, given, id):
    assert id in [finding.id for finding in mc.diagnose(call(name, *data), given)]


def test_another_criterion_is_worked_on_the_same_groups():
    found = {finding.id: finding.value for finding in variations(call(PARITY, *STARTER))}
    assert (found[f"{OPPORTUNITY}_given"], found[f"{ODDS}_given"]) == (0.5, 1)


@pytest.mark.parametrize(
    ("data", "id"),
    [
        (([1, 0], [1, 0], "aa"), "one_group"),
        (([1, 0], [1, 0], "aab"), "lengths"),
        (([1, 0], [1, 0], [0.5, 2]), "fractional_group"),
        (([1, 0], [1, 0], ["a", None]), "not_a_label"),
        (([1, 0], [1, 2], "ab"), "groups_multiclass"),
        ((["x", "y"], ["x", "y"], "ab"), "pos_label"),
        ((*mc.from_counts([[1, 1], [1, 1]]), "aabb"), "groups_of_counts"),
    ],
)
def test_bad_input_is_refused(data, id):
    with pytest.raises(mc.InputError) as caught:
        call(PARITY, *data)
    assert caught.value.id == id and caught.value.message("zh") != str(caught.value)


def test_the_matrices_stand_side_by_side_until_there_are_too_many():
    assert "TP = 2 FN = 0 TP = 1 FN = 1" in " ".join(call(PARITY, *STARTER).to_text().split())
    many = call(PARITY, np.arange(3_000) % 2, np.arange(3_000) % 7 == 0, np.arange(3_000) % 300)
    assert "TP = " not in (text := many.to_text()) and "True positives TP" in text


def test_groups_are_typed_added_removed_and_undone():
    session = visited(PARITY, typed(3, 2, "north"))
    assert score(session) == 1
    send(session, {"do": "add_row"}, typed(7, 0, "repays"), typed(7, 1, "repays"))
    assert editor(session).reading.problems[0].at == (7, 2)
    assert score(send(session, typed(7, 2, "south"))) == 3 / 4
    assert score(send(session, {"do": "remove_row", "row": 4})) == 2 / 3
    assert score(send(session, {"do": "undo"})) == score(restarted(session)) == 3 / 4
    assert score(go(session, "accuracy_score")) == 6 / 8 and is_own(session)


@pytest.mark.parametrize("header", ["", "y_true\ty_pred\tsensitive_features\n"])
def test_three_pasted_columns_replace_the_example(header):
    session = visited(PARITY, pasted(f"{header}1\t1\tf\n0\t1\tf\n1\t1\tm\n0\t0\tm"))
    assert score(session) == 1 / 2 and editor(session).view.height == 4


def test_numbered_groups_are_not_classes():
    assert score(visited(PARITY, pasted("no\tyes\t1\nyes\tyes\t1.0\nyes\tno\t2\nno\tno\t2"))) == 1


def test_a_group_spelled_two_ways_is_asked_about():
    session = visited(PARITY, typed(0, 2, "North"))
    (problem,) = editor(session).reading.problems
    assert problem.at == (0, 2) and score(send(session, problem.fixes[0].event)) == 3 / 4


def test_tracing_a_count_lights_its_samples_in_all_three_columns():
    trace = visited(PARITY, {"do": "trace", "cell": "fp:north", "depth": 0}).metric_page(PARITY).trace
    assert {place: np.flatnonzero(lit).tolist() for place, lit in trace.cells.items()} == {
        0: [2],
        1: [2],
        2: [2],
    }


@pytest.mark.parametrize("name", ["sex", "group", "性别"])
def test_an_upload_names_its_groups(name):
    session = visited(PARITY)
    upload(session, csv(f"id,y_true,y_pred,{name},fold", range(7), *STARTER, "1212121"))
    assert is_own(session) and score(session) == 3 / 4


def test_an_upload_that_does_not_name_its_groups_is_asked_and_the_answer_is_kept():
    session = visited(PARITY)
    upload(session, csv("y_true,y_pred,town,band", *STARTER[:2], "xyxyxyx", STARTER[2]))
    assert "what group" in plain(session.question.phrase, "en")
    answer(session, "band")
    assert score(session) == score(restarted(session)) == 3 / 4
    assert score(go(session, OPPORTUNITY)) == 1 / 2


def test_a_table_without_groups_can_be_given_them():
    session = go(visited("accuracy_score", pasted("1\t1\n0\t1\n1\t1\n0\t0")), PARITY)
    send(session, editor(session).shown.unfit.fixes[0].event, pasted("f\nf\nm\nm", 0, 2))
    assert is_own(session) and score(session) == 1 / 2


def test_links_and_files_hold_the_groups():
    view = editor(visited(PARITY, typed(3, 2, "north"))).view
    for saved in from_token(to_token(view, "starter")), from_file(to_file(view, "starter").encode()):
        assert read(view_of(saved.dataset, saved.metric)).derivation.value == 1
    record = json.loads(to_file(view, "starter"))
    with pytest.raises(Unreadable):
        from_file(json.dumps(record | {"third": record["third"][1:]}).encode())


def test_the_command_line_takes_the_groups(tmp_path, capsys):
    path = tmp_path / "loans.csv"
    path.write_bytes(csv("y_true,y_pred,town,band", *STARTER[:2], "xyxyxyx", STARTER[2]))

    def explain(name, *flags):
        status = cli.main(["explain", name, str(path), "--format", "json", *flags])
        out, error = capsys.readouterr()
        return error if status else json.loads(out)["value"]

    assert "--group band" in explain(PARITY)
    assert explain(PARITY, "--group", "band") == 0.75
    assert explain(ODDS, "--true", "1", "--pred", "2", "--group", "4", "--set", "agg=mean") == 0.75
    assert "takes no third column" in explain("f1_score", "--group", "band")
    assert "one column" in explain(PARITY, "--true", "y_true", "--group", "y_true")
