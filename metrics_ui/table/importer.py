"""The panel where files are uploaded and text is pasted."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from metrics_core import InputError
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.records import SPECIAL_KINDS
from metrics_core.registry import METRICS, Metric
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.reading import ENCODINGS
from metrics_core.tables.roles.questions import role_question
from metrics_core.tables.two_files.file_order import solution_first
from metrics_core.tables.two_files.joining import join
from metrics_ui.table.catalogue import RATES
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.importing import clearest_first, imported, is_clear
from metrics_ui.table.kinds import SpecialInput, kind_of
from metrics_ui.table.options import listed
from metrics_ui.table.problems import LONGEST_CELL, Event, Fix, HalfInput, Problem, ProblemError
from metrics_ui.table.source import Source, require_few, which_is_truth
from metrics_ui.table.stated import brought
from metrics_ui.table.user_data import UserData

# Reading an input takes about this many times its size.
_READING_FACTOR = 4
_LONGEST_KEPT_SOURCE = 2**20


@dataclass(frozen=True, slots=True)
class _Half:
    """One of two files that belong together, and the learner's table if it is one already."""

    name: str
    parsed: Parsed
    table: Dataset | None = None


def _half_of(table: Dataset | None) -> _Half:
    if table is None or table.counts:
        raise ProblemError(Phrase("data.two_files.no_first"))
    return _Half(table.name, Parsed(table.table), table)


class Importer:
    """`require_room` raises `ProblemError` unless the server can hold so many more bytes."""

    def __init__(self, data: UserData, require_room: Callable[[int], None]) -> None:
        self.data, self._require_room = data, require_room
        self.is_open = False
        self.complaint: Problem | None = None
        # The page that the learner is on.
        self.page = ""
        # The latest input, kept so that it can be read another way, with a dataset for each of its sheets.
        self._source: Source | None = None
        self._sheets: list[Dataset] = []
        self.encoding = ""
        # Two files of which neither says that it holds the truth.
        self._pair: list[_Half] = []
        # The latest inputs of a special kind, which a second file or an answer may complete.
        self._special: list[Source] = []
        self._is_ordered = False
        # An input that has only one side, such as one mask. The next one like it completes it.
        self._waiting: list[Source] = []
        self._waiting_kind = ""

    @property
    def _metric(self) -> Metric | None:
        return METRICS.get("confusion_matrix" if self.page == RATES.name else self.page)

    @property
    def wanted(self) -> str:
        return self._metric.inputs.kind if self._metric else ""

    @property
    def is_special(self) -> bool:
        return self.wanted in SPECIAL_KINDS

    @property
    def sheets(self) -> list[Dataset]:
        """Empty unless the latest table came from an input that is still held."""
        latest = self.data.latest
        return self._sheets if latest and any(sheet.id == latest.id for sheet in self._sheets) else []

    @property
    def held(self) -> list[object]:
        """What it keeps beside the learner's tables."""
        return [*self._sheets, *self._pair, *self._special, *self._waiting, *filter(None, [self._source])]

    def complain(self, phrase: Phrase, fixes: Sequence[Fix] = ()) -> None:
        self.complaint, self.is_open = Problem(phrase, fixes=fixes), True

    def take(self, sources: Sequence[Source], joins_latest: bool = False) -> str | None:
        """Read one input, or several that belong together. Gives the metric that a pasted call names."""
        self.complaint, self._pair = None, []
        try:
            self._require_room(_READING_FACTOR * sum(len(source.content) for source in sources))
            kind = kind_of(self._metric) if self._metric else None
            require_few(sources, kind.most_files if isinstance(kind, SpecialInput) else 2)
            if self.is_special:
                self._take_special([*self._special[:1], *sources] if joins_latest else list(sources))
                return None
            if len(sources) == 2 or joins_latest:
                halves = [_Half(source.name, source.parse(None)[0]) for source in sources]
                self._join(halves if len(halves) == 2 else [_half_of(self.data.latest), *halves])
                return None
            return self._take_one(sources[0])
        except InputError as error:
            self.complain(error.phrase)
        except ProblemError as error:
            self.complain(error.problem.phrase, error.problem.fixes)
        return None

    def _take_special(self, sources: list[Source], is_ordered: bool = False) -> None:
        self._source, self._sheets, self._special, self._is_ordered = None, [], sources, is_ordered
        if (metric := self._metric) is None or not isinstance(kind := kind_of(metric), SpecialInput):
            return
        is_file = any(isinstance(source.content, bytes) for source in sources)
        name = " + ".join(filter(None, [source.name for source in sources]))[:LONGEST_CELL]
        try:
            dataset = brought(kind, sources, metric, is_ordered)
        except HalfInput:
            if self._waiting and self._waiting_kind == kind.name and len(sources) == 1:
                self._take_special([*self._waiting, *sources])
                return
            self._waiting, self._waiting_kind = sources[:1], kind.name
            raise
        self._put(replace(dataset, origin="imported", name=name, is_private=is_file), [])
        self._special, self._waiting, self.is_open = [], [], False

    @property
    def awaits_second_file(self) -> bool:
        """Whether one input of a special kind could not be read alone."""
        return len(self._special) == 1 and self.complaint is not None and not self.complaint.fixes

    def _take_one(self, source: Source, instead_of: Dataset | None = None) -> str | None:
        found, is_file = source.parse(self._metric), isinstance(source.content, bytes)
        sheets = clearest_first(
            [imported(p, self.wanted, source.name[:LONGEST_CELL], is_file) for p in found]
        )
        title = instead_of and instead_of.table.title
        dataset = next((sheet for sheet in sheets if sheet.table.title == title), sheets[0])
        self._source, self._sheets, self.encoding = source, sheets, found[0].encoding
        self._put(dataset, [instead_of] if instead_of else [])
        is_plain = len(dataset.roles) == 2 or all(role.kind != "ignore" for role in dataset.roles)
        self.is_open = is_file or instead_of is not None or not (is_plain and is_clear(dataset))
        return next(iter(found[0].calls), None)

    def _put(self, dataset: Dataset, replaced: Sequence[Dataset]) -> None:
        # Reading a file again must not undo the edits that were made to it.
        unedited = [table.id for table in replaced if table.origin == "imported" and table.original is None]
        self.data.put_first(self._with_typed_numbers(dataset), self.page, instead_of=unedited)

    def _with_typed_numbers(self, dataset: Dataset) -> Dataset:
        """A history, or the like, that was typed before the table came is meant for it."""
        metric = self._metric
        if metric is None or metric.name in dataset.options:
            return dataset
        typed = TableEditor(metric, self.data).typed_numbers
        if not typed or ("labels" in typed and set(listed(typed["labels"])) != set(dataset.classes)):
            return dataset
        said = [f"{name}={shorten(text, 40, placeholder='…')}" for name, text in typed.items() if text]
        note = Phrase("data.note.kept", names=Code(", ".join(said)))
        table = replace(dataset.table, notes=[*dataset.table.notes, note])
        return replace(dataset, table=table).with_options(metric.name, typed)

    @property
    def other_half(self) -> Dataset | None:
        """The table before the latest, if each of the two has only truths or only predictions."""
        pair = self.data.tables[:2]
        return pair[1] if len(pair) == 2 and all(map(_lacks_a_side, pair)) else None

    def _join(self, pair: list[_Half], is_first_solution: bool | None = None) -> None:
        first, second = pair
        if is_first_solution is None:
            is_first_solution = solution_first(first.parsed, second.parsed, (first.name, second.name))
        if is_first_solution is None:
            self._pair = pair
            raise which_is_truth([half.name for half in pair])
        submission, solution = pair[::-1] if is_first_solution else pair
        joined = join(submission.parsed, solution.parsed, self.wanted)
        name = " + ".join(filter(None, [submission.name, solution.name]))[:LONGEST_CELL]
        self._source, self._sheets, self._pair, self.is_open = None, [], [], True
        self._put(imported(joined, self.wanted, name, is_private=True), [h.table for h in pair if h.table])

    def rest(self) -> None:
        """A long input is not held twice once its preview has been closed."""
        if not self.is_open:
            self._special, self._waiting = [], []
        if not self.is_open and self._source and len(self._source.content) > _LONGEST_KEPT_SOURCE:
            self._source, self._sheets = None, []

    def handle(self, event: Event) -> None:
        self.complaint = None
        try:
            self._handle(event)
        except InputError as error:
            self.complain(error.phrase)
        except ProblemError as error:
            self.complain(error.problem.phrase, error.problem.fixes)
        self.rest()

    def _handle(self, event: Event) -> None:
        latest, source = self.data.latest, self._source if self.sheets else None
        match event:
            case {"what": "toggle"}:
                self.is_open = not self.is_open
            case {"what": "forget"} if latest:
                self.data.remove(latest.id, self.page)
                self._source, self._sheets, self._pair = None, [], []
            case {"what": "earlier", "text": str(id)} if (
                table := self.data.table(id)
            ) and table.origin != "example":
                self.data.put_first(table, self.page)
            case {"what": "solution", "first": bool(is_first)} if self._pair:
                self._join(self._pair, is_first)
            case {"what": "solution", "first": bool(is_first)} if len(self._special) == 2:
                self._take_special(self._special[::-1] if is_first else self._special, is_ordered=True)
            case {"what": "predictions_file", "index": int(n)} if 0 <= n < len(files := self._special):
                self._take_special([files[n], *files[:n], *files[n + 1 :]], is_ordered=True)
            case {
                "what": "true" | "predicted" | "sheet_named" | "layout" | "setting" as what,
                "text": str(text),
            } if self._special:
                field = "sheet" if what == "sheet_named" else what
                answered = [replace(source, **{field: text}) for source in self._special]  # type: ignore[arg-type]
                self._take_special(answered, self._is_ordered)
            case {"what": "join_earlier"} if earlier := self.other_half:
                self._join([_half_of(earlier), _half_of(latest)])
            case {"what": "sheet", "text": str(text)} if source and int(text) < len(self._sheets):
                sheet = self._sheets[int(text)]
                self._put(self.data.table(sheet.id) or sheet, self.data.tables[:1])
            case {"what": "header", "text": str(text)} if source:
                self._take_one(replace(source, has_header=text == "True"), latest)
            case {"what": "encoding", "text": str(text)} if source and text in ENCODINGS:
                self._take_one(replace(source, encoding=text), latest)


def _lacks_a_side(dataset: Dataset) -> bool:
    """Whether it is a file of only truths or only predictions."""
    asked = role_question(dataset.parsed) if dataset.origin == "imported" else None
    return asked is not None and not asked.answers
