"""The lessons that were published with a static site, each of which is a page of its own."""

from __future__ import annotations

import json
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from metrics_core.locales import Text, add_prose
from metrics_ui.pages.markup import render


class Published(NamedTuple):
    title: str
    # The introduction, as plain text.
    summary: str
    # The lesson's file.
    text: str


# Only the static site has this file. Its builder fills `PUBLISHED` itself.
FILE = Path(__file__).with_name("published.json")
PUBLISHED: dict[str, Published] = {
    name: Published(*fields)
    for name, fields in (json.loads(FILE.read_bytes()) if FILE.exists() else {}).items()
}


def words_of(name: str) -> tuple[str, str]:
    """The keys of a lesson's title and summary, as its page needs them."""
    add_prose(name, {"title": Text(PUBLISHED[name].title), "meaning": Text(PUBLISHED[name].summary)})
    return f"{name}.title", f"{name}.meaning"


@lru_cache(maxsize=8)
def _listing(lessons: tuple[tuple[str, Published], ...], lang: str) -> str:
    return render("published", lang, lessons=lessons)


def published_html(lang: str) -> str:
    return _listing(tuple(PUBLISHED.items()), lang)
