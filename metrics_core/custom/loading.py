"""Adds the metrics in a teacher's Python file to the catalogue."""

from __future__ import annotations

import runpy
import traceback
from collections.abc import Collection
from pathlib import Path

from metrics_core.locales import files
from metrics_core.registry import METRICS, OWN, formulas_in, register

# The file that was loaded, for the static site to take along.
LOADED: list[Path] = []


class LoadError(Exception):
    """A file of metrics cannot be used. The message says where and why."""


def _described(error: Exception, path: Path) -> str:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"{path}, line {error.lineno}: {error.msg}"
    place = f"{path}, line {lines[-1]}" if lines else str(path)
    return f"{place}: {error}"


def load_metrics(path: Path, taken: Collection[str] = ()) -> list[str]:
    """Run the file, try each metric on its examples, and register them all. Gives their names.

    `taken` are further names that no metric may have.
    """
    if not path.is_file():
        raise LoadError(f"There is no file {path}.")
    try:
        namespace = runpy.run_path(str(path), run_name="own_metrics")
        records = [function.record for function in formulas_in(namespace)]
        for record in records:
            for example in record.examples:
                record.solve(example).to_text()
    except Exception as error:
        raise LoadError(_described(error, path)) from error
    if not records:
        raise LoadError(f'{path} has no metric. Put @mc.metric("regression") or the like above a function.')
    names = [record.name for record in records]
    for name in names:
        if name in METRICS or name in files("en") or name in taken or names.count(name) > 1:
            raise LoadError(f"{path}: the name {name} is already in use. Give the function another.")
        if not (name.isascii() and name.isidentifier() and name[0].isalpha()):
            raise LoadError(f"{path}: {name} cannot be a page's address. Use Latin letters, and a title=.")
    register(OWN, namespace)
    LOADED.append(path)
    return names
