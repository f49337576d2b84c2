"""Files that come in parts, each with an event of its own. They stay in memory, and never touch a disk."""

from __future__ import annotations

from metrics_core.locales import Phrase
from metrics_core.tables.limits import LARGEST_FILE, refusal
from metrics_ui.app.tab import Tab
from metrics_ui.table.problems import Event, ProblemError
from metrics_ui.table.source import Source

_MOST_UPLOADS = 10


def take_part(tab: Tab, key: str, size: int, offset: int, part: bytes | None) -> None:
    """`part` is None if the browser could not read it, which leaves the file short."""
    if offset == 0 and len(tab.uploads) < _MOST_UPLOADS:
        tab.uploads[key] = bytearray()
    content = tab.uploads.get(key)
    if isinstance(content, bytearray) and part and len(content) == offset <= LARGEST_FILE - len(part):
        try:
            tab.require_room(max(size - offset, len(part)))
            content += part
        except ProblemError as error:
            tab.uploads[key] = error.problem.phrase


def finished(tab: Tab, files: list[Event]) -> list[Source] | Phrase:
    """The files that an event names, or why they cannot be read."""
    uploads, tab.uploads = tab.uploads, {}
    if any(file["size"] > LARGEST_FILE for file in files):
        return refusal("large_file", limit=LARGEST_FILE >> 20).phrase
    sources = []
    for file in files:
        content = uploads.pop(file["key"], bytearray())
        if isinstance(content, Phrase):
            return content
        if len(content) != file["size"]:
            return Phrase("data.not_received")
        sources.append(Source(file["name"], bytes(content)))
    return sources
