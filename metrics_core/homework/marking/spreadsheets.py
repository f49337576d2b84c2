"""Tables as CSV and xlsx, in which a name can never be taken for a formula."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from html import escape

from metrics_core.homework.archives import xml_bytes, zipped

Rows = Sequence[Sequence[str | float | None]]

# Where the list separator is a semicolon, a spreadsheet starts a new cell after one, even within quotes.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[-=+@＝＋－＠])")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
# Style 1 has the number format Text, which keeps 007 and 2/3 as they are typed.
_STYLES = (
    f'<styleSheet {_MAIN}><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>'
    '<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="2"><xf numFmtId="0" xfId="0"/>'
    '<xf numFmtId="49" xfId="0" applyNumberFormat="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def csv_bytes(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs. An apostrophe goes before text that could start a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            _FORMULA.sub("'", cell) if isinstance(cell, str) else None if cell is None else f"{cell:g}"
            for cell in row
        ]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cell(row: int, column: int, value: str | float) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    if isinstance(value, str):
        return f'<c r="{letters}{row}" s="1" t="inlineStr"><is><t>{escape(value, False)}</t></is></c>'
    return f'<c r="{letters}{row}"><v>{value:g}</v></c>'


def _relationships(**targets: str) -> str:
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def xlsx_bytes(rows: Rows, title: str, is_form: bool = False) -> bytes:
    """A workbook of one sheet, under a header that stays in view. A form's empty cells take text too."""
    data = "".join(
        f'<row r="{line}">'
        + "".join(_cell(line, n, value) for n, value in enumerate(row, start=1) if value not in (None, ""))
        + "</row>"
        for line, row in enumerate(rows, start=1)
    )
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{20 if n <= 2 else 9}" customWidth="1" style="{int(is_form)}"/>'
        for n in range(1, len(rows[0]) + 1)
    )
    types = {"workbook": "sheet.main", "worksheets/sheet1": "worksheet", "styles": "styles"}
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        + "".join(
            f'<Override PartName="/xl/{p}.xml" ContentType="{_TYPE}.{t}+xml"/>' for p, t in types.items()
        )
        + "</Types>",
        "_rels/.rels": _relationships(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>'
        f'<sheet name="{escape(title)}" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _relationships(worksheet="worksheets/sheet1.xml", styles="styles.xml"),
        "xl/styles.xml": _STYLES,
        "xl/worksheets/sheet1.xml": f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{widths}</cols><sheetData>{data}</sheetData></worksheet>",
    }
    return zipped({name: xml_bytes(text) for name, text in files.items()})
