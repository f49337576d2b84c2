"""What every page gives its session: a layout, the HTML and drawings that fill it, and its address."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from metrics_ui.table.importer import Importer
from metrics_ui.table.problems import Event, Problem
from metrics_ui.table.source import Source

# Each is called apart, so that a fault in one leaves the rest of the page.
Writers = dict[str, Callable[[], str]]


@dataclass(frozen=True, slots=True)
class Context:
    """What a page needs to know about its tab."""

    lang: str
    importer: Importer
    # The key of the sentence that says why a reload would lose some data, if it would.
    storage_warning: str
    is_embedded: bool
    # The page's whole address as others can open it, either by itself or for an iframe.
    link: Callable[[bool], str]
    # "server" or "browser".
    host: str


def url_number(text: str) -> int | None:
    """A whole number in a field of an address, which may hold anything."""
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else None


class Page(ABC):
    # Its address, and the template in templates/layouts/ that places its regions and charts.
    name: str
    layout: str
    # The keys of its title and of a sentence about it.
    title: str
    description: str
    # The `do` of each event that it takes.
    events: frozenset[str]
    # The session keeps it up to date.
    lang: str

    @abstractmethod
    def handle(self, event: Event) -> None: ...

    @abstractmethod
    def regions(self, context: Context) -> Writers:
        """The HTML of each region of the layout. An empty one takes no room."""

    def charts(self) -> Writers:
        """The drawing of each chart of the layout, or an empty string."""
        return {}

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        """The fields after the `#`."""
        return {}

    def from_url(self, fields: Mapping[str, str]) -> None:
        return

    def saved(self) -> object:
        """What the tab's storage keeps under the page's name, as JSON. None if there is nothing."""
        return None

    def resume(self, kept: object) -> None:
        """Take back what `saved` gave, which may since have been damaged."""
        return

    def file_for(self, event: Event) -> dict[str, str] | None:
        """What a `download` event asks for: a file's `name`, and its `text` or its bytes in `base64`."""
        return None

    def take_files(self, purpose: str, sources: list[Source]) -> None:
        """The files chosen in a field whose `data-purpose` is `page:PURPOSE`."""
        return

    @property
    def history_key(self) -> str:
        """When it changes, the browser's history gets an entry that Back returns from."""
        return ""

    @property
    def question(self) -> Problem | None:
        """What the page has to ask about the learner's data."""
        return None

    def work(self) -> bool:
        """Take any long job a little further. Whether there is more of it."""
        return False

    def finished_files(self) -> list[dict[str, str]]:
        """The downloads that `work` has completed. Each is given once."""
        return []

    def rest(self) -> None:
        """Let go of whatever can be worked out again."""
        return
