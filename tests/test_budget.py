"""What the server lets go of when its memory is short, or a tab has closed."""

import gc
import json
import weakref
from contextlib import ExitStack

import pytest
from editing import drawn, editor, go, option, pasted, resumed, saved_by, score, send, typed, upload, visited

from metrics_core.locales import plain
from metrics_ui.hosts.server import budget, connections, memory
from metrics_ui.hosts.server.host import ServerHost
from metrics_ui.table.problems import ProblemError
from metrics_ui.table.sizes import held_bytes

SCORES = "y_true,y_score\n" + "".join(f"{n % 2},{n / 20_000}\n" for n in range(20_000))
AREA = 0.50005


LONG = "y_true,y_pred\n" + "".join(f"{n % 7}.5,{n % 7 + 2}.5\n" for n in range(20_000))


@pytest.fixture
def open_tab():
    """Connects a tab to this process's server. Its `leave` closes the socket."""
    with ExitStack() as everyone:

        def opened(page, table=None):
            socket = everyone.enter_context(ExitStack())
            tab = socket.enter_context(connections.connected(str(id(socket)), ServerHost()))
            tab.leave, tab.session.received = socket.close, 1
            send(tab.session, {"do": "arrive", "address": f"http://127.0.0.1/{page}"})
            if table:
                drawn(upload(tab.session, table))
                tab.session.measure_again()
            return tab

        yield opened
    connections.CONNECTIONS.clear()


def test_the_idlest_tab_gives_up_its_working_and_nothing_else(open_tab, monkeypatch):
    busy, idle = [open_tab("roc_auc_score", SCORES) for _ in range(2)]
    busy.answered_at, idle.answered_at = 2, 1
    workings = [weakref.ref(editor(tab.session).reading.derivation) for tab in (busy, idle)]
    monkeypatch.setattr(budget, "MOST_HELD", busy.held_bytes() + idle.held_bytes() - 1)
    assert budget.make_room([busy, idle]) <= budget.MOST_HELD
    gc.collect()
    assert [working() is None for working in workings] == [False, True]
    assert score(idle.session) == AREA and len(idle.session.data.past) == 1


def test_a_newcomer_is_refused_only_when_tables_alone_fill_the_server(open_tab, monkeypatch):
    first, second = open_tab("roc_auc_score", SCORES), open_tab("max_error")
    monkeypatch.setattr(budget, "MOST_HELD", first.held_bytes())
    budget.reserve(second.session, 100_000)
    with pytest.raises(ProblemError):
        budget.reserve(second.session, budget.MOST_HELD - first.held_bytes() + 1)
    assert score(first.session) == AREA


def test_a_tab_that_is_being_answered_is_left_alone(open_tab, monkeypatch):
    tab = open_tab("roc_auc_score", SCORES)
    held = tab.held_bytes()
    monkeypatch.setattr(budget, "MOST_HELD", 0)
    with tab.lock:
        assert budget.make_room([tab]) == held
    assert connections.everyone() == [tab]


def test_a_closed_tab_is_let_go_once_it_has_been_away_for_long(open_tab):
    staying, closed = [open_tab("roc_auc_score", SCORES) for _ in range(2)]
    column = weakref.ref(closed.session.data.latest.table.columns[1].stored)
    closed.leave()
    assert not connections.expire_absent(closed.left_at + 119)
    assert connections.expire_absent(closed.left_at + 121) > len(SCORES)
    assert connections.everyone() == [staying]
    del closed
    gc.collect()
    assert column() is None


@pytest.fixture
def first_on_small_server(open_tab, monkeypatch):
    """There is room for one visitor with the long table, and not for a second to read it."""
    first = open_tab("max_error", LONG)
    monkeypatch.setattr(budget, "MOST_HELD", first.held_bytes() // 2 + 4 * len(LONG))
    return first


@pytest.mark.parametrize("event", [{"do": "paste_table", "text": LONG}, pasted(LONG)], ids=["panel", "cell"])
def test_a_full_server_refuses_a_long_paste_until_someone_has_gone(first_on_small_server, open_tab, event):
    second = send(open_tab("max_error").session, event)
    assert "as much" in plain(second.complaint or second.importer.complaint.phrase, "en")
    assert not second.data.tables
    first_on_small_server.leave()
    assert score(send(second, event)) == 2
    assert first_on_small_server not in connections.everyone()


def test_a_full_server_does_not_take_a_file_in(open_tab, monkeypatch):
    monkeypatch.setattr(budget, "MOST_HELD", len(LONG) // 2)
    session = open_tab("max_error").session
    session.handle({"do": "file_part", "key": "0", "size": len(LONG), "offset": 0}, file=b"y_true")
    assert session.held_bytes() < len(LONG) // 2
    send(session, {"do": "uploaded", "files": [{"key": "0", "name": "a.csv", "size": len(LONG)}]})
    assert "as much" in drawn(session)


def test_a_table_that_a_full_server_cannot_take_back_stays_in_the_tab(first_on_small_server, monkeypatch):
    saved = saved_by(first_on_small_server.session)
    monkeypatch.setattr(budget, "MOST_HELD", 0)
    session = send(resumed("max_error", *saved, host=ServerHost()), typed(0, 0, "9"))
    assert "no room" in plain(session.question.phrase, "en") and not session.data.tables
    assert saved_by(session) == ({}, {})


def test_a_long_table_is_held_once_and_comes_back_with_its_edits_and_options():
    session = send(upload(visited("mean_pinball_loss"), LONG), option("alpha", "0.25"))
    earlier = weakref.ref(editor(session).reading.derivation)
    send(go(session, "max_error"), typed(0, 1, "10.5"))
    for name in "r2_score", "mean_squared_error", "mean_pinball_loss":
        go(session, name)
    gc.collect()
    assert earlier() is None
    assert session.held_bytes() < 12 * len(LONG)
    assert score(session) == 0.75 * (2 + 8 / 20_000)


def test_the_budget_counts_what_has_been_worked_out_too():
    session = upload(visited("max_error"), LONG)
    table = held_bytes(session.data)
    assert len(LONG) < table < 8 * len(LONG)
    assert score(session) == 2 and session.held_bytes() > table


def test_an_edit_of_a_short_table_measures_nothing(open_tab, monkeypatch):
    tab = open_tab("max_error")
    for module in "app.tab", "table.user_data":
        monkeypatch.setattr(f"metrics_ui.{module}.held_bytes", lambda *_: pytest.fail("It was measured"))
    assert editor(send(tab.session, typed(0, 1, "1003"))).view.predicted[0][0] == "1003"
    assert tab.held_bytes() == 0


def test_only_a_keystroke_on_a_short_table_is_answered_without_a_thread(open_tab, monkeypatch):
    monkeypatch.setattr(connections, "_QUICK_SECONDS", 60)
    short, long = open_tab("max_error"), open_tab("max_error", LONG)

    def request(*events):
        return json.dumps({"events": [[2, "max_error", e] for e in events], "answered": 1, "held": []})

    for tab in short, long:
        tab.answer(request(), None)
    assert long.answer_if_quick(request(typed(0, 1, "1003"))) is None
    assert short.answer_if_quick(request({"do": "download", "name": "key.html"})) is None
    assert b"1000.0000" in short.answer_if_quick(request(typed(0, 1, "1003")))


def test_a_class_is_stopped_to_collect_garbage_and_not_because_a_table_came(open_tab, monkeypatch):
    grown, collections = [0], []
    monkeypatch.setattr(memory, "_SLACK", 100_000)
    monkeypatch.setattr(memory, "_usage", lambda less=0: memory.Usage(1_000, grown[0] - less))
    monkeypatch.setattr(memory.gc, "collect", lambda: collections.append(grown[0]))
    watcher = memory.Watcher()
    grown[0] = open_tab("roc_auc_score", SCORES).held_bytes()
    watcher.look(10)
    assert grown[0] > 200_000 and not collections
    grown[0] += 1_000_000
    watcher.look(20)
    assert collections == grown
