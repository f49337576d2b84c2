"""Which lesson a visitor has open, by its address, and their progress on the path of walkthroughs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import deepcopy

from metrics_core.locales import Phrase
from metrics_ui.lessons import files
from metrics_ui.lessons.model import Lesson, LessonError, Record, lesson_of
from metrics_ui.lessons.walkthroughs import Walkthrough, walkthroughs
from metrics_ui.pages.learn.part_table import PartTable
from metrics_ui.pages.learn.player import Player
from metrics_ui.pages.metric.projector import Place
from metrics_ui.pages.page import url_number
from metrics_ui.pages.progress import Progress
from metrics_ui.table.problems import Event, ProblemError


class LearnState(Player):
    """With `pinned`, it plays that lesson and no other."""

    def __init__(self, progress: Progress | None = None, pinned: Record | None = None) -> None:
        super().__init__()
        self.progress, self.is_pinned = progress or Progress(), pinned is not None
        # Gives the record of the draft, or of the opened file, with an id.
        self.draft_record: Callable[[str], Record | None] = lambda id: None
        # The field of the address that names the lesson: `walk`, `lesson`, `draft` or `file`.
        self.origin: dict[str, str] = {}
        # A teacher's lesson, with its record and its digest.
        self._own: tuple[Lesson, Record, str] | None = None
        if pinned is not None:
            self._open(pinned, {})

    @property
    def walk(self) -> str:
        return self.origin.get("walk", "")

    @property
    def walkthrough(self) -> Walkthrough | None:
        return walkthroughs()[self.walk] if self.walk else None

    @property
    def lesson(self) -> Lesson | None:
        if walkthrough := self.walkthrough:
            return walkthrough.lesson(self.lang)
        return self._own[0] if self._own else None

    @property
    def record(self) -> Record | None:
        """A copy of the lesson in view."""
        if walkthrough := self.walkthrough:
            return walkthrough.record(self.lang)
        return deepcopy(self._own[1]) if self._own else None

    @property
    def lesson_key(self) -> str:
        """A lesson that has been changed is another one, so that no old answer is marked against it."""
        return f"lesson_{self._own[2]}" if self._own else f"walk_{self.walk}"

    @property
    def kept_table(self) -> tuple[str, PartTable | None]:
        """The table that the learner can edit, and the name under which their tab keeps it."""
        part = self.part
        return (f"learn/{part.key}", self.table) if part and not self.is_locked else ("learn", None)

    @property
    def guesses(self) -> dict[str, str]:
        return self.answers.guesses

    def stops_done(self, walkthrough: Walkthrough) -> int:
        return sum(key in self.progress for key in walkthrough.keys(self.lang))

    def first_to_do(self, walkthrough: Walkthrough) -> int:
        """The number of its first unanswered part, or 1 if it is finished."""
        return next(
            (n for n, key in enumerate(walkthrough.keys(self.lang), 1) if key not in self.progress), 1
        )

    def is_finished(self, walkthrough: Walkthrough) -> bool:
        return self.stops_done(walkthrough) == len(walkthrough.keys(self.lang))

    @property
    def up_next(self) -> Walkthrough | None:
        """The first walkthrough that is half done, or else the first that has not been begun."""
        unfinished = [each for each in walkthroughs().values() if not self.is_finished(each)]
        return min(unfinished, key=lambda each: not self.stops_done(each), default=None)

    def reveal(self, given: str) -> None:
        super().reveal(given)
        if self.walk and (part := self.part) and part.key in self.answers.given:
            self.progress.add(part.key)

    def resume_guesses(self, kept: object) -> None:
        self.answers.resume_guesses(kept)
        for key in self.guesses:
            walkthrough = walkthroughs().get(key.removeprefix("walk_").partition(".")[0])
            if walkthrough and key in walkthrough.keys(self.lang):
                self.progress.add(key)

    def saved(self) -> object:
        return self.answers.saved()

    def resume(self, kept: object) -> None:
        self.answers.resume(kept)

    def _open(self, record: Record, origin: dict[str, str]) -> None:
        # The lesson must not change under the player as its draft is edited.
        record = deepcopy(record)
        self._own, self.origin = (lesson_of(record), record, files.digest(record)), origin

    def _choose(self, fields: Mapping[str, str]) -> None:
        """Raises `ProblemError` for a lesson that cannot be opened, and leaves the path in view."""
        if self.is_pinned or ("lesson" in fields and fields["lesson"] == self.origin.get("lesson")):
            return
        self._own, self.origin = None, {}
        key = "file" if "file" in fields else "draft"
        try:
            if token := fields.get("lesson"):
                self._open(files.from_token(token), {"lesson": token})
            elif id := fields.get(key):
                if (record := self.draft_record(id)) is None:
                    raise ProblemError(Phrase("player.no_draft"))
                self._open(record, {key: id})
            elif fields.get("walk", "") in walkthroughs():
                self.origin = {"walk": fields["walk"]}
        except LessonError as error:
            raise ProblemError(error.phrase) from None

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        if self.lesson is None:
            return {}
        fields = {"stop": str(self.number)}
        if self.is_projecting:
            fields["projector"] = str(int(self.guess is not None))
            if self.shows_steps:
                fields["steps"] = f"{self.place.step}.{self.place.revealed}" if self.place else "0"
        return self.origin | fields

    def from_url(self, fields: Mapping[str, str]) -> None:
        self.is_projecting, self.shows_steps = "projector" in fields, "steps" in fields
        try:
            self._choose(fields)
        finally:
            self.go(url_number(fields.get("stop", "1")) or 0)
        step, revealed = map(url_number, fields.get("steps", "").partition(".")[::2])
        if fields.get("projector") == "1":
            self.reveal("")
        elif self.is_projecting and step and not self.is_revealed:
            self.place = Place(step, revealed or 0)

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "walk", "id": str(id)}:
                self._choose({"walk": id})
                self.go(int(event.get("stop", 1)))
            case {"do": "stop", "stop": int(number)}:
                self.go(number)
            case _:
                super().handle(event)
