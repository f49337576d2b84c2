"""A zip file is read as xlsx or refused as what it is, before it can ask for much memory."""

import io
import zipfile

import openpyxl
import pytest

from metrics_core import InputError
from metrics_core.tables.formats.workbook import sheets
from metrics_core.tables.table import table_of

ROWS = [["y_true", "y_pred"], [1.5, 2], [3, 4]]
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


def zipped(parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def parts(formatted=(), margin=0):
    book = openpyxl.Workbook()
    for row in [[]] * margin + ROWS:
        book.active.append([None] * margin + row)
    for place in formatted:
        book.active[place].number_format = "0.00"
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def with_rows(xml, **more):
    found = parts()
    return found | {SHEET: found[SHEET].replace("</sheetData>", f"{xml}</sheetData>")} | more


def read(parts):
    [(_, columns)] = sheets(zipped(parts))
    table = table_of(columns)
    return table.lines.tolist(), list(map(list, table.columns))


@pytest.mark.parametrize("places", [["A1048576"], ["XFD1"], ["XFD1048576", "C2"]])
def test_a_format_far_away_is_not_data(places):
    assert read(parts(places)) == ([2, 3], [["1.5", "3"], ["2", "4"]])


def test_rows_keep_their_numbers_below_a_margin():
    assert read(parts(margin=3)) == ([5, 6], [["1.5", "3"], ["2", "4"]])


def test_cells_need_no_references():
    found = with_rows("<row><c><v>5</v></c><c><v>6</v></c></row>")
    assert read(found) == ([2, 3, 4], [["1.5", "3", "5"], ["2", "4", "6"]])


def test_a_long_sheet_is_read_whole():
    rows = "".join(f'<row r="{n}"><c r="B{n}"><v>{n}</v></c></row>' for n in range(4, 60_000))
    assert read(with_rows(rows))[1][1][2:] == list(map(str, range(4, 60_000)))


def open_document(kind):
    cell = '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="9"/>'
    row = f'<table:table-row table:number-rows-repeated="9">{cell}</table:table-row>'
    return {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="a">{row}</table:table>',
    }


def one_string_in(cells, length):
    rows = '<row><c t="s"><v>0</v></c></row>' * cells
    return with_rows(rows, **{STRINGS: f"<sst><si><t>{'x' * length}</t></si></sst>"})


REFUSED = [
    (lambda: open_document("spreadsheet"), "ods"),
    (lambda: open_document("spreadsheet") | {"xl/workbook.xml": "<"}, "bad_workbook"),
    (lambda: open_document("text"), "document"),
    (lambda: {"xl/workbook.bin": "", "xl/worksheets/sheet1.bin": ""}, "xlsb"),
    (lambda: {"word/document.xml": "<w:document/>"}, "document"),
    (lambda: {"Index/Document.iwa": ""}, "iwork"),
    (lambda: {"y_true.npy": "", "y_pred.npy": ""}, "npz"),
    (lambda: {"results.csv": "y_true,y_pred\n1,1\n"}, "zip"),
    (lambda: with_rows('<row><c r="A1048576"><v>1</v></c></row>'), "many_rows"),
    (lambda: with_rows('<row><c r="XFD4"><v>1</v></c></row>'), "many_columns"),
    (lambda: with_rows("<row><c s='0' r = 'ZZ99999'><v>1</v></c></row>"), "many_cells"),
    (lambda: with_rows(f'<row r="99999">{"<c/>" * 999}<c><v>1</v></c></row>'), "many_cells"),
    (lambda: with_rows('<row><c r="S999999"><v>1</v></c></row>'), "stray_cells"),
    (lambda: one_string_in(cells=9_000, length=32_000), "large_workbook"),
    (lambda: with_rows("", **{STRINGS: '<sst uniqueCount="99999999999"></sst>'}), "bad_workbook"),
    (lambda: with_rows("<row><c><v>1</c>"), "bad_workbook"),
]


@pytest.mark.parametrize(("make", "id"), REFUSED, ids=[id for _, id in REFUSED])
def test_refusals_name_their_cause(make, id):
    with pytest.raises(InputError) as caught:
        read(make())
    assert caught.value.id == f"table.{id}" and caught.value.message("zh") != caught.value.message("en")
