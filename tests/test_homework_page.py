"""The Worksheets page: putting a homework together, keeping it, and taking its files."""

import base64
import io
import json
import random
import zipfile

import pytest

from metrics_core.homework.file import read_homework
from metrics_core.homework.worksheet import make_worksheet
from metrics_core.locales import plain
from metrics_core.registry import METRICS
from metrics_ui.app.session import Session
from metrics_ui.pages.worksheets.editing import askable
from metrics_ui.table.source import Source


def opened(address="worksheets", saved=None):
    session = Session()
    session.handle({"do": "arrive", "address": f"http://127.0.0.1/{address}", "saved": saved or {}})
    return session


def reloaded(session, address="worksheets"):
    return opened(address, json.loads(json.dumps(session.saved_state.entries(session)[0])))


def html(session):
    return "".join(write() for write in session.regions().values())


def change(session, what, place=0, **fields):
    session.handle({"do": "problem", "place": place, "what": what, **fields})


def downloads(session, *names):
    session.commands.clear()
    for name in names:
        session.handle({"do": "download", "name": name})
    while session.work():
        assert "<progress" in html(session)
    return [command["download"] for _, command in session.commands if command.get("download")]


def test_a_released_address_and_a_released_tab_keep_their_worksheet():
    fields = {"metrics": "f1_score,log_loss", "level": "2", "variants": "3", "seed": "7"}
    linked = opened("worksheets#metrics=f1_score,log_loss&level=2&variants=3&seed=7")
    for session in linked, opened(saved={"worksheets": fields}):
        assert session.worksheets.worksheet() == make_worksheet(["f1_score", "log_loss"], 2, 3, 7)
        assert session.worksheets.to_url() == fields


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("seed", "week 3", "The seed must be"), ("variants", "many", "1 to 200 variants")],
)
def test_a_bad_setting_is_named(name, text, message):
    session = opened()
    session.handle({"do": "setting", "name": name, "text": text})
    assert message in html(session) and not downloads(session, "key.html")


def test_a_draft_survives_a_reload_even_while_it_is_faulty():
    session = opened()
    change(session, "open", 1)
    change(session, "field", 1, name="story", text="My <b>story</b>")
    change(session, "cell", 1, at=2, column=1, text="0.7x")
    again = reloaded(session)
    assert again.worksheets.draft == session.worksheets.draft and again.worksheets.to_url() == {}
    assert "Problem 2: <code>scores</code> must be a number" in html(again) and "<b>story" not in html(again)
    assert "damaged" in html(opened(saved={"worksheets": {"draft": {"problems": [7]}}}))


def test_whatever_replaces_a_draft_can_be_undone_even_after_a_reload():
    session = opened()
    change(session, "class", at=0, text="junk")
    own, (file,) = session.worksheets.worksheet(), downloads(opened(), "homework.toml")
    actions = [
        lambda: session.handle({"do": "start_again"}),
        lambda: change(session, "remove"),
        lambda: session.worksheets.take_files("homework", [Source("a.toml", file["text"].encode())]),
        lambda: session.handle({"do": "arrive", "address": "http://127.0.0.1/worksheets#metrics=auc&seed=1"}),
    ]
    for act in actions:
        act()
        assert "Undo brings" in html(session)
        session = reloaded(session)
        session.handle({"do": "undo_homework"})
        assert session.worksheets.worksheet() == own


def test_undo_goes_a_field_at_a_time_and_many_edits_do_not_lose_the_homework_before():
    session = opened()
    change(session, "remove")
    first = session.worksheets.worksheet()
    session.handle({"do": "start_again"})
    for stay in range(1, 60):
        for text in "H", f"Homework {stay}":
            session.handle({"do": "setting", "name": "title", "text": text, "typed": stay})
    for do, title in ("undo_homework", "Homework 58"), ("redo_homework", "Homework 59"):
        session.handle({"do": do})
        assert session.worksheets.draft.settings["title"] == title
    again = reloaded(session)
    again.handle({"do": "undo_homework"})
    while session.worksheets.history.past and session.worksheets.draft.problems == []:
        session.handle({"do": "undo_homework"})
    assert session.worksheets.worksheet() == again.worksheets.worksheet() == first


def test_back_to_an_address_that_the_draft_has_outgrown_changes_nothing():
    address = "worksheets#metrics=f1_score&level=1&variants=3&seed=7"
    session = opened(address)
    session.handle({"do": "add_problem", "name": "errors"})
    assert len(reloaded(session, address).worksheets.worksheet().plans) == 2


def test_renaming_a_class_keeps_the_table_and_makes_the_story_the_teachers():
    session = opened("worksheets?lang=zh")
    before = session.worksheets.worksheet().plans[0]
    for text in "", "正常", "垃圾":
        change(session, "class", at=0, text=text)
    after = session.worksheets.worksheet().plans[0]
    assert (after.table, after.classes, after.setting) == (
        before.table,
        ("垃圾", "正常"),
        "",
    ) and "短信" in after.story


def test_files_come_after_their_progress_and_match_the_saved_homework():
    session = opened()
    session.handle({"do": "setting", "name": "variants", "text": "3"})
    worksheet = session.worksheets.worksheet()
    key, everything = downloads(session, "key.html", "homework.zip")
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(everything["base64"])))
    assert key["name"] == f"key-{worksheet.code}.html" and archive.read("key.html").decode() == key["text"]
    assert read_homework(archive.read("homework.toml")) == worksheet and len(archive.namelist()) == 6


def test_a_change_stops_files_that_would_not_match():
    session = opened()
    session.handle({"do": "download", "name": "key.html"})
    session.handle({"do": "new_seed"})
    assert not downloads(session) and "were not finished" in html(session)


def test_any_metrics_table_becomes_a_problem_with_that_pages_answer():
    kinds = set()
    for metric in METRICS.values():
        session = opened(metric.name)
        derivation = session.current.editor.reading.derivation
        session.handle({"do": "make_problem"})
        assert session.page == "worksheets" and session.complaint is None, metric.name
        change(session, "field", name="fixed", text="True")
        (plan,) = session.worksheets.worksheet().plans
        kinds.add(session.worksheets.draft.problems[0].kind)
        if metric.is_score and hasattr(plan, "table"):
            blank = session.worksheets.worksheet().variant(1).blanks[0]
            assert blank.value == pytest.approx(float(derivation)), metric.name
    assert kinds >= {"rows", "scores", "ranking", "numbers", "metric"}


def test_a_long_table_becomes_its_matrix_or_is_refused():
    def pasted(page, rows):
        session = opened(page)
        session.handle({"do": "clear"})
        session.handle({"do": "paste", "row": 0, "column": 0, "text": rows})
        session.handle({"do": "make_problem"})
        return session

    session = pasted("recall_score", "1\t1\n" * 40 + "1\t0\n" * 7 + "0\t1\n" * 9 + "0\t0\n" * 50)
    (plan,) = session.worksheets.worksheet().plans
    assert (plan.table.cells, plan.classes[plan.positive]) == (((50, 9), (7, 40)), "1")
    session = pasted("mean_absolute_error", "1.5\t2\n" * 50)
    assert session.page == "mean_absolute_error" and "this one has 50" in plain(session.complaint, "en")


@pytest.mark.parametrize("name", ["averages", "thresholds", "errors", "search"])
def test_whatever_a_part_may_ask_starts_with_an_answer(name):
    session = opened()
    session.handle({"do": "start_again"})
    session.handle({"do": "add_problem", "name": name})
    for ask in askable(session.worksheets.draft.problems[0]):
        change(session, "part", at=0, name="ask", text=ask)
        assert session.worksheets.worksheet().plans[0].questions[0].name in (ask, "")


def test_any_edits_leave_a_page_that_can_be_drawn_and_kept():
    rng, session = random.Random(3), opened()
    texts = [
        "",
        "0",
        "1",
        "2",
        "0.5",
        "-3",
        "1e999",
        "x",
        "columns",
        "choice",
        "concept",
        "roc_curve",
        "f1_score",
    ]
    changes = ["cell", "class", "raise", "raise_part"]
    changes += [f"{verb}_{thing}" for verb in ("add", "remove") for thing in ("class", "row", "part")]
    names = ["ask", "positive", "threshold", "marks", "truth", "option_average", "level"]
    for name in "screening", "search", "questions":
        session.handle({"do": "add_problem", "name": name})
    for _ in range(80):
        session.worksheets.opened = place = rng.randrange(5)
        what = rng.choice([*changes, "part", "part", "field"])
        fields = {"at": rng.randrange(3), "column": rng.randrange(2), "name": rng.choice(names)}
        change(session, what, place, text=rng.choice(texts), **fields)
        assert "homework opened" in html(session)
    assert reloaded(session).worksheets.draft == session.worksheets.draft


def test_every_replaced_homework_stays_in_the_list_and_a_new_tab_takes_the_latest():
    session, drafts = opened(), []
    for title in "ABC":
        session.handle({"do": "add_problem", "name": "errors"})
        session.handle({"do": "setting", "name": "title", "text": title})
        drafts.insert(0, session.worksheets.draft.as_json())
        session.handle({"do": "start_again"})
    fresh = opened(saved={"worksheets": {"stored": [*drafts, {"problems": 7}]}})
    assert fresh.worksheets.draft.as_json() == drafts[0]
    for each in session, fresh:
        each.handle({"do": "open_homework", "id": drafts[2]["id"]})
        assert each.worksheets.draft.as_json() == drafts[2] and "in this browser (2)" in html(each)
        each.handle({"do": "delete_homework"})
        each.handle({"do": "open_homework", "id": drafts[1]["id"]})
        assert "in this browser (1)" in html(each)


def test_a_faulty_draft_is_saved_and_opened_as_it_was_typed():
    session, other = opened(), opened()
    change(session, "cell", 1, at=2, column=1, text="0.7x")
    session.handle({"do": "setting", "name": "terms", "text": "recall"})
    assert "Save the unfinished draft" in html(session)
    (file,) = downloads(session, "draft")
    other.worksheets.take_files("homework", [Source(file["name"], file["text"].encode())])
    assert other.worksheets.draft == session.worksheets.draft


def test_costs_are_typed_in_a_grid_that_follows_the_classes_and_no_text_is_hidden():
    session = opened()
    session.handle({"do": "add_problem", "name": "screening"})
    change(session, "open", 2)
    assert "Take the mean" not in html(session)
    change(session, "part", 2, at=0, name="ask", text="expected_cost")
    change(session, "cost", 2, at=0, cell=[0, 1], text="２０")
    change(session, "add_class", 2)
    plan = session.worksheets.worksheet().plans[2]
    assert plan.questions[0].options == (("cost_matrix", ((0, 20, 1), (1, 0, 1), (1, 1, 0))),)
    assert "Cost of predicting sick as healthy" in html(session) and plan.sample == ""
