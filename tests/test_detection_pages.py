"""A detector's two lists of boxes on its page, in files and on the command line."""

import io
import json
import re

import openpyxl
import pytest
from editing import answer, drawn, editor, go, pasted, restarted, score, send, typed, upload, visited

from metrics_core.locales import plain
from metrics_ui.cli import main
from metrics_ui.table.box_edits import moved_box
from metrics_ui.table.kinds import view_of
from metrics_ui.table.links import from_file, from_token, to_file, to_token

ANNOTATIONS = {
    "images": [{"id": 7}, {"id": 42}, {"id": 50}],
    "categories": [{"id": 1, "name": "person"}, {"id": 18, "name": "狗"}],
    "annotations": [
        {
            "id": 1,
            "image_id": 42,
            "category_id": 18,
            "bbox": [10.1, 20, 30.2, 40],
            "segmentation": [[1.5, 2]],
        },
        {"id": 2, "image_id": 7, "category_id": 1, "bbox": [0, 0, 10, 10], "iscrowd": 0},
        {
            "id": 3,
            "image_id": 7,
            "category_id": 1,
            "bbox": [50, 0, 90, 90],
            "iscrowd": 1,
            "segmentation": {"counts": [3, 4]},
        },
    ],
}
RESULTS = [
    {"image_id": 7, "category_id": 1, "bbox": [60, 10, 10, 10], "score": 0.95},
    {"image_id": 50, "category_id": 1, "bbox": [0, 0, 10, 10], "score": 0.9},
    {"image_id": 7, "category_id": 1, "bbox": [0, 0, 10, 10], "score": 0.8},
    {"image_id": 42, "category_id": 18, "bbox": [10.1, 20, 30.2, 25], "score": 0.7},
]
# The person has AP 1/2 at all ten thresholds, and the dog, with an IoU of 5/8, AP 1 at three.
COCO_SCORE = 0.4
TRUE, FOUND = [[1, "cat", 0, 0, 4, 4], [2, "cat", 2, 2, 6, 6]], [[1, "cat", 0, 0, 4, 3.5, 0.9]]


def lists(session):
    return list(editor(session).reading.as_lists()[:2])


def coco(annotations=ANNOTATIONS, results=RESULTS):
    return upload(
        visited("coco_map_score"), json.dumps(annotations), "a.json", (json.dumps(results), "b.json")
    )


def problems(session):
    return [plain(problem.phrase, "en") for problem in editor(session).reading.problems]


def complaint(session):
    return plain(session.importer.complaint.phrase, "en")


def test_coco_files_are_read_in_either_order_or_one_after_the_other():
    session = coco()
    assert score(session) == COCO_SCORE
    assert lists(session)[0][0] == [42, "狗", 10.1, 20, 40.3, 60, 0]
    assert lists(coco(RESULTS, ANNOTATIONS)) == lists(session)
    session = upload(visited("coco_map_score"), json.dumps(RESULTS).encode("utf-16"))
    assert "no true boxes" in complaint(session) and session.importer.awaits_second_file
    assert score(upload(session, json.dumps(ANNOTATIONS), purpose="join")) == COCO_SCORE
    assert score(coco(results=[])) == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"image_id": 99}, "do not list: 99"),
        ({"image_id": [1]}, "Box 1 in the JSON cannot be read"),
        ({"bbox": [0, 0, 1]}, "four numbers"),
        ({"bbox": [0, 0, -1, 1]}, "negative width"),
        ({"score": "high"}, "Box 1 in the JSON cannot be read"),
    ],
)
def test_a_bad_result_is_named(change, message):
    assert message in complaint(coco(results=[RESULTS[0] | change, *RESULTS[1:]]))


def test_a_detectors_long_coordinates_are_kept_whole_and_worked_rounded():
    long = [10.100000381469727, 20.010000228881836, 30.200000762939453, 25.329999923706055]
    session = coco(results=[RESULTS[3] | {"bbox": long}])
    true, (found,) = lists(session)
    assert true[0][2:6] == [10.1, 20, 40.3, 60]
    assert found[2:6] == [*long[:2], long[0] + long[2], long[1] + long[3]]
    working = editor(session).reading.derivation.to_text()
    assert "≈ (40.3" in working and not re.search(r"\.\d{8}", working)
    assert f'title="{long[0]}"' in session.regions()["editor"]()
    assert moved_box({"digits": 0, "arrow": [1, 0], "shift": True}, [*long[:2], 40.3, 60]) == [
        *map(str, long[:2]),
        "41.3",
        "60",
    ]


def test_what_pycocotools_would_do_otherwise_is_said():
    first, *rest = ANNOTATIONS["annotations"]
    annotations = ANNOTATIONS | {"annotations": [first | {"id": 0}, *rest, first | {"image_id": 5}]}
    session = coco(annotations, [*RESULTS, RESULTS[0] | {"category_id": 0}])
    assert score(session) == COCO_SCORE
    assert all(words in drawn(session) for words in ("has the id 0", "1 in all", "numbers its classes"))


@pytest.mark.parametrize(
    "text",
    [
        "image,class,x1,y1,x2,y2,score\n1,cat,0,0,4,4,\n1,cat,0,0,4,3.5,0.9\n2,cat,2,2,6,6,\n",
        "\ufeffconf;Label;Image ID;xmin;ymin;xmax;ymax\r\n;cat;1;0;0;4;4\r\n"
        ";cat;2;2;2;6;6\r\n0,9;cat;1;0;0;4;3,5\r\n\r\n",
        "图像,类别,x,y,宽,高,得分\n1,cat,0,0,4,4,\n2,cat,2,2,4,4,\n1,cat,0,0,4,3.5,0.9\n",
        "file,class,cx,cy,w,h,score\n1,cat,2,2,4,4,\n2,cat,4,4,4,4,\n1,cat,2,1.75,4,3.5,0.9\n",
        "filename,width,height,class,xmin,ymin,xmax,ymax,score\n"
        "1,9,9,cat,0,0,4,4,\n2,9,9,cat,2,2,6,6,\n1,9,9,cat,0,0,4,3.5,.9",
        "1\tcat\t0\t0\t4\t4\n2\tcat\t2\t2\t6\t6\n1\tcat\t0\t0\t4\t3.5\t0.9\n",
        "1,cat,0,0,4,4\n2,cat,2,2,6,6\n1,cat,0,0,4,3.5,0.9\n",
        "1 cat 0 0 4 4\n2 cat 2 2 6 6\n1 cat 0 0 4 3.5 0.9\n",
        f"y_pred = {FOUND}\ny_true = {TRUE}",
        json.dumps({"y_true": TRUE, "y_pred": FOUND}),
        str(TRUE + FOUND),
    ],
)
def test_one_table_holds_both_lists(text):
    for session in (
        upload(visited("voc_map_score"), text.encode("utf-8" if "\ufeff" in text else "gb18030")),
        send(visited("voc_map_score"), {"do": "paste_table", "text": text}),
        send(visited("voc_map_score"), pasted(text, 4, 2)),
    ):
        assert not session.importer.complaint and lists(session) == [TRUE, FOUND]


@pytest.mark.parametrize("name", ["voc_map_score", "coco_map_score"])
def test_the_page_takes_its_own_program(name):
    source = editor(session := visited(name))
    assert lists(send(visited(name), pasted(source.reading.code(source.metric)))) == lists(session)


def test_no_row_in_brackets_is_dropped():
    text = "y_true = [(1, 'a [b]', np.float64(0.5), 0, 4, 4),  # it's one\n]\n"
    text += "y_pred = [[1, 'a [b]', 0, 0, 4, 4, %s]]"
    session = send(visited("voc_map_score"), pasted(text % "tensor(0.9)"))
    assert lists(session) == [[[1, "a [b]", 0.5, 0, 4, 4]], [[1, "a [b]", 0, 0, 4, 4, 0.9]]]
    for last, message in ("[0.9]", "nothing nested"), ("0.9], [1, 2", "Here there are 2"):
        assert message in plain(editor(send(session, pasted(text % last))).refusal.phrase, "en")


def test_a_workbook_has_a_sheet_for_each_list():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, rows in (book.active, FOUND), (book.create_sheet(), TRUE):
        for row in ["image", "class", "x1", "y1", "x2", "y2", "score"][: len(rows[0])], *rows:
            sheet.append(row)
    book.save(file)
    assert lists(upload(visited("voc_map_score"), file.getvalue(), "boxes.xlsx")) == [TRUE, FOUND]


def test_a_paste_stays_within_its_list():
    session = send(visited("voc_map_score"), pasted("1\tcat\t0\t0\t4\t4\n2\tcat\t2\t2\t6\t6"))
    assert [len(side) for side in lists(session)] == [2, 5] and lists(session)[0] == TRUE
    send(session, pasted("3,cat,1,1,2,2\n4,cat,1,1,2,2", row=1), pasted("0,25\n0,75", row=6, column=6))
    true, predicted = lists(session)
    assert [row[0] for row in true] == [1, 3, 4] and [row[6] for row in predicted] == [
        0.9,
        0.8,
        0.7,
        0.25,
        0.75,
    ]


def test_the_lists_are_pasted_one_after_the_other():
    true = pasted("class,image,x,y,w,h\ncat,1,0,0,4,4\ncat,2,2,2,4,4", row=5)
    assert lists(send(visited("voc_map_score"), true, pasted(f"y_pred = {FOUND}"))) == [TRUE, FOUND]


def test_both_lists_survive_edits_links_files_reloads_and_undo():
    session = visited("voc_map_score")
    before = lists(session)
    events = [
        {"do": "edit", "add": True},
        {"do": "add_row"},
        {"do": "edit", "flag": 1, "text": "True"},
        {"do": "edit", "row": 4, "digits": 0, "arrow": [1, 0]},
        {"do": "remove_row", "row": 0},
        typed(0, 1, "<i>cat"),
    ]
    true, predicted = lists(send(session, *events))
    assert true == [[1, "<i>cat", 7, 1, 10, 4, 1], [2, "dog", 2, 2, 6, 5, 0], [2, "dog", 4, 3, 8, 6, 0]]
    assert (len(predicted), predicted[0]) == (6, [1, "cat", 2, 1, 5, 3, 0.9])
    assert "<i>cat" not in drawn(session)
    view = editor(session).view
    for saved in from_token(to_token(view, "starter")), from_file(to_file(view, "starter").encode()):
        reopened = view_of(saved.dataset, saved.metric)
        assert (reopened.columns, reopened.split) == (view.columns, 3)
    assert lists(restarted(session)) == lists(go(session, "coco_map_score")) == [true, predicted]
    assert lists(send(go(session, "voc_map_score"), *[{"do": "undo"}] * len(events))) == before


def test_a_detection_without_its_score_is_a_problem_and_not_a_true_box():
    session = send(visited("voc_map_score"), typed(4, 6, ""))
    (problem,) = problems(session)
    assert "score of detection D2" in problem


def test_a_cleared_table_is_typed_in_again():
    session = send(visited("coco_map_score"), {"do": "clear"})
    assert len(problems(session)) == 1
    assert score(send(session, *[typed(0, n, str(cell)) for n, cell in enumerate(TRUE[0])])) == 0
    assert score(send(session, *[typed(1, n, str(cell)) for n, cell in enumerate(FOUND[0])])) == 0.8
    assert len(problems(send(session, *[{"do": "remove_row", "row": 0}] * 2))) == 1


def test_widths_and_heights_are_turned_into_corners_on_request():
    session = upload(visited("voc_map_score"), "1,cat,5,5,2,2\n1,cat,5,5,2,3,0.9\n")
    assert "x2 of true box G1 (line 1 of the file): x2 is less than x1" in problems(session)[0]
    assert lists(answer(session, "as a width and a height")) == [
        [[1, "cat", 5, 5, 7, 7]],
        [[1, "cat", 5, 5, 7, 8, 0.9]],
    ]


def test_a_traced_box_shows_its_image_and_the_score_without_it():
    session = send(visited("voc_map_score"), {"do": "trace_row", "row": 6})
    state = session.metric_page(session.page)
    assert state.trace.without_row == pytest.approx(11 / 12)
    assert [plain(picture.title, "en") for picture in state.pictures] == [
        "The boxes in image “2”",
        "PR curve for “dog”",
    ]
    assert '<option value="1">Image 1</option>' in drawn(session)


def test_the_command_takes_the_two_files(tmp_path, capsys):
    files = [tmp_path / "results.json", tmp_path / "instances.json"]
    for file, content in zip(files, (RESULTS, ANNOTATIONS), strict=True):
        file.write_text(json.dumps(content))
    for order in files, files[::-1]:
        assert main(["explain", "coco_map_score", *map(str, order), "--format", "json"]) == 0
        printed = capsys.readouterr()
        assert json.loads(printed.out)["exact"] == "2/5" and "True boxes: 3. Detections: 4." in printed.err
    assert main(["explain", "coco_map_score", str(files[0])]) == 1
