"""A saved file may hold uploaded rows, so reopening it puts them in no address unless the learner asks."""

from metrics_ui.app.session import Session
from metrics_ui.app.urls import address_of, link_to
from metrics_ui.pages.metric.exports import export


def uploaded(name, content, purpose):
    session, file = Session(), {"key": "1", "name": name, "size": len(content)}
    session.handle({"do": "arrive", "address": "http://127.0.0.1/max_error"})
    session.handle({"do": "file_part", "key": "1", "size": len(content), "offset": 0}, file=content)
    session.handle({"do": "uploaded", "files": [file], "purpose": purpose})
    return session


def test_a_reopened_file_is_shared_only_on_request():
    first = uploaded("pay.csv", b"y_true,y_pred\n5200,5100\n6100,6400\n", "import")
    session = uploaded("pay.worked.json", export(first.current, "sheet")["text"].encode(), "saved")
    session.handle({"do": "panel", "name": "share"})
    assert session.current.working.derivation.value == 300
    assert "data=" not in address_of(session) + link_to(session)
    session.handle({"do": "share_upload"})
    assert "data=" in link_to(session) and "data=" not in address_of(session)
