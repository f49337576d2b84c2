"""Concept questions, quizzes and the list of mistakes."""

from __future__ import annotations

from metrics_core.locales import Phrase
from metrics_core.practice.concepts import RIGHT, Concept, concepts, topics
from metrics_core.practice.problems import kind_named
from metrics_core.practice.quizzes import CONCEPTS_IN_A_QUIZ, PROBLEMS_IN_A_QUIZ, SCOPES
from metrics_core.render.numerals import score_text
from metrics_ui.pages.markup import render
from metrics_ui.pages.practice.problem_html import solving_context
from metrics_ui.pages.practice.rounds import Round
from metrics_ui.pages.practice.state import LONGEST_ROUND, REDO, PracticeState


def _title(id: str) -> Phrase:
    if (kind := kind_named(id)) is None:
        return Phrase(f"{concepts()[id.removeprefix('concept.')].key}.title")
    return Phrase(
        f"practice.named.{'matrix' if kind.is_matrix else 'samples'}",
        metric=Phrase(f"{kind.metric}.title"),
        level=Phrase(f"practice.levels.{kind.level}"),
    )


def _concept_html(page: PracticeState, concept: Concept, lang: str) -> str:
    ordered, members = list(concepts().values()), topics()[concept.topic]
    return render(
        "concept",
        lang,
        page=page,
        concept=concept,
        right=RIGHT,
        chosen=page.chosen.get(concept.name),
        number=members.index(concept) + 1,
        count=len(members),
        following=ordered[ordered.index(concept) + 1 :][:1],
    )


def _round_html(page: PracticeState, current: Round, lang: str) -> str:
    is_redo, place = page.round_name == REDO, current.number - 1
    address = "section=mistakes" if is_redo else f"quiz={page.round_name}"
    context = {"page": page, "round": current, "is_redo": is_redo, "address": f"{address}&question="}
    if place == len(current.ids):
        return render("round_result", lang, titles=list(map(_title, current.ids)), **context)
    question = current.question(place)
    given = current.answers[place] if place < len(current.answers) else None
    if isinstance(question, Concept):
        return render("round", lang, concept=question, right=RIGHT, chosen=given, **context)
    return render(
        "round",
        lang,
        concept=None,
        chosen=given,
        mark=question.mark,
        answer=score_text(question.problem.derivation.worked_values[0]),
        **solving_context(question, given is not None, lang),
        **context,
    )


def questions_html(page: PracticeState, lang: str) -> str:
    if current := page.round:
        return _round_html(page, current, lang)
    if page.concept:
        return _concept_html(page, page.concept, lang)
    if page.section == "concepts":
        return render("concepts", lang, page=page, topics=topics(), mistakes=set(page.mistakes))
    if page.section == "quiz":
        sizes = {"concepts": CONCEPTS_IN_A_QUIZ, "problems": PROBLEMS_IN_A_QUIZ}
        return render("quizzes", lang, page=page, scopes=SCOPES, sizes=sizes)
    listed = [(id, _title(id)) for id in page.mistakes]
    return render("mistakes", lang, listed=listed, count=min(len(listed), LONGEST_ROUND))
