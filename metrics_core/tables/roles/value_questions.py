"""Questions about what a column's values mean: label sets, queries, codes and probabilities."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.inputs.typed import looks_numeric
from metrics_core.locales import Label, Phrase
from metrics_core.locales import labels as listed
from metrics_core.tables.arranging import renames_phrase
from metrics_core.tables.reshaping.confidence import prediction_beside
from metrics_core.tables.reshaping.derived import titles
from metrics_core.tables.reshaping.rankings import query_candidates
from metrics_core.tables.roles.asking import MOST_ANSWERS, Answer, Asker, Question
from metrics_core.tables.roles.role import Role, column_flag, columns_of
from metrics_core.tables.roles.samples import Sample, classes_of


def separator_question(asker: Asker, truth: int) -> Question:
    separator = asker.roles[truth].separator or ""
    used = [truth, *columns_of(asker.roles, "prediction")]
    cells = ((n, text) for n in used for text in asker.table.columns[n].distinct()[0])
    if separator == ",":
        # The file's 1,2 has been read as 1.2.
        cells = ((n, text.replace(".", ",") if looks_numeric(text) else text) for n, text in cells)
    n, text = next((cell for cell in cells if separator in cell[1]), (truth, asker.table.columns[truth][0]))
    answers = [
        Answer(
            Phrase(f"roles.answer.{id}"),
            asker.changed({truth: replace(asker.roles[truth], separator=value, is_guess=False)}),
            flags,
        )
        for id, value, flags in [
            ("several_labels", separator, f"--separator {shlex.quote(separator)}"),
            ("one_class", "", "--as-is"),
        ]
    ]
    return Question(Phrase("roles.ask.separator", name=asker.name(n), text=Label(text[:60])), answers)


def query_question(asker: Asker, truth: int) -> Question:
    answers = [
        Answer(
            Phrase("roles.answer.query", name=asker.name(n)),
            asker.changed({truth: Role("truth"), n: Role(is_query=True)}),
            column_flag(asker.table, "--query", [n]),
        )
        for n in query_candidates(asker.table, asker.roles)[: MOST_ANSWERS - 1]
    ]
    one = asker.changed({truth: Role("truth", is_query=False)})
    answers.append(Answer(Phrase("roles.answer.one_list"), one, "--as-is"))
    return Question(Phrase("roles.ask.query"), answers)


def other_classes_question(asker: Asker, n: int) -> Question:
    """Two codes for two classes can be matched either way round."""
    sides = [asker.table.columns[m] for m in (asker.true[0], n)]
    true, predicted = [classes_of(column) or Sample(column).filled[:3] for column in sides]
    sure, flags = replace(asker.roles[n], is_guess=False), asker.flags(asker.true, [n])
    answers = []
    for order in (true, true[::-1]) if len(true) == len(predicted) == 2 else ():
        role = replace(sure, renames=tuple(zip(predicted, order, strict=True)))
        more = " ".join(f"--rename={shlex.quote(f'{old}={new}')}" for old, new in role.renames)
        text = Phrase("roles.answer.renamed", pairs=renames_phrase(role))
        answers.append(Answer(text, asker.changed({n: role}), f"{flags} {more}"))
    answers.append(Answer(Phrase("roles.answer.as_they_are"), asker.changed({n: sure}), flags))
    facts = {"truth": asker.name(asker.true[0]), "true": listed(true), "predicted": listed(predicted)}
    return Question(Phrase("roles.ask.other_classes", name=asker.name(n), **facts), answers)


def scores_question(asker: Asker) -> Question | None:
    guessed = [n for n in columns_of(asker.roles, "score") if asker.roles[n].is_guess]
    if not guessed:
        return None
    if asker.roles[guessed[0]].is_confidence:
        return _confidence_question(asker, guessed[0])
    classes = classes_of(asker.table.columns[asker.true[0]]) or []
    if len(guessed) != len(classes) or any(asker.roles[n].model for n in guessed):
        return _class_question(asker, guessed[0], classes)
    answers = []
    for order in [classes, classes[::-1]] if len(classes) == 2 else [classes]:
        roles = asker.changed(
            {n: Role("score", label=label) for n, label in zip(guessed, order, strict=True)}
        )
        more = f"--set {shlex.quote('labels=' + ','.join(order))}"
        text = Phrase("roles.answer.classes", classes=listed(order))
        answers.append(Answer(text, roles, asker.flags(asker.true, guessed, more)))
    return Question(Phrase("roles.ask.classes", names=titles(asker.table, guessed)), answers)


def _class_question(asker: Asker, n: int, classes: Sequence[str]) -> Question:
    answers = [
        Answer(
            Phrase("roles.answer.classes", classes=Label(label)),
            asker.changed({n: replace(asker.roles[n], label=label, is_guess=False)}),
            asker.flags(asker.true, [n], f"--set {shlex.quote(f'pos_label={label}')}"),
        )
        for label in classes[:MOST_ANSWERS]
    ]
    return Question(Phrase("roles.ask.whose", name=asker.name(n)), answers)


def _confidence_question(asker: Asker, n: int) -> Question:
    role, beside = replace(asker.roles[n], is_guess=False), prediction_beside(asker.roles, n)
    plain = asker.changed({n: replace(role, is_confidence=False)})
    answers = [Answer(Phrase("roles.answer.one_probability"), plain, asker.flags(asker.true, [n]))]
    if beside is None:
        return Question(Phrase("roles.ask.lone_confidence", name=asker.name(n)), answers)
    text = Phrase("roles.answer.confidence", name=asker.name(beside))
    answers.insert(0, Answer(text, asker.changed({n: role}), asker.flags(asker.true, [beside, n])))
    unused = asker.changed({n: Role()})
    answers.append(Answer(Phrase("roles.answer.unused"), unused, asker.flags(asker.true, [beside])))
    return Question(Phrase("roles.ask.confidence", name=asker.name(n)), answers)
