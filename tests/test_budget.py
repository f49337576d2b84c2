"""What the server lets go of when its memory is short, or a tab has closed."""

import gc
import threading
import weakref

import pytest
from editing import drawn, editor, score, send, typed, upload, visited

from metrics_ui.app.session import SESSIONS, Session
from metrics_ui.hosts.server import budget, memory
from metrics_ui.table.problems import ProblemError

SCORES = "y_true,y_score\n" + "".join(f"{n % 2},{n / 20_000}\n" for n in range(20_000))
AREA = 0.50005


def ranking():
    session = upload(visited("roc_auc_score"), SCORES)
    drawn(session)
    return session


def test_the_idlest_tab_gives_up_its_working_and_nothing_else(monkeypatch):
    busy, idle = ranking(), ranking()
    busy.answered_at, idle.answered_at = 2, 1
    workings = [weakref.ref(editor(session).reading.derivation) for session in (busy, idle)]
    monkeypatch.setattr(budget, "MOST_HELD", busy.held_bytes() + idle.held_bytes() - 1)
    assert budget.make_room([busy, idle]) <= budget.MOST_HELD
    gc.collect()
    assert [working() is None for working in workings] == [False, True]
    assert score(idle) == AREA and len(idle.data.past) == 1


def test_a_newcomer_is_refused_only_when_tables_alone_fill_the_server(monkeypatch):
    first, second = ranking(), visited("max_error")
    monkeypatch.setattr(budget, "MOST_HELD", first.held_bytes())
    budget.require_room(second, [first, second], 100_000)
    with pytest.raises(ProblemError):
        budget.require_room(second, [first, second], budget.MOST_HELD - first.held_bytes() + 1)
    assert score(first) == AREA


def test_a_tab_that_is_being_answered_is_left_alone(monkeypatch):
    session = ranking()
    held = session.held_bytes()
    monkeypatch.setattr(budget, "MOST_HELD", 0)
    monkeypatch.setattr(Session, "is_connected", False)
    with session.lock:
        other = threading.Thread(target=budget.make_room, args=([session],))
        other.start()
        other.join()
    assert session.held_bytes() == held and session.id in SESSIONS


def test_a_closed_tab_is_emptied_once_it_can_no_longer_come_back(monkeypatch):
    closed, absences = ranking(), memory.Absences()
    away = {closed}
    monkeypatch.setattr(Session, "is_connected", property(lambda session: session not in away))
    column = weakref.ref(closed.data.latest.table.columns[1].stored)
    assert not absences.expire(0)
    away.clear()
    assert not absences.expire(60)
    away.add(closed)
    assert not absences.expire(100) and not absences.expire(200) and closed.data.tables
    assert absences.expire(221) and closed.id not in SESSIONS
    gc.collect()
    assert column() is None


def test_an_edit_of_a_short_table_measures_nothing(monkeypatch):
    session = visited("max_error")
    for module in "app.session", "table.user_data":
        monkeypatch.setattr(f"metrics_ui.{module}.held_bytes", lambda *_: pytest.fail("It was measured"))
    assert editor(send(session, typed(0, 1, "1003"))).view.predicted[0][0] == "1003"
