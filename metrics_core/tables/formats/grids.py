"""Grids of numbers, such as masks and boxes: as typed, as NumPy and PyTorch print them, or in a file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.errors import InputError, shown
from metrics_core.inputs.masks import shape_text
from metrics_core.tables.formats.numpy_files import arrays_in
from metrics_core.tables.formats.recognition import file_format
from metrics_core.tables.limits import require_file_size, require_paste_size
from metrics_core.tables.reading import decoded, parse_file

MOST_PIXELS = 2048 * 2048
_MOST_GRIDS = 64
_MOST_LINES = 100_000
_DEEPEST = 5
_NUMBER = r"[-+]?(?:\d++(?:\.\d*+)?|\.\d+)(?:[eE][-+]?\d+)?"
_STARTS_WITH_NUMBER = re.compile(rf"""[\s,;|"']*(?:{_NUMBER}|(?i:nan))(?:[\s,;|"']|$)""")
# Two or more in a row. One alone may be a title, such as "true".
_TRUTH_VALUES = re.compile(r"(?i)\b(?:true|false)(?:[ ,;\t]+(?:true|false))+\b|(?<=\[) ?(?:true|false)(?=\])")
_BEFORE_SHAPE = re.compile(r"(Size\(|size=\(?|shape\W*)$")
_PROMPT = re.compile(r"(?m)^[ \t]*(?:>>>|In ?\[[\d ]*\]:|Out ?\[\d*\]:)")
_SUBSCRIPT = re.compile(r"\[(?<=\w\[)\d\]")
_PRINTED = re.compile(r"\bprint\((\w+)[\w.()]*\)")
# What a printout has before and after its numbers, and the calls that print it.
_TRAPPINGS = re.compile(
    r"\b(?:dtype|device|grad_fn|requires_grad|shape)=(?:\([\d, ]*\)|[^\s,)]*)|\bnumpy="
    r"|\b(?:\w+\.)?(?:(?:as)?array|\w*[tT]ensor|print|display)[(:]|\.(?:cpu|numpy|tolist)\(\)"
)
_SEPARATORS = str.maketrans(",;|\"'", "     ")


class Grid(NamedTuple):
    """Rows of numbers, and the words that stood before them. A stack's layers lie one under another."""

    title: str
    values: Array
    layers: int = 1


def grid_error(id: str, **facts: Any) -> InputError:
    return InputError(f"grid.{id}", "file", **facts)


def _require_size(pixels: int, lines: int = 0) -> None:
    if pixels > MOST_PIXELS or lines > _MOST_LINES:
        raise grid_error("large", most=f"{MOST_PIXELS:,}", lines=f"{_MOST_LINES:,}")


def number_rows(lines: Sequence[str]) -> Array:
    """The array of some lines of space-separated numbers."""
    _require_size(len(lines) * len(lines[0].split()), len(lines))
    try:
        if all(map(str.strip, lines)):
            return np.loadtxt(lines, ndmin=2, comments=None)
    except ValueError:
        pass
    width = len(lines[0].split())
    for row, line in enumerate(lines, start=1):
        cells = line.split()
        if odd := next((cell for cell in cells if not re.fullmatch(_NUMBER, cell, re.ASCII)), None):
            raise grid_error("not_a_number", line=row, value=shown(odd))
        if len(cells) != width:
            raise grid_error("ragged", line=row, count=len(cells), width=width)
    raise grid_error("none")


def _titles(words: str) -> list[str]:
    """The lines of words before a grid, without the code around a name."""
    lines = _TRAPPINGS.sub("", words[-1_000:]).splitlines()
    return [line.strip(" \t<>(),")[-80:] for line in lines if re.search(r"[^\W\d]", line)]


def _bracketed(text: str) -> Iterator[Grid]:
    depth = start = end = 0
    waiting = ""
    for count, bracket in enumerate(re.finditer(r"[\[\]]", text)):
        _require_size(0, count // 4)
        start = start if depth else bracket.start()
        depth += 1 if bracket[0] == "[" else -1
        if not 0 <= depth <= _DEEPEST:
            raise grid_error("brackets")
        if not depth:
            title, body, end = text[end:start], text[start : bracket.end()], bracket.end()
            if "..." in body:
                raise grid_error("shortened")
            # MATLAB separates its rows with semicolons.
            innermost = re.findall(r"\[([^\[\]]*)\]", body)
            rows = [row for inner in innermost for row in inner.split(";") if row.strip()]
            if rows and not _BEFORE_SHAPE.search(title[-20:]):
                values = number_rows([" ".join(row.translate(_SEPARATORS).split()) for row in rows])
                layers = len(re.findall(r"\][\s,]*\][\s,]*(?=\[)", body)) + 1
                titles = _titles(title) or [waiting]
                # A notebook's cell prints both, after all its lines of code.
                if len(printed := _PRINTED.findall(title[-1_000:])) == 2:
                    titles, waiting = printed[:1], printed[1]
                elif both := re.fullmatch(r"(\w+), ?(\w+)", titles[-1]):
                    titles, waiting = [both[1]], both[2]
                yield Grid(titles[-1], values, layers)
    if depth:
        raise grid_error("brackets")


def _without_numbering(lines: list[str]) -> list[str]:
    """pandas numbers the columns above a grid, and the rows before it, unless told not to."""
    top = lines[0].split()
    if len(lines) < 2 or top != [str(n) for n in range(len(top))]:
        return lines
    rest = [[*line.split(None, 1), "", ""] for line in lines[1:]]
    if len(lines[1].split()) == len(top) + 1 and all(row[0] == str(n) for n, row in enumerate(rest)):
        return [row[1] for row in rest]
    is_header = (len(top) > 4 and number_rows(lines[1:]).max() != len(top) - 1) or len(top) > 32
    return lines[1:] if is_header else lines


def _require_no_gaps(lines: Sequence[str]) -> None:
    """An empty cell would shift its neighbours. A column that is empty all the way down does no harm."""
    # pandas leaves its corner empty.
    lines = lines[1:] if re.match(r"[,;\t]0[,;\t]1\b", lines[0]) else lines
    if any(line[0] in ",;\t" or ",," in line or ";;" in line or "\t\t" in line for line in lines):
        filled = [[bool(cell.strip()) for cell in re.split("[,;\t]", line.rstrip(",;"))] for line in lines]
        if any(each != filled[0] for each in filled):
            raise grid_error("gap")


def _plain_grid(title: str, lines: list[str]) -> Grid:
    if len(lines[0]) > 1 and all(line.lstrip().isdecimal() and len(line) == len(lines[0]) for line in lines):
        _require_size(len(lines) * len(lines[0]))
        return Grid(title, number_rows([" ".join(line.lstrip()) for line in lines]))
    if ";" in lines[0] or "\t" in lines[0]:
        # The commas are then decimal commas.
        lines = [re.sub(r"(?<=\d),(?=\d)", ".", line) for line in lines]
    _require_no_gaps(lines)
    return Grid(title, number_rows(_without_numbering([line.translate(_SEPARATORS) for line in lines])))


def _unbracketed(text: str) -> Iterator[Grid]:
    """Grids between blank lines or lines of words. A line may begin with a name, as in `true: 0 0 2 2`."""
    title, lines, all_lines = "", list[str](), text.splitlines()
    _require_size(0, len(all_lines) // 2)
    for line in [*[line.rstrip().lstrip(" ") for line in all_lines], ""]:
        if _STARTS_WITH_NUMBER.match(line):
            lines.append(line)
            continue
        if lines:
            yield _plain_grid(title, lines)
            title, lines = "", []
        named = re.match(r"([^\W\d][\w ]{0,40}?) ?[:=,;\t(]+ ?\(?(?=[-\d.])", line)
        if named:
            title, lines = f"{title} {named[1]}"[-80:], [line[named.end() :].rstrip(")")]
        elif line.strip(",;"):
            title = "".join(_titles(line)) if "(" in line else line[-80:]


def grids_in_text(text: str) -> list[Grid]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("、", ",").replace("\ufeff", "")
    if any(word in text for word in ("rue", "alse", "RUE", "ALSE")):
        text = _TRUTH_VALUES.sub(lambda row: re.sub("(?i)false", "0", re.sub("(?i)true", "1", row[0])), text)
    text = _SUBSCRIPT.sub("", _PROMPT.sub("", text) if ">>>" in text or "]:" in text else text)
    grids = list(islice((_bracketed if "[" in text else _unbracketed)(text), _MOST_GRIDS + 1))
    if not 0 < len(grids) <= _MOST_GRIDS:
        raise grid_error("many" if grids else "none")
    return grids


def _of_array(title: str, array: Array) -> Grid:
    if array.dtype.kind not in "biuf" or not array.size:
        raise grid_error("none")
    array = np.atleast_2d(array.squeeze()) if array.ndim != 2 else array
    if array.ndim > 2 and array.shape[-1] <= 4 < array.shape[-2]:
        raise grid_error("colours", shape=shape_text(array.shape))
    return Grid(title, array.reshape(-1, array.shape[-1]), array[..., 0, 0].size)


def grids_in(content: bytes | str, encoding: str | None = None) -> list[Grid]:
    """The grids in a file's bytes or in pasted text, of which there is at least one."""
    if isinstance(content, str):
        require_paste_size(content)
        return grids_in_text(content.encode(errors="replace").decode())
    require_file_size(len(content))
    name = file_format(content)
    if name == "text":
        return grids_in_text(decoded(content, encoding)[0])
    if name == "npy" or (name == "zip" and b".npy" in content[:300]):
        arrays = arrays_in(content, lambda shape, _: _require_size(int(np.prod(shape, dtype=float))))
        return [_of_array(title, array) for title, array in arrays.items()]
    if name == "image":
        raise grid_error("image")
    grids = []
    for sheet in parse_file(content, has_header=False):
        rows = zip(*getattr(sheet.content, "columns", ()), strict=True)
        grids += grids_in_text("\n".join([sheet.title + ":", *map("\t".join, rows)]))
    return grids
