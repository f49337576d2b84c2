"""Links and saved files. The pinned ones must open whole in every later release."""

import base64
import json
import math
import random
import zlib

import pytest
from editing import pasted, studied, value

from metrics_ui.addresses import address_of
from metrics_ui.links import Unreadable, from_file, from_token, to_file, to_token
from metrics_ui.sheet.workspace import Workspace
from metrics_ui.visit import Visit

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
PINNED_FILE = (
    '{"format":"worked-metrics","version":1,"metric":"max_error","example":"starter",'
    '"true":[["3","1/2"]],"predicted":[["4","2"]],"options":{}}'
)


def score(saved):
    workspace = Workspace(saved.metric)
    workspace.load(saved.sheet, saved.example)
    return value(workspace)


def unpacked(token):
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(token[2:] + "==")))


def packed(data):
    return "1." + base64.urlsafe_b64encode(zlib.compress(data)).decode()


@pytest.mark.parametrize(("token", "expected"), PINNED.items(), ids=range(len(PINNED)))
def test_version_1_links_open_whole(token, expected):
    saved = from_token(token)
    assert score(saved) == expected
    again, first = unpacked(to_token(saved)), unpacked(token)
    # A metric may have gained options since.
    assert again.pop("options").items() >= first.pop("options").items()
    assert again == first
    assert from_file(to_file(saved).encode()) == saved


def test_a_version_1_file_opens():
    assert score(from_file(PINNED_FILE.encode())) == 1.5


def test_an_address_restores_data_language_and_step():
    first = Visit("zh", page="f1_score")
    for event in (
        pasted("猫\t狗\n狗\t狗"),
        {"do": "clear"},
        pasted("猫\t狗\n狗\t狗"),
        {"do": "project"},
        {"do": "step", "step": 2},
    ):
        first.handle(event, first.study("f1_score"))
    second = Visit("en", page="f1_score")
    second.handle({"do": "arrive", "address": f"http://class.invalid:8501/{address_of(first)}"}, None)
    assert address_of(second) == address_of(first) and second.origin == "http://class.invalid:8501/"
    assert (second.lang, second.study("f1_score").place.step) == ("zh", 2)
    assert value(second.study("f1_score").workspace) == 1 / 3


def test_a_long_table_goes_by_file():
    rng = random.Random(0)
    study = studied("max_error", pasted("".join(f"{rng.random()}\t{rng.random()}\n" for _ in range(3000))))
    assert study.token is None
    assert from_file(to_file(study.saved).encode()) == study.saved


@pytest.mark.parametrize(
    ("token", "id"),
    [
        (next(iter(PINNED))[:-9], "damaged_link"),
        ("", "damaged_link"),
        ("1.猫", "damaged_link"),
        ("2.abcd", "newer"),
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
            workspace = Workspace(saved.metric)
            workspace.load(saved.sheet, saved.example)
            assert workspace.reading.derivation or workspace.reading.problems
    assert 300 < refused < 600
