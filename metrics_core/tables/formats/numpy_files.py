"""NumPy's .npy and .npz files. A header is checked before its array is read, and pickles never are."""

from __future__ import annotations

import io
import math
import tokenize
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.errors import InputError
from metrics_core.tables.formats.fields import Field, cell_text, field_of
from metrics_core.tables.formats.records import parsed_fields
from metrics_core.tables.formats.wanted import takes_counts
from metrics_core.tables.limits import LARGEST_UNPACKED, refusal, require_shape
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.printed.counts import bare_counts

_DAMAGE = (ValueError, TypeError, SyntaxError, LookupError, OverflowError, EOFError, OSError, RuntimeError)
_ARCHIVE_DAMAGE = (zipfile.BadZipFile, zlib.error, tokenize.TokenError)
_MOST_ARRAYS = 50


# Raises `InputError` for an array that cannot be used. Its arguments are the array's shape with the number
# of fields appended, and the number of columns before the array.
ShapeCheck = Callable[[tuple[int, ...], int], None]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_DAMAGE, *_ARCHIVE_DAMAGE):
        raise refusal("bad_npy") from None


def arrays_in(data: bytes, check: ShapeCheck) -> dict[str, Array]:
    """The arrays by name, without their axes of length 1."""
    with _refusing_damage(), warnings.catch_warnings(action="ignore"):
        return _archive(data, check) if data.startswith(b"PK") else {"": _array(io.BytesIO(data), 0, check)}


def _require_table(shape: tuple[int, ...], columns_so_far: int) -> None:
    *shape_of_rows, width = shape
    if sum(length != 1 for length in shape_of_rows) > 2:
        raise refusal("npy_dimensions", shape=" × ".join(map(str, shape_of_rows[:8])))
    rows, *others = [length for length in shape_of_rows if length != 1] or [1]
    require_shape(rows, columns_so_far + width * math.prod(others))


def parsed_numpy(data: bytes, wanted: str = "") -> Parsed:
    arrays = arrays_in(data, _require_table)
    with _refusing_damage():
        first = next(iter(arrays.values()))
        if len(arrays) == 1 and first.ndim == 2 and first.size <= 10_000 and first.dtype.kind in "iuf":
            cells = [list(map(cell_text, row)) for row in first.tolist()]
            if takes_counts(wanted) and (counts := bare_counts(cells)):
                return Parsed(counts, kind="classes")
        return parsed_fields([field for item in arrays.items() for field in _fields(*item)], wanted)


def _archive(data: bytes, check: ShapeCheck) -> dict[str, Array]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    entries = archive.infolist()
    if {"indptr.npy", "format.npy"} & set(archive.namelist()):
        raise refusal("is.sparse")
    if len(entries) > _MOST_ARRAYS or sum(entry.file_size for entry in entries) > LARGEST_UNPACKED:
        raise refusal("large_npz", count=_MOST_ARRAYS, limit=LARGEST_UNPACKED >> 20)
    arrays: dict[str, Array] = {}
    for entry in entries:
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refusal("bad_npy")
        with archive.open(entry) as stream:
            array = _array(stream, sum(other[:1].size for other in arrays.values() if other.ndim), check)
        if array.ndim:
            arrays[entry.filename.removesuffix(".npy")] = array
    if not arrays:
        raise refusal("empty")
    return arrays


def _array(stream: IO[bytes], columns_so_far: int, check: ShapeCheck) -> Array:
    is_first_version = np.lib.format.read_magic(stream) == (1, 0)
    read_header = (
        np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
    )
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise refusal("npy_objects")
    width = (
        sum(math.prod(dtype[name].shape) for name in dtype.names) if dtype.names else math.prod(dtype.shape)
    )
    check((*shape, width), columns_so_far)
    if math.prod(shape) * dtype.itemsize > LARGEST_UNPACKED:
        raise refusal("bad_npy")
    stream.seek(0)
    array: Array = np.lib.format.read_array(stream, allow_pickle=False)
    # One long row is a list, as one column is.
    return np.atleast_1d(array.squeeze()) if array.ndim else array


def _fields(name: str, array: Array) -> list[Field]:
    if array.dtype.names:
        return [field for key in array.dtype.names for field in _fields(key, array[key])]
    if array.dtype.kind not in "biufUS":
        raise refusal("npy_objects")
    if array.dtype.kind == "U":
        # NumPy takes any four bytes for a character, so each is checked here.
        array.tobytes().decode("utf-32-be" if array.dtype.str[0] == ">" else "utf-32-le")
    array = np.strings.decode(array, "utf-8") if array.dtype.kind == "S" else array
    return [field_of("" if name.startswith("arr_") else name, array)]
