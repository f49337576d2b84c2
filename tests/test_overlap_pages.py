"""Moving boxes, painting masks, and bringing either as text or files."""

import io

import numpy as np
import openpyxl
import pytest
from editing import drawn, editor, pasted, resumed, saved_by, send, typed, visited

from metrics_core.locales import plain
from metrics_ui.cli import main
from metrics_ui.table.links import from_file, from_token, to_file, to_token
from metrics_ui.table.source import Source

TRUE, PREDICTED = np.array([[0, 1, 1], [0, 2, 0]]), np.array([[0, 1, 0], [2, 2, 0]])
BOXES = [[1, 1, 7, 5], [3, 2, 9, 7]]


def sides(visit):
    reading = editor(visit).reading
    assert not reading.problems
    return list(reading.as_lists()[:2])


def brought(name, *files):
    visit = visited(name)
    visit.importer.take([Source(*file) for file in files])
    return visit


def complaint(visit):
    return visit.importer.complaint and plain(visit.importer.complaint.phrase, "en")


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def handle(visit, cursor):
    """The drag of the predicted box, or of its corner with this cursor."""
    drags = [target.drag for target in visit.metric_page("box_iou").pictures[0].targets]
    return next(drag for drag in drags if drag["argument"] == "box_pred" and drag["cursor"] == cursor)


def test_a_box_is_dragged_from_where_it_was_held_and_undone_in_one_step():
    visit = visited("box_iou")
    drag = {**handle(visit, "move"), "start": [8.2, 6.1], "typed": "drag"}
    send(visit, {**drag, "x": 7.3, "y": 6}, {**drag, "x": 6.1, "y": 5.2})
    assert sides(visit)[1] == [1, 1, 7, 6]
    send(visit, {**drag, "x": 0, "y": 0})
    assert sides(visit)[1] == [0, 0, 6, 5]
    send(visit, {"do": "undo"})
    assert sides(visit) == BOXES


def test_a_corner_stops_before_the_box_turns_inside_out():
    visit = visited("box_iou")
    send(visit, {**handle(visit, "nwse-resize"), "start": [3, 2], "x": 12, "y": 1})
    assert sides(visit)[1] == [8, 1, 9, 7]


def test_the_arrow_keys_keep_to_the_scale_of_the_boxes():
    visit = visited("box_iou", pasted("[0.1, 0.1, 0.5, 0.5]\n[0.2, 0.2, 0.7, 0.6]"))
    event = visit.metric_page("box_iou").pictures[0].movable[1][2]
    send(visit, {**event, "arrow": [1, 0]}, {**event, "arrow": [0, -1], "shift": True})
    assert list(editor(visit).view.columns[1]) == ["0.21", "0.2", "0.71", "0.59"]


def test_a_mistyped_coordinate_is_pointed_at():
    for text in "abc", "0":
        (problem,) = editor(visited("box_iou", typed(2, 1, text))).reading.problems
        assert problem.at == (2, 1) and "x2" in plain(problem.phrase, "en")


def test_a_stroke_is_one_step_and_a_second_click_rubs_out():
    visit = visited("mean_iou", pasted("000\n000\n\n000\n000"))
    stroke = {"do": "edit", "column": 1, "brush": "2", "over": "0", "typed": "stroke"}
    send(visit, {**stroke, "cells": [[0, 0]]}, {**stroke, "cells": [[0, 1], [1, 1], [7, 7]]})
    send(visit, {**stroke, "cells": [[0, 1]], "over": "2", "typed": "another"})
    assert sides(visit)[1] == [[2, 0, 0], [0, 2, 0]]
    send(visit, {"do": "undo"}, {"do": "undo"})
    assert sides(visit)[1] == [[0, 0, 0], [0, 0, 0]]


def test_masks_are_pasted_one_at_a_time_resized_and_swapped():
    visit = visited("mean_iou", pasted(str(TRUE)))
    (problem,) = editor(visit).reading.problems
    assert "2 × 3" in plain(problem.phrase, "en") and drawn(visit)
    send(visit, pasted(str(PREDICTED), 0, 1), {"do": "edit", "size": [3, 2]}, {"do": "edit", "swap": True})
    assert sides(visit) == [[[0, 1], [2, 2], [0, 0]], [[0, 1], [0, 2], [0, 0]]]


def test_a_traced_count_lights_its_pixels():
    visit = visited("dice_score", {"do": "trace", "cell": "shared_foreground", "depth": 0})
    page = visit.metric_page("dice_score")
    assert page.trace.pixels["y_pred"].sum() == 4
    marks = [mark for mark in page.pictures[0].marks if mark["kind"] == "box" and mark["opacity"] > 0.5]
    assert {mark["colour"] for mark in marks} == {"var(--hit)"}
    assert str(drawn(visit)).count('<td class="lit">') == 8


@pytest.mark.parametrize(
    "text",
    [
        "011\n020\n\n010\n220",
        f"{TRUE}\n{PREDICTED}",
        f"pred = {PREDICTED!r}\ngt = {TRUE!r}",
        "tensor([[[0., 1., 1.],\n [0., 2., 0.]]], device='cuda:0')\ntensor([[0, 1, 0], [2, 2, 0]])",
        f"torch.Size([2, 3])\nmean_iou({TRUE.tolist()}, {PREDICTED.tolist()})",
        f'{{"y_pred": {PREDICTED.tolist()}, "y_true": {TRUE.tolist()}}}',
        "A = [0 1 1; 0 2 0]\nB = [0 1 0; 2 2 0]",
        "预测：\n０，１，０\n２，２，０\n真实：\n０，１，１\n０，２，０\n",
        "true\r\n0;1,0;1,0\r\n0;2,0;0\r\n;;\r\npredicted\r\n0;1;0\r\n2;2;0\r\n",
        "   0  1  2\n0  0  1  1\n1  0  2  0\n\n,0,1,2\n0,0,1,0\n1,2,2,0",
    ],
)
def test_two_masks_are_read_as_people_write_them(text):
    for content in text, text.encode("utf-8-sig"), text.encode("utf-16"):
        assert sides(brought("mean_iou", ("", content))) == [TRUE.tolist(), PREDICTED.tolist()]


@pytest.mark.parametrize(
    "text",
    [
        "1 1 7 5\n3 2 9 7",
        "pred: 3, 2, 9, 7\ntrue: 1, 1, 7, 5",
        "box_iou([1, 1, 7, 5], [3, 2, 9, 7])",
        "A = (1, 1, 7, 5)\nB = (3, 2, 9, 7)",
        "x1,y1,x2,y2\n1,1,7,5\n3,2,9,7",
        "x,y,w,h\n1,1,6,4\n3,2,6,5",
        "cx cy w h\n4 3 6 4\n6 4.5 6 5",
        "box,x,y,width,height\ntrue,1,1,6,4\npred,3,2,6,5",
        "box_pred,box_true\n3,1\n2,1\n9,7\n7,5",
    ],
)
def test_two_boxes_are_read_as_people_write_them(text):
    assert sides(brought("box_iou", ("", text))) == BOXES


def test_two_files_are_told_apart_by_name_or_by_asking():
    book, workbook = openpyxl.Workbook(), io.BytesIO()
    for line in TRUE.tolist():
        book.active.append(line)
    book.save(workbook)
    expected = [TRUE.tolist(), PREDICTED.tolist()]
    assert (
        sides(brought("mean_iou", ("pred.npy", npy(PREDICTED)), ("b.xlsx", workbook.getvalue()))) == expected
    )
    visit = brought("mean_iou", ("a.npy", npy(PREDICTED)), ("b.npy", npy(TRUE)))
    send(visit, visit.importer.complaint.fixes[1].event)
    assert sides(visit) == expected


def test_a_waiting_mask_is_not_taken_for_a_box():
    visit = visited("mean_iou", {"do": "paste_table", "text": "0 0\n1 1"}, {"do": "go", "page": "box_iou"})
    send(visit, {"do": "paste_table", "text": "[1, 1, 7, 5]"})
    assert "one box" in complaint(visit)
    send(visit, {"do": "paste_table", "text": "[3, 2, 9, 7]"})
    assert sides(visit) == BOXES


def test_one_mask_waits_for_the_other():
    visit = visited("mean_iou", {"do": "paste_table", "text": "[[ True False]\n [False False]]"})
    assert "one mask" in complaint(visit)
    send(visit, {"do": "paste_table", "text": "255,255\n0,0"})
    assert sides(visit) == [[[1, 0], [0, 0]], [[1, 1], [0, 0]]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (str(np.zeros((99, 99), int)), "np.save"),
        ("0 1\n0\n\n0 1\n0 1", "differ in length"),
        ("0 1\n0 x\n\n0 1\n0 1", "not a number"),
        ("0,1,1\n0,,1\n\n0,1,1\n0,1,1", "empty"),
        ("1\t1\t\n\t1\t1\n\n1\t1\n1\t1", "empty"),
        ("[[0 1]\n [0 1]", "brackets"),
        ("[[0 1]] [[0.2 0.9]]", "threshold"),
        ("[[0 1]] [[0 1 1]]", "same shape"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "image file"),
        (npy(np.zeros((8, 8, 3), np.uint8)), "colours"),
        (npy(np.zeros((2049, 2048), bool)), "2048 × 2048"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_what_is_no_pair_of_masks_is_refused_for_its_cause(content, cause):
    assert cause in complaint(brought("dice_score", ("", content)))


def test_large_masks_are_scored_whole_and_kept():
    true = np.zeros((200, 300), np.uint8)
    true[50:150, 100:200] = 255
    visit = brought("dice_score", ("gt.npy", npy(true)), ("pred.npy", npy(np.roll(true, 25, axis=1))))
    assert editor(visit).reading.derivation.value == 0.75 and "data-mask" not in str(drawn(visit))
    assert editor(resumed("dice_score", *saved_by(visit))).reading.derivation.value == 0.75
    assert len(str(drawn(visit))) < 100_000
    view = editor(visit).view
    for saved in from_token(to_token(view, "")), from_file(to_file(view, "").encode()):
        assert list(map(list, saved.dataset.table.columns)) == list(map(list, view.columns))


def test_the_command_takes_the_prediction_first(tmp_path, capsys):
    files = tmp_path / "a.npy", tmp_path / "b.csv"
    np.save(files[0], [[1, 1, 0]])
    files[1].write_text("1,255,0\n")
    main(["explain", "mean_iou", *map(str, files), "--set", "ignore_index=255"])
    assert "mIoU = 1\n" in capsys.readouterr().out
