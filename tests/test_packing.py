"""Columns saved in a browser tab come back whole, and damaged ones are refused."""

import base64
import json
import random
import zlib

import numpy as np
import pytest
from test_column import any_column, assert_holds, edited

from metrics_core.tables.cells.column import Column, taken_together
from metrics_core.tables.cells.packing import Unpacker, pack
from metrics_core.tables.limits import MOST_ROWS


def saved(*columns):
    records, writers = zip(*map(pack, columns), strict=True)
    pieces = {id: write() for some in writers for id, write in some.items()}
    return json.loads(json.dumps([records, pieces]))


def piece(data):
    return base64.b64encode(zlib.compress(bytes(data))).decode()


def test_the_stored_format():
    pieces = {
        "t": "eAFLTixhYHjes5oBABBOA1c=",
        "c": "eAFjYmAAAAAJAAM=",
        "n": "eAFjYACBB/ZgioHhAISWcQAAGz8CPA==",
        "i": "eAFjYmBgYATi/0DADKQBGi4EAw==",
    }
    records = [
        {"text": ["t"]},
        {"text": ["t"], "codes": ["c"]},
        {"numbers": ["n"], "index": ["i"], "patches": [[0], ["1/3"]]},
    ]
    columns = list(map(Unpacker(pieces).column, records))
    assert list(map(list, columns)) == [["cat", "", "猫"], ["猫", "cat", "cat"], ["1/3", "-2", "0.5", ""]]
    again, written = saved(*columns)
    assert again == records
    assert {id: zlib.decompress(base64.b64decode(text)) for id, text in written.items()} == {
        id: zlib.decompress(base64.b64decode(text)) for id, text in pieces.items()
    }


@pytest.mark.parametrize("seed", range(30))
def test_every_version_comes_back_with_the_same_record(seed):
    rng = random.Random(seed)
    versions = [any_column(rng)]
    for _ in range(6):
        versions.append(edited(rng, *versions[-1]))
    records, pieces = saved(*[column for column, _ in versions])
    unpacker = Unpacker(pieces)
    for record, (_, texts) in zip(records, versions, strict=True):
        assert_holds(column := unpacker.column(record), texts)
        assert pack(column)[0] == record


def test_an_edit_adds_no_piece_and_a_removed_row_a_tiny_one():
    rows = 100_000
    columns = [Column(map(str, np.random.default_rng(n).random(rows).tolist())) for n in range(2)]
    _, before = saved(*columns)
    assert len(before) == 6 and max(map(len, before.values())) < 2**20
    assert saved(columns[0].with_texts(5, ["x"]), columns[1])[1] == before
    fewer = taken_together(columns, np.delete(np.arange(rows), 777))
    records, after = saved(*columns, *fewer)
    assert [len(after[id]) < 60 for id in after.keys() - before.keys()] == [True]
    first, _, third, fourth = restored = list(map(Unpacker(after).column, records))
    assert restored == columns + fewer and first.stored is third.stored and third.index is fourth.index


def test_a_missing_piece_is_a_key_error():
    with pytest.raises(KeyError, match="gone"):
        Unpacker({}).column({"text": ["gone"]})


def ints(*values):
    return piece(np.array(values, "<i4"))


PIECES = {
    "two": piece(b"a\0b\0"),
    "same": piece(b"a\0a\0"),
    "unfinished": piece(b"a\0b"),
    "not utf-8": piece(b"\xff\0"),
    "not base64": "猫",
    "not zlib": "AAAA",
    "not text": 7,
    "cut": piece(b"a\0b\0")[:-4],
    "swollen": piece(bytes(750_001)),
    "full": piece(bytes(750_000)),
    "long cell": piece(b"x" * 9_999 + b"\0"),
    "code 0": piece([0]),
    "code 2": piece([2]),
    "row 2": ints(2, 1),
    "row -2": ints(-2, 1),
    "odd": ints(1),
    "backwards": ints(0, -1),
    "endless": ints(0, 2**31 - 1, 1, 2**31 - 1),
    "repeats": ints(0, MOST_ROWS),
}
TWO = {"text": ["two"]}
DAMAGED = [
    *[None, [], {}, {"text": "two"}, {"text": []}, {"text": [["two"]]}, {"text": ["two", "two"]}],
    *[
        {"text": [id]}
        for id in ("unfinished", "not utf-8", "not base64", "not zlib", "not text", "cut", "swollen")
    ],
    *[{"text": ["full"] * count} for count in (2, 5_000)],
    {"numbers": ["two"]},
    {"text": ["same"], "codes": ["code 0"]},
    {**TWO, "codes": ["code 2"]},
    {"text": ["long cell"], "codes": ["full"]},
    {"text": ["long cell"], "index": ["repeats"]},
    *[{**TWO, "index": [id]} for id in ("row 2", "row -2", "odd", "backwards", "endless")],
    *[
        {**TWO, "patches": edits}
        for edits in ({}, [[2], ["x"]], [[-1], ["x"]], [[0], [1]], [[0], []], [[0.0], [""]])
    ],
]


@pytest.mark.parametrize("record", DAMAGED, ids=range(len(DAMAGED)))
def test_damage_is_a_value_error(record):
    with pytest.raises(ValueError):
        Unpacker(PIECES).column(record)


def test_one_unpacker_has_one_budget():
    unpacker = Unpacker(PIECES | {"again": PIECES["repeats"]}, most_bytes=6 * MOST_ROWS)
    for _ in range(3):
        assert len(unpacker.column({**TWO, "index": ["repeats"]})) == MOST_ROWS
    with pytest.raises(ValueError, match="too much"):
        unpacker.column({**TWO, "index": ["again"]})
