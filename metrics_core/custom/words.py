"""The words of a formula's page, made from its name, its docstring and whatever else its author gave."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from metrics_core.locales import Text, Words
from metrics_core.metrics.records import Option


def _as_words(name: str) -> str:
    spaced = name.replace("_", " ").strip()
    return spaced[:1].upper() + spaced[1:]


def lesson(
    function: Callable[..., Any],
    title: Words,
    meaning: Words,
    examples: Sequence[str],
    options: Sequence[Option],
) -> dict[str, Any]:
    """What a file in `locales/*/lessons/` would hold. The docstring's later paragraphs say when to use it."""
    paragraphs = [" ".join(text.split()) for text in (inspect.getdoc(function) or "").split("\n\n")]
    titles = [*map(Text.of, examples)] or [Text.at("custom.example")]
    return {
        "title": Text.of(title, _as_words(function.__name__)),
        "meaning": Text.of(meaning, paragraphs[0]),
        "use": Text(" ".join(paragraphs[1:])),
        "range": Text(""),
        "reading": Text(""),
        "misleads": Text(""),
        "synonyms": [],
        "examples": {str(n): {"title": text, "point": Text("")} for n, text in enumerate(titles, start=1)},
        "options": {o.name: {"title": Text(_as_words(o.name)), "help": Text("")} for o in options},
    }
