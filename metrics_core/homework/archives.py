"""XML files and zip archives, of which quizzes and workbooks are made."""

from __future__ import annotations

import io
import re
import zipfile

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_bytes(body: str) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_NOT_IN_XML.sub("", body)}\n'.encode()


def zipped(files: dict[str, bytes]) -> bytes:
    """The entries have no date, so the same files give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=3)
    return packed.getvalue()
