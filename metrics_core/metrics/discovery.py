"""Finds the modules of every family, so that no list of metrics has to be kept."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

# A score has no need of these, so they are imported only when they are asked for.
_EXTRAS = ("mistakes", "conventions", "neighbours", "generators")


def family_modules(extra: str = "") -> Iterator[tuple[str, ModuleType]]:
    """Each family's modules with its name, `records` first; or only those whose name ends in `extra`."""
    for family in iter_modules([str(Path(__file__).parent)]):
        if family.ispkg:
            package = import_module(f"{__package__}.{family.name}")
            names = sorted((found.name for found in iter_modules(package.__path__)), key="records".__ne__)
            for name in names:
                if name.endswith(extra) if extra else not name.endswith(_EXTRAS):
                    yield family.name, import_module(f"{package.__name__}.{name}")


def gathered(extra: str) -> dict[str, Any]:
    """The `MISTAKES` or the `GENERATORS` of all the families, by metric."""
    tables = [getattr(module, extra.upper(), {}) for _, module in family_modules(extra)]
    return {name: entry for table in tables for name, entry in table.items()}
