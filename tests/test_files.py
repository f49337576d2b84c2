"""Files as people save them give the clean file's result, or a message that names the cause."""

import io
import json
import math
import random
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from metrics_core import InputError
from metrics_core.tables import limits
from metrics_core.tables.reading import decoded, parse_file, parse_text
from metrics_ui import cli
from metrics_ui.table.importing import imported, is_clear

NUMBERS = "y_true,y_pred\n1.5,2\n1200.25,1200\n-3,-3.5\n4,4.25\n"
MAE = 0.375
CLASSES = "y_true,y_pred\ncafé,café\nthé,café\nthé,thé\nNA,None\n"


@pytest.fixture
def explain(tmp_path, capsysbinary):
    """The value, or the message."""

    def run(content, metric="mean_absolute_error", *flags):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        status = cli.main(["explain", metric, str(path), "--format", "json", *flags])
        out, error = capsysbinary.readouterr()
        assert bool(status) != bool(out)
        return error.decode() if status else pytest.approx(json.loads(out)["value"])

    return run


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


ROWS = [["y_true", "y_pred"], [1.5, 2], [1200.25, 1200], [-3, -3.5], [4, "4.25"]]
EUROPEAN = NUMBERS.replace(",", ";").replace(".", ",")
SAME_NUMBERS = {
    "clean": NUMBERS,
    "semicolons": NUMBERS.replace(",", ";"),
    "tabs": NUMBERS.replace(",", "\t"),
    "spaces": NUMBERS.replace(",", "   "),
    "full-width commas": NUMBERS.replace(",", "，"),
    "decimal commas": EUROPEAN,
    "grouped with points": EUROPEAN.replace("1200", "1.200"),
    "grouped with spaces": EUROPEAN.replace("1200", "1\u202f200"),
    "grouped with commas": NUMBERS.replace("1200.25,1200", '"1,200.25","1,200"'),
    "quoted decimal commas": '"' + EUROPEAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "separator line": "sep=;\n" + EUROPEAN,
    "bom": "\ufeff" + NUMBERS,
    "utf-16": NUMBERS.encode("utf-16"),
    "gbk": NUMBERS.replace("y_true,y_pred", "真实值,预测值").encode("gbk"),
    "crlf": NUMBERS.replace("\n", "\r\n"),
    "cr": NUMBERS.replace("\n", "\r"),
    "no last line end": NUMBERS.strip(),
    "blank rows": "\n" + NUMBERS.replace("\n", "\n\n,\n  \n"),
    "title": "Results, as of May, second run\n\n" + NUMBERS,
    "padded title": "Results,\nExported,2026-05-01\n,\n" + NUMBERS,
    "no header": NUMBERS.partition("\n")[2],
    "no header, decimal commas": EUROPEAN.partition("\n")[2],
    "stray spaces": NUMBERS.replace(",", " , ").replace("\n", " \n "),
    "header case": NUMBERS.replace("y_true,y_pred", "Y_TRUE,Y Pred"),
    "columns swapped": "\n".join(",".join(line.split(",")[::-1]) for line in NUMBERS.splitlines()),
    "trailing commas": NUMBERS.replace("\n", ",\n"),
    "unnamed index": "\n".join(f"{n - 1 if n else ''},{line}" for n, line in enumerate(NUMBERS.splitlines())),
    "row names from R": "\n".join(
        f'"r{n}",{line}' if n else line for n, line in enumerate(NUMBERS.splitlines())
    ),
    "markdown": "| y_true | y_pred |\n|---:|:--|\n" + "".join(f"| {a} | {b} |\n" for a, b in ROWS[1:]),
    "xlsx": workbook(ROWS),
    "xlsx with a title and a margin": workbook([["Results"], [], *[[None, *row] for row in ROWS]]),
    "xlsx with notes first": workbook([["About"], ["Made on Monday"]], [], ROWS),
}


@pytest.mark.parametrize("name", SAME_NUMBERS)
def test_the_same_numbers(explain, name):
    assert explain(SAME_NUMBERS[name]) == MAE


@pytest.mark.parametrize(
    "content",
    [
        CLASSES,
        CLASSES.encode("cp1252"),
        CLASSES.replace("café,café", "cafe\u0301,café"),
        CLASSES.partition("\n")[2],
        CLASSES.replace("thé", '"thé, vert"').replace(',"', ', "'),
        "真实标签,预测标签\n猫,猫\n狗,猫\n狗,狗\n鸟,鱼\n".encode("gbk"),
        "label,prediction\n1,1.0\n0,1.0\n0,0.0\n2,3.0\n",
        "label,prediction\n1,True\n0,TRUE\n0,false\n1,False\n",
        "id,actual,predicted,fold\n7,a,a,1\n8,b,a,1\n9,b,b,2\n10,1,1.5,2\n",
    ],
    ids=range(9),
)
def test_the_same_classes(explain, content):
    assert explain(content, "accuracy_score") == 0.5


@pytest.mark.parametrize("cell", ["Guë Tävä-Doçdäfô", "±10°", "maçã", "Ångström ½", "猫", "да"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_never_taken_for_another_encoding(cell, encoding):
    text = f"reference,prediction\n{cell},the cat is on the mat\nit rains a lot today,it rains today\n"
    assert decoded(text.encode(encoding), None)[0] == text


@pytest.mark.parametrize(
    ("content", "metric", "words"),
    [
        (NUMBERS + '"1,234",5\n', "max_error", ["Row 6", "y_true", "1234 or 1.234"]),
        (EUROPEAN + "1.234;5\n", "max_error", ["row 5", "1.234", "thousands"]),
        (NUMBERS + "5,\n", "max_error", ["Row 6", "y_pred", "empty"]),
        (NUMBERS + "5\n", "max_error", ["Row 6", "y_pred", "empty"]),
        (NUMBERS + "5,6,7\n", "max_error", ["Row 6", "more cells"]),
        (NUMBERS + "\n5,#DIV/0!\n", "max_error", ["Row 7", "y_pred", "#DIV/0!"]),
        (workbook([*ROWS, [5, "#DIV/0!"]]), "max_error", ["Row 6", "y_pred", "#DIV/0!"]),
        (CLASSES + "thé,#N/A\n", "accuracy_score", ["Row 6", "y_pred", "#N/A"]),
        (NUMBERS + "1202.75,1202.75\n", "max_error", ["Row 6", "y_true", "totals"]),
        ("id,y_true,y_pred\na,1,2\nb,2,2\nTotal,3,4\n", "max_error", ["Row 4", "id", "Total"]),
        (CLASSES + CLASSES, "accuracy_score", ["Row 6", "header again"]),
        (CLASSES + "Thé,thé\n", "accuracy_score", ["Row 6", "y_true", "Thé", "case", "--as-is"]),
        (CLASSES + "thé.,thé\n", "accuracy_score", ["Row 6", "y_true", "“thé.”", "punctuation"]),
        (CLASSES + "thé,thé。\n", "accuracy_score", ["Row 6", "y_pred", "“thé。”", "punctuation"]),
        (CLASSES + "ｔｈé,thé\n", "accuracy_score", ["Row 6", "y_true", "“ｔｈé”", "width"]),
        ("y_true,y_pred\ncat,ｃａｔ\ndog,dog\n", "accuracy_score", ["is “ｃａｔ”", "say “cat”"]),
        ("y_true,y_pred\n猫,猫。\n狗,狗\n", "accuracy_score", ["is “猫。”", "say “猫”"]),
        ("y_true,y_pred\n0,1\n1,NA\n", "accuracy_score", ["Row 3", "y_pred", "missing"]),
        ('y_true,y_pred\na,"b\na,a\nb,b\n', "accuracy_score", ["Row 2", "quotation"]),
        ("0,1\n1.5,2.5\n2.5,2.5\n3.5,1.5\n", "max_error", ["Row 1", "columns' numbers"]),
        ("height,width\n1,2\n3,5\n", "max_error", ["--true", "height"]),
        ("y,lr_pred,knn_pred\n1,2,3\n", "max_error", ["several models", "knn_pred"]),
        ("model,y,pred\na,1,2\nb,1,3\n", "max_error", ["several models", "--where"]),
        ("y,proba\ncat,0.2\ndog,0.9\n", "log_loss", ["whose probability", "pos_label"]),
        ("y,p_a,p_b\na,1,0\nb,0,1\nc,0,1\n", "log_loss", ["Row 4", "“c”", "no column"]),
        (CLASSES, "f1_score", ["--set average=macro"]),
        (workbook(ROWS, ROWS), "max_error", ["--sheet"]),
        ("y_true,y_pred\n", "max_error", ["no rows"]),
        ("", "max_error", ["nothing in it"]),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "max_error", ["xls"]),
        (workbook(ROWS)[:300], "max_error", ["not a readable"]),
        (NUMBERS, "f2_score", ["f1_score"]),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, list) else "",
)
def test_what_is_ambiguous_is_named(explain, content, metric, words):
    message = explain(content, metric)
    assert [word for word in words if word not in message] == [], message
    assert explain(content, metric, "--lang", "zh") != message


LOSS = -(math.log(0.7) + math.log(0.6) + math.log(0.8)) / 3


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("obs,dog,cat\ncat,0.3,0.7\ndog,0.6,0.4\ndog,0.8,0.2", ()),
        ("y,p_dog,p_cat,p_eel\ncat,0.2,0.7,0.1\ndog,0.6,0.4,0\ndog,0.8,0.2,0", ()),
        ("y,P(Dog),P(Cat)\ncat,0.3,0.7\ndog,0.6,0.4\ndog,0.8,0.2", ()),
        ("truth,.pred_dog,.pred_cat,.pred_class\ncat,0.3,0.7,cat\ndog,0.6,0.4,dog\ndog,0.8,0.2,dog", ()),
        ("y,cat_prob\ncat,0.7\ndog,0.4\ndog,0.2", ()),
        ("y,prob_1,prob_0\n0,0.3,0.7\n1,0.6,0.4\n1,0.8,0.2", ()),
        ("y,p0\n0,0.7\n1,0.4\n1,0.2", ()),
        ("y,lr_pred,lr_proba,knn_pred\n0,0,0.3,1\n1,1,0.6,1\n1,1,0.8,0", ()),
        ("y_true,y_pred\n0,0.3\n1,0.6\n1,0.8", ()),
        ("真实标签,阳性概率\n阳性,0.7\n阴性,0.4\n阴性,0.2", ()),
        ("y,proba\ncat,0.7\ndog,0.4\ndog,0.2", ("--set", "pos_label=cat")),
        ("y,a,b\ncat,0.3,0.7\ndog,0.6,0.4\ndog,0.8,0.2", ("--pred", "a,b", "--set", "labels=dog,cat")),
        ("y,p,split\n0,0.3,test\n1,0.6,test\n1,0.8,test\n1,0.1,train", ("--where", "split=test")),
    ],
    ids=range(13),
)
def test_probabilities_are_matched_by_name(explain, content, flags):
    assert explain(content, "log_loss", *flags) == LOSS


def test_flags(explain):
    table = "a,b,c,d,n\n1,10,2,14,3\n2,20,2,20,1\n"
    assert explain(table, "max_error", "--true", "2", "--pred", "D") == 4
    assert explain(table, "mean_absolute_error", "--true", "a", "--pred", "c", "--weight", "n") == 0.75
    assert (
        explain(table, "mean_absolute_error", "--true", "a,b", "--pred", "c,d", "--set", "multioutput=1,3")
        == 1.625
    )
    assert explain(NUMBERS, "mean_squared_error", "--set", "squared=false") == (0.625 / 4) ** 0.5
    assert explain(CLASSES, "f1_score", "--set", "average=None", "--set", "labels=thé") == [2 / 3]
    assert explain(CLASSES + "Thé,thé\n", "accuracy_score", "--as-is") == 0.4
    assert explain('y_true,y_pred\nA+,A\nA-,A-\n.,","\nA,A\n', "accuracy_score") == 0.5
    assert "not an option" in explain(NUMBERS, "mean_absolute_error", "--set", "k=2")


def test_outputs_are_paired_by_name(explain):
    assert explain(
        "true_x,true_z,pred_z,pred_x\n1,10,12,1\n", "mean_absolute_error", "--set", "multioutput=raw_values"
    ) == [0, 2]


@pytest.mark.parametrize(
    ("format", "start"), [("text", "Max"), ("markdown", "# "), ("latex", "\\doc"), ("html", "<!doc")]
)
def test_the_real_command_reads_standard_input(format, start):
    command = [sys.executable, "-c", "import sys; from metrics_ui.cli import main; sys.exit(main())"]
    out = subprocess.check_output(
        [*command, "explain", "max_error", "-", "--format", format], input=NUMBERS.encode()
    )
    assert out.decode().startswith(start)


def with_sheet_xml(change):
    source, saved = zipfile.ZipFile(io.BytesIO(workbook(ROWS))), io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in source.namelist():
            archive.writestr(name, change(source.read(name)) if "sheet1" in name else source.read(name))
    return saved.getvalue()


@pytest.mark.parametrize(
    ("make", "id"),
    [
        (lambda: bytes(limits.LARGEST_FILE + 1), "large_file"),
        (lambda: b"y,pred\n" + b"0,1\n" * (limits.MOST_ROWS + 1), "many_rows"),
        (lambda: b"\n" * 9_000_000 + b"0,1\n", "many_rows"),
        (lambda: b"0," * 5_000 + b"1\n", "many_columns"),
        (lambda: with_sheet_xml(lambda xml: xml + b" " * limits.LARGEST_UNPACKED), "large_workbook"),
        (lambda: with_sheet_xml(lambda xml: xml.replace(b'r="B5"', b'r="ZZ999999"')), "many_cells"),
    ],
    ids=range(6),
)
def test_limits(make, id):
    with pytest.raises(InputError) as caught:
        parse_file(make())
    assert caught.value.id == f"table.{id}"


def test_too_many_classes(explain):
    assert "1,000 classes" in explain(
        "y,pred\n" + "".join(f"c{n},c{n}\n" for n in range(1001)), "accuracy_score"
    )


PIECES = [
    *',;\t|" \n\n\r[]()=#.-:{}*+\x00\\',
    "y_true",
    "y_pred",
    "p_a",
    "a",
    "0",
    "1",
    "0.5",
    "1,5",
    "猫",
    "f1_score(",
    "np.array(",
    "---",
]


def test_any_text_or_bytes_give_a_table_or_an_input_error():
    rng, tables = random.Random(0), 0
    seeds = [s.encode() if isinstance(s, str) else s for s in SAME_NUMBERS.values()]
    seeds.append(
        b"y_true = [0, 1] * 2\ny_pred = np.array([[.1 .9], [1, 0]])\nlog_loss(y_true, y_pred, labels=[0, 1])"
    )
    for turn in range(3000):
        data = bytearray(rng.choice(seeds) if turn % 3 else b"")
        for _ in range(rng.randrange(1, 5 if data else 25)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(3)] = rng.choice(PIECES).encode() if turn % 7 else rng.randbytes(3)
        try:
            read = (
                parse_file(bytes(data)) if turn % 2 else [parse_text(data.decode(errors="surrogateescape"))]
            )
            found = list(map(imported, read))
        except InputError as error:
            assert error.message("zh")
            continue
        tables += 1
        for dataset in found:
            assert dataset.counts or {len(column) for column in dataset.table.columns} == {len(dataset.table)}
            assert dataset.counts or dataset.models or not is_clear(dataset)
    assert 1000 < tables < 3000


def test_a_table_in_a_code_fence_reads_as_the_table():
    table = parse_file(b"```csv\ny_true,y_pred\n1,0\n2,2\n```\n")[0].content
    assert (list(table.names), [list(column) for column in table.columns]) == (
        ["y_true", "y_pred"],
        [["1", "2"], ["0", "2"]],
    )
