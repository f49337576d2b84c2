"""The page on which a teacher writes a lesson."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

from metrics_core.locales import Phrase
from metrics_core.registry import FAMILIES
from metrics_core.tables.toml_files import LARGEST_FILE
from metrics_ui.lessons.files import to_token
from metrics_ui.lessons.model import MATRIX_STYLES, MOST_CHOICES, QUESTION_KINDS, LessonError
from metrics_ui.lessons.questions import posed
from metrics_ui.lessons.walkthroughs import walkthroughs
from metrics_ui.pages.lessons import part_table
from metrics_ui.pages.lessons.changes import kind_of, metric_of, subject_of
from metrics_ui.pages.lessons.downloads import ENDINGS, file_stem, file_text
from metrics_ui.pages.lessons.drafts import Drafts
from metrics_ui.pages.lessons.listed import distinct
from metrics_ui.pages.lessons.review import Review
from metrics_ui.pages.lessons.state import EditorState
from metrics_ui.pages.markup import render
from metrics_ui.pages.metric.state import EVENTS as METRIC_EVENTS
from metrics_ui.pages.page import Context, Page, Writers
from metrics_ui.pages.rates.solution import OWN_PAGES
from metrics_ui.pages.sharing import shared_link
from metrics_ui.table.catalogue import TABLE_PAGES
from metrics_ui.table.problems import Event, ProblemError


@cache
def _start_html(lang: str) -> str:
    titles = {id: each.lesson(lang).title for id, each in walkthroughs().items()}
    return render("lessons/start", lang, walkthroughs=titles)


def _preview_html(review: Review, id: str, lang: str) -> str:
    writer, lesson = review.writer(id), review.lesson
    part = lesson.parts[review.index_of(id)] if id else None
    try:
        question = posed(part.question, writer, lesson.language) if part and part.question else None
    except LessonError:
        question = None
    name = part and part.table and (part.rate or "score")
    score = next((each for each in review.numbers(id, lang) if each.name == name), None) if name else None
    return render(
        "lessons/preview",
        lang,
        lesson=lesson,
        part=part,
        writer=writer,
        question=question,
        score=score,
        subject=subject_of(review.draft.parts.get(id, {})),
    )


class EditorPage(EditorState, Page):
    name = layout = "lessons"
    title, description = "authoring.title", "authoring.meaning"
    events = METRIC_EVENTS | {"draft", "write", "figures", "figure", "slide_figure"}

    def __init__(self, drafts: Drafts, player_link: Callable[[str], str]) -> None:
        """`player_link` gives the address at which others can open a lesson's token."""
        super().__init__(drafts)
        self._player_link = player_link

    def require_no_faults(self) -> None:
        """Raise `ProblemError`, with the first faulty part in view, unless the lesson is fit for a class."""
        if (review := self.review) is None or not review.draft.parts:
            raise ProblemError(Phrase("lesson_file.fault.no_parts"))
        if faulty := review.faulty:
            self.show(self.id, id := faulty[0])
            cause = review.faults(id)[0]
            where = (
                Phrase("lesson_file.in_part", number=review.index_of(id) + 1, cause=cause) if id else cause
            )
            raise ProblemError(Phrase("authoring.mend_first", fault=where))

    def handle(self, event: Event) -> None:
        if event.get("what") == "panel" and event.get("name") in {"share", "handout"} - {self.panel}:
            self.require_no_faults()
        super().handle(event)

    def file_for(self, event: Event) -> dict[str, str] | None:
        """A faulty lesson can be saved, to be mended later, if it could be opened again."""
        if (review := self.review) is None or (kind := event.get("file")) not in ENDINGS:
            return None
        if kind != "lesson" or not review.can_be_read:
            self.require_no_faults()
        draft = review.draft
        return {"name": file_stem(draft.title) + ENDINGS[kind], "text": file_text(draft.record, kind)}

    def _sharing(self, host: str) -> dict[str, object] | None:
        if self.panel != "share" or not (draft := self.draft) or not (token := to_token(draft.record)):
            return None
        return shared_link(self._player_link(token), host)

    def _heading_html(self, host: str) -> str:
        return render(
            "lessons/heading",
            self.lang,
            page=self,
            draft=self.draft,
            sharing=self._sharing(host),
            largest_file=LARGEST_FILE * 2,
        )

    def _form_html(self, template: str, review: Review) -> str:
        part = self.part
        metric = metric_of(part)
        return render(
            f"lessons/{template}",
            self.lang,
            page=self,
            review=review,
            draft=review.draft,
            id=self.part_id,
            part=part,
            metric=metric,
            inputs=TABLE_PAGES[metric].inputs.kind if metric in TABLE_PAGES else "",
            numbers=lambda chosen="": distinct(review.numbers(self.part_id, self.lang), chosen),
            positive_choice=partial(part_table.positive_choice, self.table),
            kind_of=kind_of,
            subject_of=subject_of,
            metrics=TABLE_PAGES,
            families=FAMILIES,
            kinds=QUESTION_KINDS,
            most_choices=MOST_CHOICES,
            matrix_styles=MATRIX_STYLES,
            rates=OWN_PAGES,
        )

    def regions(self, context: Context) -> Writers:
        regions: Writers = {"heading": partial(self._heading_html, context.host)}
        if (review := self.review) is None:
            return regions | {"start": partial(_start_html, self.lang)}
        forms = ("parts", "words", "metric", "question") if self.part_id else ("parts", "words")
        regions |= {name: partial(self._form_html, name, review) for name in forms}
        regions["faults"] = lambda: render("lessons/faults", self.lang, faults=review.faults(self.part_id))
        regions["preview"] = partial(_preview_html, review, self.part_id, self.lang)
        return regions | ({"editor": partial(part_table.table_html, table)} if (table := self.table) else {})
