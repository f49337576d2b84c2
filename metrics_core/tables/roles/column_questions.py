"""Questions about which column holds the truth, the predictions, the weights or the clusters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from metrics_core.locales import Phrase
from metrics_core.tables.reshaping.derived import is_reshaped, titles
from metrics_core.tables.roles.asking import MOST_ANSWERS, Answer, Asker, Question
from metrics_core.tables.roles.choices import reassigned
from metrics_core.tables.roles.role import Role, column_flag, columns_of
from metrics_core.tables.roles.shapes import point_roles
from metrics_core.tables.roles.value_questions import (
    other_classes_question,
    query_question,
    separator_question,
)
from metrics_core.tables.two_files.runs import trec_half


def truth_question(asker: Asker) -> Question | None:
    if asker.true and not asker.roles[asker.true[0]].is_guess:
        return None
    if half := trec_half(asker.table):
        return Question(Phrase(f"roles.ask.only_{half}"))
    if asker.true and asker.roles[asker.true[0]].separator:
        return separator_question(asker, asker.true[0])
    if asker.true and asker.roles[asker.true[0]].is_query is not None:
        return query_question(asker, asker.true[0])
    free = asker.free()
    candidates = [n for n in dict.fromkeys([*asker.true, *asker.clues.truth_candidates()]) if n in free]
    if len(candidates) == 1 and asker.clues.named[candidates[0]] == "answer":
        candidates += asker.clues.lookalikes(candidates[0], free)
    answers = list(islice(_truth_answers(asker, candidates[:MOST_ANSWERS]), MOST_ANSWERS))
    claims = [n for n in candidates if asker.clues.named[n] in ("truth", "answer")]
    if len(claims) > 1:
        return Question(Phrase("roles.ask.claims", names=titles(asker.table, claims)), answers)
    if asker.sure and not any(asker.roles[n].is_guess for n in columns_of(asker.roles, "prediction")):
        id = "which_truth" if answers else "no_truth"
        return Question(Phrase(f"roles.ask.{id}", names=titles(asker.table, asker.sure)), answers)
    names = titles(asker.table, range(len(asker.roles)))
    return Question(Phrase(f"roles.ask.{'which_both' if answers else 'neither'}", names=names), answers)


def _truth_answers(asker: Asker, candidates: Sequence[int]) -> Iterator[Answer]:
    """Each answer names the prediction as well, where that would otherwise be the next question."""
    for truth in candidates:
        roles = reassigned(asker.table, asker.roles, [truth], wanted=asker.wanted)
        guessed = [n for n in columns_of(roles, "prediction", "score") if roles[n].is_guess]
        unnamed = [n for n in guessed if asker.clues.named[n] not in ("prediction", "score")]
        if not unnamed and columns_of(roles, "prediction", "score"):
            yield Answer(Phrase("roles.answer.truth", name=asker.name(truth)), roles, asker.flags([truth]))
        free = [n for n in asker.free() if n != truth]
        others = asker.clues.prediction_candidates(truth, free) if unnamed else []
        for n in others[: max(1, MOST_ANSWERS // len(candidates))]:
            text = Phrase("roles.answer.both", truth=asker.name(truth), prediction=asker.name(n))
            yield _prediction_answer(asker, text, truth, n)


def _prediction_answer(asker: Asker, text: Phrase, truth: int, n: int) -> Answer:
    roles = reassigned(asker.table, asker.roles, [truth], [n], asker.wanted)
    scores = [m for m in columns_of(roles, "score") if m != n]
    if roles[n].kind == "prediction" and len({roles[m].model for m in scores}) == 1:
        roles[n] = replace(roles[n], model=roles[scores[0]].model)
    confidences = [m for m in scores if roles[m].is_confidence and not roles[m].is_guess]
    return Answer(text, roles, asker.flags([truth], [n, *confidences[:1]]))


def prediction_question(asker: Asker) -> Question | None:
    outputs = columns_of(asker.roles, "prediction", "score")
    guessed = [n for n in outputs if asker.roles[n].is_guess]
    unnamed = [n for n in guessed if asker.clues.named[n] not in ("prediction", "score")]
    unnamed = [n for n in unnamed if not asker.roles[n].is_confidence]
    if outputs and not unnamed:
        other = [n for n in guessed if asker.roles[n].kind == "prediction"]
        return other_classes_question(asker, other[0]) if other else None
    truth, names = asker.true[0], titles(asker.table, asker.true)
    scores = [n for n in outputs if n not in unnamed and asker.roles[n].kind == "score"]
    find = asker.clues.lookalikes if scores else asker.clues.prediction_candidates
    candidates = [] if asker.true[1:] else list(dict.fromkeys([*unnamed, *find(truth, asker.free())]))
    answers = [
        _prediction_answer(asker, Phrase("roles.answer.prediction", name=asker.name(n)), truth, n)
        for n in candidates[: MOST_ANSWERS - bool(scores)]
    ]
    if not scores:
        id = "which_prediction" if answers else "no_prediction"
        return Question(Phrase(f"roles.ask.{id}", names=names), answers)
    own = [n for n in scores if asker.roles[n].model == asker.roles[unnamed[0]].model] or scores
    text = Phrase("roles.answer.from_scores", names=titles(asker.table, own))
    answers.append(Answer(text, asker.changed(dict.fromkeys(unnamed, Role())), asker.flags([truth], own)))
    return Question(Phrase("roles.ask.unused", names=titles(asker.table, candidates)), answers)


def outputs_question(asker: Asker) -> Question | None:
    """Each model needs a prediction, or a score, for each column of truth."""
    sides: dict[tuple[str, str], list[int]] = {}
    for n in columns_of(asker.roles, "prediction", "score"):
        sides.setdefault((asker.roles[n].kind, asker.roles[n].model), []).append(n)
    for (kind, _), columns in sides.items():
        labels = {asker.roles[n].label for n in columns} - {None}
        outputs = {asker.roles[n].label for n in asker.true} - {None}
        is_paired = len(columns) == len(asker.true) and (not labels or not outputs or labels == outputs)
        if not is_paired and (asker.true[1:] or (kind == "prediction" and columns[1:])):
            facts = {"truths": titles(asker.table, asker.true), "given": titles(asker.table, columns)}
            return Question(Phrase("roles.ask.outputs", **facts), _pairings(asker, columns))
    return None


def _pairings(asker: Asker, columns: Sequence[int]) -> list[Answer]:
    if is_reshaped(asker.table):
        return []
    by_label = {asker.roles[n].label: n for n in columns if asker.roles[n].label}
    matched = [(n, by_label[asker.roles[n].label]) for n in asker.true if asker.roles[n].label in by_label]
    singles = ([(truth, n)] for truth in asker.true for n in columns)
    answers = []
    for pairs in [matched] if matched else islice(singles, MOST_ANSWERS):
        truth, predicted = [truth for truth, _ in pairs], [n for _, n in pairs]
        changes = dict.fromkeys(columns_of(asker.roles, "truth", "prediction", "score"), Role())
        for n in truth + predicted:
            changes[n] = Role(asker.roles[n].kind, label=asker.roles[n].label if pairs[1:] else None)
        facts = {"truth": titles(asker.table, truth), "prediction": titles(asker.table, predicted)}
        answers.append(
            Answer(
                Phrase("roles.answer.both", **facts), asker.changed(changes), asker.flags(truth, predicted)
            )
        )
    return answers


def weights_question(asker: Asker) -> Question | None:
    found = columns_of(asker.roles, "weight")
    guessed = [n for n in found if asker.roles[n].is_guess]
    answers = [
        Answer(
            Phrase(f"roles.answer.{'counts' if guessed else 'weight'}", name=asker.name(n)),
            asker.changed({**dict.fromkeys(found, Role(is_uncounted=True)), n: Role("weight")}),
            column_flag(asker.table, "--weight", [n]),
        )
        for n in (guessed or found)[:MOST_ANSWERS]
    ]
    if guessed:
        answers.append(
            Answer(Phrase("roles.answer.no_counts"), without_guessed_counts(asker.roles), "--as-is")
        )
        return Question(Phrase("roles.ask.counts", names=titles(asker.table, guessed)), answers)
    return (
        Question(Phrase("roles.ask.weights", names=titles(asker.table, found)), answers)
        if found[1:]
        else None
    )


def clusters_question(asker: Asker) -> Question | None:
    found = columns_of(asker.roles, "prediction") or asker.true
    if len(found) == 1 and not asker.roles[found[0]].is_guess:
        is_whole = columns_of(asker.roles, "coordinate")
        return None if is_whole else Question(Phrase("roles.ask.no_coordinates"))
    others = [n for n in asker.clues.searched(range(len(asker.roles))) if asker.clues.samples[n].repeats]
    answers = []
    for n in list(dict.fromkeys([*found, *others]))[:MOST_ANSWERS]:
        roles = point_roles(asker.table, asker.roles, n)
        if coordinates := columns_of(roles, "coordinate"):
            text = Phrase("roles.answer.clusters", name=asker.name(n))
            answers.append(Answer(text, roles, asker.flags(coordinates, [n])))
    return Question(Phrase("roles.ask.clusters"), answers)


def without_guessed_counts(roles: Sequence[Role]) -> list[Role]:
    return [Role(is_uncounted=True) if role.is_guess and role.kind == "weight" else role for role in roles]
