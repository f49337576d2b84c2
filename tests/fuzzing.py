"""Mutated input for each parser. `python tests/fuzzing.py SECONDS [TARGET ...]` runs it for longer."""

import base64
import faulthandler
import io
import json
import random
import re
import sys
import time
import traceback
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from classes import as_csv, class_rows, marked
from editing import drawn, editor, option, pasted, resumed, saved_by, send, typed, upload, visited

import metrics_core as mc
from metrics_core.homework.file import homework_text, read_homework
from metrics_core.homework.marking import checks, reports
from metrics_core.homework.marking.spreadsheets import xlsx_bytes
from metrics_core.homework.moodle import MoodleWriter
from metrics_core.homework.situations import ready_made
from metrics_core.homework.worksheet import Worksheet
from metrics_core.inputs.typed import TypingError, last_digit, parse_label, parse_number
from metrics_core.locales import plain
from metrics_core.registry import METRICS, SCORES
from metrics_ui.app.urls import address_of
from metrics_ui.lessons import files
from metrics_ui.lessons.checks import faults
from metrics_ui.lessons.model import LessonError, lesson_of
from metrics_ui.table.links import to_file

PIECES = [
    *["0", "1", "-1", "2", "0.5", "1/3", "1/0", "0/0", "1,234", "0,5", "50%", "nan", "inf", "None", "True"],
    *["1e308", "-1e308", "1e-320", "1e999999999", "9e99", "9" * 30, "9" * 5000, "[" * 300, "-" * 3000, ""],
    *["cat", "...", "<b>", "&amp;", "np.array(", "y_true", "y_pred", "p_cat", "weight"],
    *"²①٣５〇a猫,;|[](){}=#%$\\'\".-e_ \t\n\r\0\u202e\ufeff\u0301",
]
NUMBERS = ["0.5", "1/3", "1e-3", "64%", "-2", "1,234.5", "cat"]
TABLES = [
    "y_true,y_pred\n1,0\n0,0\n2,2\n",
    "1.5\t2\n3\t4.25\n",
    "actual;p_cat;p_dog;weight\ncat;0,8;0,2;1\ndog;0,3;0,7;2\n",
    "| x | y | cluster |\n|---|---|---|\n| 1 | 2.5 | a |\n| 2 | 2 | a |\n| 8 | 9 | b |\n",
    "y_true = [0, 1, 1]\ny_pred = np.array([0, 1, 0])\nf1_score(y_true, y_pred, labels=[0, 1])",
    "[[0 1 1]\n [1 0 0]]\n[[0.2 0.5 0.1]\n [0.9 0.3 0.4]]",
    "label,score,model\n1,0.9,a\n0,0.2,a\n1,0.4,b\n0,0.6,b\n",
]
BOX_LISTS = [
    (
        '{"images": [{"id": 1}], "categories": [{"id": 3, "name": "cat"}], "annotations": [{"id": 1, '
        '"image_id": 1, "category_id": 3, "bbox": [0, 0, 4, 2.5], "iscrowd": 0, "segmentation": [[1, 2]]}]}',
        '[{"image_id": 1, "category_id": 3, "bbox": [1, 0, 3, 2], "score": 0.9}]',
    ),
    ("image,class,x,y,w,h,difficult\na,cat,0,0,2,2,0\n", "img;label;x1;y1;x2;y2;conf\na;cat;0;0;2;2,5;0,9\n"),
    ("image,class,cx,cy,w,h,score\n1,cat,2,2,2,2,\n1,cat,2,2,2,1,0.9\n",),
    ("1\tcat\t0\t0\t2\t2\n1\tcat\t0\t0\t2\t3\t0.5\n",),
    ("1 cat 0 0 2 2\n2 dog 1 1 3 3\n",),
    ('y_true = [[0, "cat", 0, 0, 2, 2, 1], [0, "cat", 1, 1, 3, 3]]\ny_pred = [[0, "cat", 0, 0, 2, 2, 1]]',),
]
GRIDS = [
    "0110\n0100\n\n0010\n0110\n",
    "y_true = [[0, 2], [1, 255]]\ny_pred = tensor([[0., 2.],\n [1., 1.]])",
    "[[ True False]\n [False  True]]",
    ",0,1\n0,0,255\n1,255,255\n",
    "x,y,w,h\n1,1,6,4\n3,2,6,5\n",
    "true: 0 0 2 2\npred: 1.5 1 3 3",
    "[1 1 7 5]",
]
TEXT_FILES = [
    ("corpus_bleu", 'ref1,ref2,output\n"a, b",c,a b\nd,,\n'),
    ("wer", "u1 a b\nu2 c\n"),
    ("cer", "1\ta b\n2\tc\n"),
    ("rouge_l_score", "REF: a b\nHYP: a\n\nREF: c\nHYP: d\n"),
    ("rouge_n_score", "a b\nc\n\na\nd\n"),
    ("squad_f1_score", '{"answers": [{"text": ["a", "b"]}, {"text": []}], "predictions": ["a", ""]}'),
    ("squad_f1_score", "answers,prediction\n\"['a', 'b']\",a\n[],\n"),
    ("squad_exact_match", '{"data": [{"paragraphs": [{"qas": [{"id": "1", "answers": [{"text": "a"}]}]}]}]}'),
    ("entity_f1_score", "-DOCSTART- O O\n\nNew B-LOC B-LOC\nYork I-LOC O\n\nhi O B-PER\n"),
    ("entity_f1_score", "sentence,word,true,pred\n1,a,B-X,B-X\n2,b,O,I-X\n"),
    ("entity_f1_score", '{"tokens": [["a", "b"]], "y_true": [["B-X", "O"]], "y_pred": [["B-X", "I-X"]]}'),
    ("perplexity", "token,logprob\na,-0.5\nb,-2\n"),
    ("perplexity", "a 0.5\nb 0.25\n"),
    ("pass_at_k", "task,n,c\na,5,2\nb,200,3\n"),
    ("pass_at_k", '{"task_id": ["a", "a", "a"], "passed": [true, false, true]}'),
]
WRITTEN = [
    "P = 4/9 ≈ 0.444",
    "约0.5元。",
    "选A",
    "未做",
    "2月5日",
    "46421",
    "卷号",
    "班级",
    "BCDFG",
    "1a",
    "9e99",
]
TOML_VALUES = [
    *[
        "0",
        "-1",
        "1",
        "2.5",
        "1e308",
        "nan",
        "inf",
        "9" * 30,
        "true",
        "2027-01-01",
        '""',
        '"cat"',
        '"f1_score"',
    ],
    *["[]", "[[]]", "[0]", '["a", 1]', "[[0, 0], [0, 0]]", "[[1], [1, 2]]", "{}", "{k = 0}", "[{}]"],
]
ADDRESSES = [
    "practice#problem=f1_score.2.77",
    "learn#walk=roc&stop=2",
    "worksheets#metrics=f1_score,log_loss&level=1&variants=3&seed=7",
    "f1_score?lang=zh#step=2&projector=1",
]


def mutated(rng, text):
    for _ in range(rng.choice((0, 1, 1, 2, 4))):
        start = rng.randint(0, len(text))
        stop = start + rng.choice((0, 0, 1, 1, 3, 20))
        text = text[:start] + rng.choice([*PIECES, text[start:stop] * 3]) + text[stop:]
    return text


def short(rng):
    return mutated(rng, rng.choice(NUMBERS + PIECES))


def mutated_record(rng, record):
    if isinstance(record, dict) and record and rng.random() < 0.9:
        key = rng.choice(
            [*record, "weights", "classes", "counts", "count_names", "output_weights"][: len(record) + 2]
        )
        return {**record, key: mutated_record(rng, record.get(key))}
    if isinstance(record, list) and record and rng.random() < 0.8:
        at = rng.randrange(len(record))
        return [
            *record[:at],
            *[mutated_record(rng, record[at])] * rng.choice((0, 1, 1, 1, 2)),
            *record[at + 1 :],
        ]
    return rng.choice([short(rng), short(rng), None, 3, [], {}, [[]], ["1"], True, float("nan")])


def shown(visit):
    drawn(visit)
    return address_of(visit), saved_by(visit)


def cells(rng):
    text = short(rng)
    with suppress(TypingError):
        parse_number(text)
        last_digit(text)
    with suppress(TypingError):
        parse_label(text, rng.random() < 0.5)
    return visited(rng.choice(list(METRICS)), typed(rng.randrange(3), rng.randrange(3), text))


def pasted_text(rng):
    visit, text = visited(rng.choice([*METRICS, *["compare"] * 10])), mutated(rng, rng.choice(TABLES))
    way = rng.randrange(3 if visit.page in METRICS else 2)
    if way == 0:
        return upload(visit, text.encode(rng.choice(("utf-8", "utf-16", "gb18030"))))
    send(
        visit,
        {"do": "paste_table", "text": text} if way == 1 else pasted(text, rng.randrange(2), rng.randrange(2)),
    )
    return visit


def grids(rng):
    """Boxes and masks, in one input or two."""
    visit = visited(rng.choice(("box_iou", "dice_score", "mean_iou")))
    for _ in range(rng.choice((1, 1, 2))):
        text, way = mutated(rng, rng.choice(GRIDS)), rng.randrange(4)
        if way == 0:
            upload(visit, text.encode(rng.choice(("utf-8", "utf-16", "gb18030"))))
        elif way == 1:
            file = io.BytesIO()
            shape = rng.choice(((4,), (2, 4), (3, 3), (2, 2, 2), (1, 20, 3), (0, 2), ()))
            np.save(file, np.full(shape, rng.choice((0, 1, 255, 0.5, -1, 1e30, np.nan, True, "1"))))
            upload(visit, mutated(rng, file.getvalue().decode("latin-1")).encode("latin-1", "replace"))
        else:
            send(
                visit, {"do": "paste_table", "text": text} if way == 2 else pasted(text, 0, rng.randrange(2))
            )
    return visit


def detections(rng):
    """True boxes and detections, in one input or two."""
    visit, texts = visited(rng.choice(("voc_map_score", "coco_map_score"))), list(rng.choice(BOX_LISTS))
    at, way = rng.randrange(len(texts)), rng.randrange(4)
    if texts[at].startswith(("{", "[{")) and rng.random() < 0.6:
        texts[at] = json.dumps(mutated_record(rng, json.loads(texts[at])))
    else:
        texts[at] = mutated(rng, texts[at])
    if way < 2 or texts[1:]:
        first, *others = [text.encode(rng.choice(("utf-8", "utf-16", "gb18030"))) for text in texts]
        upload(visit, first, "boxes", *[(other, "more") for other in others])
    else:
        cell = rng.randrange(7), rng.randrange(3)
        send(visit, {"do": "paste_table", "text": texts[0]} if way == 2 else pasted(texts[0], *cell))
    return send(
        visit, rng.choice(({"do": "add_row"}, {"do": "trace_row", "row": 1}, {"do": "edit", "add": True}))
    )


def text_files(rng):
    """Sentences, tags, tokens and attempts, in one input or two."""
    page, text = rng.choice(TEXT_FILES)
    visit, way = visited(page), rng.randrange(4)
    is_json = text.startswith("{") and rng.random() < 0.6
    texts = [
        json.dumps(mutated_record(rng, json.loads(text))) if is_json else mutated(rng, text) for _ in "ab"
    ]
    first, second = [text.encode(rng.choice(("utf-8", "utf-16", "gb18030"))) for text in texts]
    if way < 2:
        upload(visit, first, rng.choice(("hyp.txt", "a.csv")), *[(second, "ref.txt")][:way])
    else:
        cell = rng.randrange(2), rng.randrange(3)
        send(visit, {"do": "paste_table", "text": texts[0]} if way == 2 else pasted(texts[0], *cell))
    if visit.importer.complaint and visit.importer.complaint.fixes:
        send(visit, rng.choice(visit.importer.complaint.fixes).event)
    return send(
        visit, rng.choice(({"do": "add_row"}, {"do": "trace_row", "row": 0}, typed(0, 0, short(rng))))
    )


def links(rng):
    name = rng.choice(list(METRICS))
    record = mutated_record(rng, json.loads(to_file(editor(visited(name)).view, "")))
    token = (
        rng.choice(["1.", "2."])
        + base64.urlsafe_b64encode(zlib.compress(json.dumps(record).encode())).decode()
    )
    path, _, fields = rng.choice([*ADDRESSES, *[f"{name}#data={token}"] * 6]).partition("#")
    fields = fields if "data=" in fields and rng.random() < 0.9 else mutated(rng, fields)
    kept = {
        f"table:{name}": token,
        "practice": {"problem": "max_error.1.5", "typed": {"a": "1"}, "shown": False},
        "guesses": {},
    }
    arrival = {
        "do": "arrive",
        "address": f"http://127.0.0.1/{path}#{fields}",
        "saved": mutated_record(rng, kept),
    }
    return visited(path.partition("?")[0], arrival)


@cache
def _uploaded_page(page, table):
    return upload(visited(page), table).page


@cache
def _stored(page, table, layout):
    session = upload(visited(page), table)
    if layout:
        send(session, {"do": "layout", "layout": layout}, pasted("1\t2\n3\t4"))
    return json.dumps([session.page, *saved_by(session)])


def stored_data(rng):
    page, table = rng.choice(["f1_score", "log_loss", "compare"]), rng.choice(TABLES)
    layout = _uploaded_page(page, table) != "compare" and rng.choice(["rows", "matrix"])
    page, entries, pieces = json.loads(_stored(page, table, layout))
    for id, _ in entries["data"]["tables"]:
        pieces[id] = json.dumps(mutated_record(rng, json.loads(pieces[id])))
    return resumed(page, mutated_record(rng, entries) if rng.random() < 0.2 else entries, pieces)


def answers(rng):
    visit, text = visited(rng.choice(list(SCORES)), {"do": "check"}, {"do": "check_steps"}), short(rng)
    working = visit.metric_page(visit.page).working
    with suppress(mc.InputError):
        mc.diagnose(working.derivation, text)
    for key in working.derivation.cells[0].key, *rng.sample(list(working.context.cells), 2):
        visit.handle({"do": "blank", "cell": key, "text": rng.choice((text, short(rng)))})
    return visit


def options(rng):
    metric = rng.choice([metric for metric in METRICS.values() if metric.options])
    example = {"do": "example", "id": rng.choice(metric.examples).id}
    return visited(metric.name, example, option(rng.choice(metric.options).name, short(rng)))


@cache
def _homework():
    worksheet = Worksheet(tuple(ready_made().values())[:4], 2, 1)
    return worksheet, class_rows(worksheet, 3, right=0.8)


def answer_sheets(rng):
    """A class's answers, marked and written to each file."""
    worksheet, rows = _homework()[0], [[*row] for row in _homework()[1]]
    for _ in range(rng.choice((0, 1, 3, 8))):
        row = rng.choice(rows)
        row[rng.randrange(len(row))] = mutated(rng, rng.choice(WRITTEN + NUMBERS))
    text = mutated(rng, as_csv(rows, rng.choice(",;\t")))
    content = text.encode(rng.choice(("utf-8", "utf-16", "gb18030")))
    if rng.random() < 0.2:
        content = mutated(rng, xlsx_bytes(rows, "a").decode("latin-1")).encode("latin-1", "replace")
    with suppress(mc.InputError):
        marks = marked(worksheet, content, lang := rng.choice(("en", "zh")))
        for phrase in *checks.notices(marks), checks.wrong_worksheet(marks) or "":
            plain(phrase, lang)
        rng.choice([*reports.FILES.values()])(marks)


def _mutated_toml(rng, text):
    """Most changes to a file's text only break its syntax, so values and lines are changed too."""
    lines = text.splitlines()
    at, way = rng.choice([n for n, line in enumerate(lines) if " = " in line]), rng.randrange(5)
    key, _, value = lines[at].partition(" = ")
    lines[at] = [
        mutated(rng, lines[at]),
        f"{key} = {rng.choice(TOML_VALUES)}",
        re.sub(r'"[^"]*"|[\d.]+', lambda m: rng.choice([m[0]] * 3 + [rng.choice(TOML_VALUES)]), lines[at]),
        f"{key} = {json.dumps(mutated(rng, value.strip(chr(34))))}",
        rng.choice(("", rng.choice(lines), f"{lines[at]}\n{rng.choice(lines)}")),
    ][way]
    return "\n".join(lines).encode(rng.choice(("utf-8", "utf-8-sig", "utf-16")))


def homework_files(rng):
    text = homework_text(Worksheet((rng.choice([*ready_made().values()]),), 2, 1))
    try:
        worksheet = read_homework(_mutated_toml(rng, text))
    except mc.InputError as error:
        error.message("zh")
        return
    variant = worksheet.variant(1)
    MoodleWriter(worksheet, "en").add(variant)
    assert read_homework(homework_text(worksheet)).code == worksheet.code


def lesson_files(rng):
    path = rng.choice(sorted(Path(files.__file__).parent.glob("built_in/*/*.toml")))
    try:
        record = files.read_record(_mutated_toml(rng, path.read_text(encoding="utf-8")))
    except LessonError:
        return
    faults(lesson_of(record))
    files.read_record(files.write_record(record))


READERS = answer_sheets, homework_files, lesson_files
TARGETS = cells, pasted_text, grids, detections, text_files, links, stored_data, answers, options


def main(seconds, targets):
    """Prints each kind of crash once, and any case that takes over a second. A hang ends the run."""
    end, seen, seed = time.monotonic() + seconds, set(), random.randrange(10**9)
    first = seed
    while (start := time.monotonic()) < end:
        target, seed = targets[seed % len(targets)], seed + 1
        faulthandler.dump_traceback_later(10, exit=True)
        try:
            if visit := target(random.Random(seed)):
                shown(visit)
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-2:]
            if (kind := str([(frame.filename, frame.lineno) for frame in where])) not in seen:
                seen.add(kind)
                print(target.__name__, seed, repr(error)[:200], *traceback.format_list(where), sep="\n")
        if time.monotonic() - start > 1:
            print(target.__name__, seed, "is slow")
    print(f"{seed - first:,} cases, {len(seen)} kinds of crash")


if __name__ == "__main__":
    main(float(sys.argv[1]), [globals()[name] for name in sys.argv[2:]] or TARGETS + READERS)
