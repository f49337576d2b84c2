"""`worked-metrics site`."""

from __future__ import annotations

import shlex
import sys
from argparse import Namespace
from pathlib import Path

from metrics_ui.cli.lesson import checked_record, stem_of
from metrics_ui.cli.messages import say_about
from metrics_ui.hosts.browser.runtime import BuildError
from metrics_ui.hosts.browser.site import write_site
from metrics_ui.lessons.files import write_record
from metrics_ui.lessons.model import lesson_of
from metrics_ui.lessons.text import TextWriter
from metrics_ui.pages.published import PUBLISHED, Published


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def _lessons(paths: list[Path]) -> dict[str, Published] | None:
    """By their pages' names. None if any cannot be published."""
    lessons: dict[str, Published] = {}
    for path in paths:
        # With the prefix, no metric or page of a later version can take a lesson's address.
        name, record = f"lesson-{stem_of(path)}", checked_record(path, "en")
        if name in lessons:
            say_about(path, "authoring.command.same_name", "en", name=name)
        elif record:
            lesson = lesson_of(record)
            summary = TextWriter.of_head(lesson).html(lesson.summary).striptags()
            lessons[name] = Published(lesson.title or stem_of(path), summary, write_record(record))
    return lessons if len(lessons) == len(paths) else None


def build_site(given: Namespace) -> int:
    if (lessons := _lessons([Path(file) for file in given.lesson])) is None:
        return 1
    PUBLISHED.clear()
    PUBLISHED.update(lessons)
    try:
        size = write_site(Path(given.out), _say)
    except BuildError as error:
        _say(str(error))
        return 1
    for name, lesson in lessons.items():
        _say(f"{lesson.title}: {name}/")
    _say(
        f"The site is in {given.out} ({size / 1e6:.0f} MB). Put that folder on any web server, or try it with"
    )
    _say(f"  python -m http.server --bind 127.0.0.1 --directory {shlex.quote(given.out)}")
    return 0
