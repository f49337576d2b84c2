"""The Worksheets page for one visitor."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from metrics_core import InputError
from metrics_core.practice.moodle import moodle_xml
from metrics_core.practice.worksheets import (
    Worksheet,
    make_worksheet,
    random_seed,
    read_seed,
    student_sheets,
    whole_number,
    worked_key,
)
from metrics_core.registry import SCORES
from metrics_ui.table.problems import Event

_LONGEST_SETTING = 40
# Each part's file name and printer.
FILES: dict[str, tuple[str, Callable[[Worksheet, str], str]]] = {
    "students": ("students.html", student_sheets),
    "key": ("key.html", worked_key),
    "moodle": ("moodle.xml", moodle_xml),
}


class WorksheetState:
    def __init__(self) -> None:
        self.metrics = ["accuracy_score", "f1_score", "mean_absolute_error"]
        self.settings = {"level": "1", "variants": "4", "seed": str(random_seed())}

    def worksheet(self) -> Worksheet:
        """Raises `InputError` for settings that do not fit."""
        level, variants = [whole_number(self.settings[name]) or 0 for name in ("level", "variants")]
        seed = read_seed(self.settings["seed"])
        return make_worksheet(self.metrics, level, variants, seed)

    def download(self, part: str, lang: str) -> dict[str, str] | None:
        name, printer = FILES[part]
        try:
            return {"name": name, "text": printer(self.worksheet(), lang)}
        except InputError:
            return None

    def to_url(self, is_shared: bool = False) -> dict[str, str]:
        return {"metrics": ",".join(self.metrics), **self.settings}

    def from_url(self, fields: Mapping[str, str]) -> None:
        if "metrics" in fields:
            self.metrics = [name for name in dict.fromkeys(fields["metrics"].split(",")) if name in SCORES]
        self.settings = {
            name: fields.get(name, old)[:_LONGEST_SETTING] for name, old in self.settings.items()
        }

    def resume(self, kept: object) -> None:
        """Takes back its settings from the tab, so that a key downloaded later still matches its sheets."""
        if isinstance(kept, dict):
            self.from_url({name: text for name, text in kept.items() if isinstance(text, str)})

    def handle(self, event: Event) -> None:
        match event:
            case {"do": "include", "metric": str(metric), "text": str(text)}:
                self.metrics = [n for n in SCORES if (text == "True" if n == metric else n in self.metrics)]
            case {"do": "setting", "name": str(name), "text": str(text)} if name in self.settings:
                self.settings[name] = text[:_LONGEST_SETTING]
            case {"do": "new_seed"}:
                self.settings["seed"] = str(random_seed())
