"""Links and saved files. The pinned ones must open whole in every later release."""

import base64
import json
import math
import random
import zlib
from pathlib import Path
from unittest.mock import ANY

import pytest
from editing import editor, go, metric_state, pasted, resumed, send, value, visited

from metrics_ui.app.session import Session
from metrics_ui.app.urls import address_of
from metrics_ui.pages.metric.state import MetricState
from metrics_ui.table.kinds import view_of
from metrics_ui.table.links import Unreadable, from_file, from_token, record_of, to_file, to_token

PINNED = {
    (
        "1.eJxVjdEKwjAMRf8lz3uwPu5XxiixjVJol5LGKY79-1IVxIcLN4dzyQaFVFKAEa7Ot8BCMAA9sdRMBpuiKIkxlbuB"
        "aYKTHc5ytvz6PA9QhWIKSvHPc1_vc3ePqyZeGowb4EqCt_6pYBA2pXLzGS-UjfXpu5sL1l8k7GNaU7O9oQfKAvt-AN"
        "v6OcE"
    ): 2 / 5,
    (
        "1.eJxNjkEKwjAQRe_y10Gt0k0P4CVKkdgONTBtSjJFsfQEuvcQHqzXcFJEXL73P_NnQkcSXI0C7NsT-xhhQDfbDUwq"
        "o9ggFNRJGFWUJZbnW3F5vFBVBkOgxtVCzZpl271mO5OjMj_a5GvTD-J8H1FM6H3oLLt7WjhajpQ2B41gR_EKbM_EiT"
        "EbXMm1F1EqcdAs09tfl1bTXwY12xhp7fz9N38AnjNIbg"
    ): 4 * math.log(2),
    (
        "1.eJxdTtEKwyAM_Jc8a-k2uo3-ioi4NmyCraKRDUr_fdHRlz1cuOSO3G2wICU3wcjErsY-cvCF0GBKIYEA_NglemQ9"
        "FIqFzBvd80WZJUqF70pB3w28yhOPG2ihoLIKeQWtBcSEs5sI55_78N6b98ysQg7NGyK5sGYYN1iKZ95SOf7I3cV_k7"
        "E2uPCLvuP4_QstxUAT"
    ): 0.85,
    (
        "1.eJxtTtsKwjAM_Zc890EFfdivjFKyLkiha0vaTd3Yv5tVBQd7OJCcS3IWGKiws9AAk0XvTbaRCRTQE4fkSYTOBeSX"
        "UIVH2dsWzrL843QIrRUkpt7ZQv0u9_McZ7dcTMXFkKFZACdivO-KpJiNx468kNuNOosZZJ6Jo-nd5LIcEOqBHGBVYO"
        "MYSq41bmK7gFafQtf6sMom4ECb59tMr29TZk9x"
    ): 3 / 4,
}
PINNED_2 = {
    (
        "2.eJxFjkEKg0AMRe-StYil3dRD9AIiQxpTGRjNkIkiiHfvjBW6-YT_H4_sMLGpJ2hBhRwu5BKJMlTAG04xcF6SoRpr7iSalz"
        "lBu0OU5AK-OWSA0PI4LcG8o4ApFR36VDS4suJYNBOSSuFwc5-ouXnJzHBUYLpkoOsu0SBjzv_d9xVE5cGT8XByTf3MW1M_zr"
        "yfeftxkrz5la-vji86wEdM"
    ): 0.75,
    (
        "2.eJxNjkEKwzAMBP-isy9toYd-JRijuCIIHCvITto05O-VQ6G5iGV3tNIGI1XlCA9QiphSKFGUwAG9cZwSWVAqaiU1T6bKkg"
        "s8NsCFFIcW95xRV0snKSFhT8lM01x5aUWHZTtg-kMq4ckLF-sx64WaYXcQZc7VmK6Dq2F38K6Di6kbeP-LQ8aRGnMuzzTgIX"
        "07tMpcrdVmlMa6P3p6af8C0QhSjg"
    ): 0.25,
    (
        "2.eJw9zD0KwzAMBeC7vNlDsuYc3YwpQhHFEP8gK9A25O5VOmSR0HsfOlDENDMWEPOuxJ_n4KaCAHlT6Zt4NYzURD1r3XKrA8"
        "uB2rTQlr8XeOguOAPs2kuMmN1OSCH6DH6lFNBV1swm619Mt5hvUamI_45gMg_X9kI6fxvyMiU"
    ): 0.5,
}
STORED = Path(__file__).parent / "stored"
PINNED_FILE = (
    '{"format":"worked-metrics","version":1,"metric":"max_error","example":"starter",'
    '"true":[["3","1/2"]],"predicted":[["4","2"]],"options":{}}'
)


def score(saved):
    page = MetricState(saved.metric)
    page.open_saved(saved)
    return value(page.editor)


def record(saved):
    return record_of(view_of(saved.dataset, saved.metric), saved.example.id)


def unpacked(token):
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(token[2:] + "==")))


def packed(data):
    return "1." + base64.urlsafe_b64encode(zlib.compress(data)).decode()


@pytest.mark.parametrize(("token", "expected"), PINNED.items(), ids=range(len(PINNED)))
def test_version_1_links_open_whole(token, expected):
    saved = from_token(token)
    assert score(saved) == expected
    again, first = json.loads(json.dumps(record(saved))), unpacked(token)
    # A metric may have gained options since, and the rows behind a matrix were not its data.
    assert again.pop("options").items() >= first.pop("options").items()
    if "counts" in first:
        classes = [again["count_names"].index(name) for name in first["count_names"]]
        assert [[again["counts"][u][v] for v in classes] for u in classes] == first["counts"]
    else:
        assert again == first
    view = view_of(saved.dataset, saved.metric)
    assert record(from_token(to_token(view, saved.example.id))) == record(saved)
    assert record(from_file(to_file(view, saved.example.id).encode())) == record(saved)


@pytest.mark.parametrize(("token", "expected"), PINNED_2.items(), ids=range(len(PINNED_2)))
def test_version_2_links_open_whole(token, expected):
    saved = from_token(token)
    assert score(saved) == expected
    assert json.loads(json.dumps(record(saved))).items() >= (unpacked(token) | {"options": ANY}).items()


def test_every_table_that_a_version_1_tab_kept_is_there():
    session = resumed("recall_score", json.loads((STORED / "tab_version_1.json").read_text()), {})
    assert value(editor(session)) == 0.25
    expected = {"f1_score": 1 / 6, "roc_auc_score": 0.75, "max_error": 100, "recall_score": 0.25}
    # An example whose classes had no names is kept as a table, with its options.
    expected["precision_score"] = 1 / 3
    assert sorted(table.edited_on for table in session.data.tables) == sorted(expected)
    for table in session.data.tables[::-1]:
        send(go(session, table.edited_on), {"do": "import", "what": "earlier", "text": table.id})
        assert value(editor(session)) == expected[table.edited_on]


def test_what_a_version_2_tab_kept_is_there():
    stored = json.loads((STORED / "tab_version_2.json").read_text())
    session = resumed("max_error", stored["entries"], stored["pieces"])
    assert value(editor(session)) == 9.5 and editor(session).view.line(0) == 5
    assert len(session.data.latest.table.notes) == 1 and session.data.latest.name == "mine.csv"
    assert editor(send(session, {"do": "reset"})).view.height == 3
    assert value(editor(go(session, "recall_score"))) == 0.25


def test_a_version_1_file_opens():
    assert score(from_file(PINNED_FILE.encode())) == 1.5


def test_an_address_restores_data_language_and_step():
    first = visited("f1_score", {"do": "language", "lang": "zh"})
    for event in (
        pasted("猫\t狗\n狗\t狗"),
        {"do": "clear"},
        pasted("猫\t狗\n狗\t狗"),
        {"do": "option", "name": "average", "text": "macro"},
        {"do": "project"},
        {"do": "step", "step": 2},
    ):
        first.handle(event)
    second = Session()
    second.handle(
        {"do": "arrive", "address": f"http://class.invalid:8501/{address_of(first, is_shared=True)}"}
    )
    assert (
        address_of(second) == address_of(first, is_shared=True)
        and second.base == "http://class.invalid:8501/"
    )
    assert (second.lang, second.metric_page("f1_score").place.step) == ("zh", 2)
    assert value(second.metric_page("f1_score").editor) == 1 / 3


def test_a_long_table_goes_by_file():
    rng = random.Random(0)
    state = metric_state(
        "max_error", pasted("".join(f"{rng.random()}\t{rng.random()}\n" for _ in range(3000)))
    )
    assert state.token is None
    assert record(from_file(to_file(state.editor.view, "starter").encode())) == record_of(
        state.editor.view, "starter"
    )


@pytest.mark.parametrize(
    ("token", "id"),
    [
        (next(iter(PINNED))[:-9], "damaged_link"),
        ("", "damaged_link"),
        ("1.猫", "damaged_link"),
        ("3.abcd", "newer"),
        ("1." + "A" * 100_000, "long_link"),
        (packed(b" " * 9_000_000), "long_link"),
        (packed(b"[" * 100_000), "damaged_link"),
    ],
    ids=range(7),
)
def test_a_bad_link_is_named(token, id):
    with pytest.raises(Unreadable, match=id):
        from_token(token)


def test_an_altered_record_opens_or_is_refused():
    rng, refused = random.Random(0), 0
    junk = [
        None,
        0,
        -1,
        "",
        "x",
        "\ud800",
        [],
        [[]],
        [[1]],
        [["1"]],
        ["a", "b"],
        [["1"], ["2", "3"]],
        {},
        {"k": 1},
        True,
    ]
    for _ in range(600):
        record = unpacked(rng.choice(list(PINNED)))
        record[rng.choice([*record, "classes", "counts", "count_names", "weights"])] = rng.choice(junk)
        try:
            saved = from_token(packed(json.dumps(record).encode()))
        except Unreadable:
            refused += 1
        else:
            page = MetricState(saved.metric)
            page.open_saved(saved)
            assert page.editor.reading.derivation or page.editor.reading.problems
    assert 300 < refused < 600
