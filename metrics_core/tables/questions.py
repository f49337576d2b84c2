"""What must be settled about a table's columns before anything is scored."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from metrics_core.locales import Label, Phrase
from metrics_core.locales import labels as listed
from metrics_core.tables.arranging import renames_phrase
from metrics_core.tables.choices import reassigned
from metrics_core.tables.clues import Clues
from metrics_core.tables.confidence import prediction_beside
from metrics_core.tables.derived import is_reshaped, source_columns, titles
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.rankings import query_candidates
from metrics_core.tables.role import Role, column_flag, columns_of, title
from metrics_core.tables.runs import trec_half
from metrics_core.tables.samples import Sample, classes_of
from metrics_core.tables.shapes import point_roles
from metrics_core.tables.table import Table

_MOST_ANSWERS = 6


@dataclass(frozen=True, slots=True)
class Answer:
    """It is taken by `arrange(replace(parsed, roles=answer.roles))`, or on the command line by `flags`."""

    text: Phrase
    roles: Sequence[Role]
    flags: str


@dataclass(frozen=True, slots=True)
class Question:
    phrase: Phrase
    answers: Sequence[Answer] = ()


def role_question(parsed: Parsed, wanted: str = "") -> Question | None:
    """The first thing to settle about an arranged table.

    Given the `Inputs.kind` of a page, it passes over guesses that cannot change that page's score.
    """
    if not isinstance(parsed.content, Table):
        return None
    asker = _Asker(parsed.content, without_idle_guesses(parsed.roles, wanted), wanted or parsed.kind)
    if parsed.kind == "points" or columns_of(parsed.roles, "coordinate"):
        return asker.clusters() or asker.weights()
    return asker.truth() or asker.prediction() or asker.scores() or asker.outputs() or asker.weights()


def without_idle_guesses(roles: Sequence[Role], wanted: str) -> list[Role]:
    """A metric of scores has no use for a guessed prediction, nor one of labels for a guessed score."""
    sure = {role.kind for role in roles if not role.is_guess and not role.is_confidence}
    has_confidence = any(role.is_confidence and role.kind == "score" for role in roles)
    idle = ""
    if wanted == "scores" and sure >= {"truth", "score"} and not has_confidence:
        idle = "prediction"
    elif wanted in ("classes", "groups") and sure >= {"truth", "prediction"}:
        idle = "score"
    return [Role() if role.is_guess and role.kind == idle else role for role in roles]


def without_guessed_counts(roles: Sequence[Role]) -> list[Role]:
    return [Role(is_uncounted=True) if role.is_guess and role.kind == "weight" else role for role in roles]


class _Asker:
    def __init__(self, table: Table, roles: Sequence[Role], wanted: str) -> None:
        self.table, self.roles, self.wanted = table, roles, wanted
        self.true = columns_of(roles, "truth")
        self.sure = [n for n in columns_of(roles, "prediction", "score") if not roles[n].is_guess]
        self.clues = Clues(table, self.sure, wanted, columns_of(roles, "weight", "group"))

    def name(self, n: int) -> Label:
        return Label(title(self.table, n))

    def flags(self, truth: Sequence[int], predicted: Sequence[int] = (), more: str = "") -> str:
        predicted = source_columns(self.table, predicted)
        return " ".join(
            filter(
                None,
                [
                    column_flag(self.table, "--true", truth),
                    column_flag(self.table, "--pred", predicted),
                    more,
                ],
            )
        )

    def changed(self, changes: Mapping[int, Role]) -> list[Role]:
        return [changes.get(n, role) for n, role in enumerate(self.roles)]

    def free(self) -> list[int]:
        return [n for n, role in enumerate(self.roles) if role.kind == "ignore" or role.is_guess]

    def truth(self) -> Question | None:
        if self.true and not self.roles[self.true[0]].is_guess:
            return None
        if half := trec_half(self.table):
            return Question(Phrase(f"roles.ask.only_{half}"))
        if self.true and self.roles[self.true[0]].separator:
            return self._separator(self.true[0])
        if self.true and self.roles[self.true[0]].is_query is not None:
            return self._query(self.true[0])
        free = self.free()
        candidates = [n for n in dict.fromkeys([*self.true, *self.clues.truth_candidates()]) if n in free]
        if len(candidates) == 1 and self.clues.named[candidates[0]] == "answer":
            candidates += self.clues.lookalikes(candidates[0], free)
        answers = list(islice(self._truths(candidates[:_MOST_ANSWERS]), _MOST_ANSWERS))
        claims = [n for n in candidates if self.clues.named[n] in ("truth", "answer")]
        if len(claims) > 1:
            return Question(Phrase("roles.ask.claims", names=titles(self.table, claims)), answers)
        if self.sure and not any(self.roles[n].is_guess for n in columns_of(self.roles, "prediction")):
            id = "which_truth" if answers else "no_truth"
            return Question(Phrase(f"roles.ask.{id}", names=titles(self.table, self.sure)), answers)
        names = titles(self.table, range(len(self.roles)))
        return Question(Phrase(f"roles.ask.{'which_both' if answers else 'neither'}", names=names), answers)

    def _truths(self, candidates: Sequence[int]) -> Iterator[Answer]:
        """Each answer names the prediction as well, where that would otherwise be the next question."""
        for truth in candidates:
            roles = reassigned(self.table, self.roles, [truth], wanted=self.wanted)
            guessed = [n for n in columns_of(roles, "prediction", "score") if roles[n].is_guess]
            unnamed = [n for n in guessed if self.clues.named[n] not in ("prediction", "score")]
            if not unnamed and columns_of(roles, "prediction", "score"):
                yield Answer(Phrase("roles.answer.truth", name=self.name(truth)), roles, self.flags([truth]))
            free = [n for n in self.free() if n != truth]
            others = self.clues.prediction_candidates(truth, free) if unnamed else []
            for n in others[: max(1, _MOST_ANSWERS // len(candidates))]:
                text = Phrase("roles.answer.both", truth=self.name(truth), prediction=self.name(n))
                yield self._with_prediction(text, truth, n)

    def _with_prediction(self, text: Phrase, truth: int, n: int) -> Answer:
        roles = reassigned(self.table, self.roles, [truth], [n], self.wanted)
        scores = [m for m in columns_of(roles, "score") if m != n]
        if roles[n].kind == "prediction" and len({roles[m].model for m in scores}) == 1:
            roles[n] = replace(roles[n], model=roles[scores[0]].model)
        confidences = [m for m in scores if roles[m].is_confidence and not roles[m].is_guess]
        return Answer(text, roles, self.flags([truth], [n, *confidences[:1]]))

    def _separator(self, truth: int) -> Question:
        separator = self.roles[truth].separator or ""
        used = [truth, *columns_of(self.roles, "prediction")]
        cells = ((n, text) for n in used for text in self.table.columns[n].distinct()[0])
        n, text = next(
            (cell for cell in cells if separator in cell[1]), (truth, self.table.columns[truth][0])
        )
        answers = [
            Answer(
                Phrase(f"roles.answer.{id}"),
                self.changed({truth: replace(self.roles[truth], separator=value, is_guess=False)}),
                flags,
            )
            for id, value, flags in [
                ("several_labels", separator, f"--separator {shlex.quote(separator)}"),
                ("one_class", "", "--as-is"),
            ]
        ]
        return Question(Phrase("roles.ask.separator", name=self.name(n), text=Label(text[:60])), answers)

    def _query(self, truth: int) -> Question:
        answers = [
            Answer(
                Phrase("roles.answer.query", name=self.name(n)),
                self.changed({truth: Role("truth"), n: Role(is_query=True)}),
                column_flag(self.table, "--query", [n]),
            )
            for n in query_candidates(self.table, self.roles)[: _MOST_ANSWERS - 1]
        ]
        one = self.changed({truth: Role("truth", is_query=False)})
        answers.append(Answer(Phrase("roles.answer.one_list"), one, "--as-is"))
        return Question(Phrase("roles.ask.query"), answers)

    def prediction(self) -> Question | None:
        outputs = columns_of(self.roles, "prediction", "score")
        guessed = [n for n in outputs if self.roles[n].is_guess]
        unnamed = [n for n in guessed if self.clues.named[n] not in ("prediction", "score")]
        unnamed = [n for n in unnamed if not self.roles[n].is_confidence]
        if outputs and not unnamed:
            other = [n for n in guessed if self.roles[n].kind == "prediction"]
            return self._other_classes(other[0]) if other else None
        truth, names = self.true[0], titles(self.table, self.true)
        scores = [n for n in outputs if n not in unnamed and self.roles[n].kind == "score"]
        find = self.clues.lookalikes if scores else self.clues.prediction_candidates
        candidates = [] if self.true[1:] else list(dict.fromkeys([*unnamed, *find(truth, self.free())]))
        answers = [
            self._with_prediction(Phrase("roles.answer.prediction", name=self.name(n)), truth, n)
            for n in candidates[: _MOST_ANSWERS - bool(scores)]
        ]
        if not scores:
            id = "which_prediction" if answers else "no_prediction"
            return Question(Phrase(f"roles.ask.{id}", names=names), answers)
        own = [n for n in scores if self.roles[n].model == self.roles[unnamed[0]].model] or scores
        text = Phrase("roles.answer.from_scores", names=titles(self.table, own))
        answers.append(Answer(text, self.changed(dict.fromkeys(unnamed, Role())), self.flags([truth], own)))
        return Question(Phrase("roles.ask.unused", names=titles(self.table, candidates)), answers)

    def _other_classes(self, n: int) -> Question:
        """Two codes for two classes can be matched either way round."""
        sides = [self.table.columns[m] for m in (self.true[0], n)]
        true, predicted = [classes_of(column) or Sample(column).filled[:3] for column in sides]
        sure, flags = replace(self.roles[n], is_guess=False), self.flags(self.true, [n])
        answers = []
        for order in (true, true[::-1]) if len(true) == len(predicted) == 2 else ():
            role = replace(sure, renames=tuple(zip(predicted, order, strict=True)))
            more = " ".join(f"--rename={shlex.quote(f'{old}={new}')}" for old, new in role.renames)
            text = Phrase("roles.answer.renamed", pairs=renames_phrase(role))
            answers.append(Answer(text, self.changed({n: role}), f"{flags} {more}"))
        answers.append(Answer(Phrase("roles.answer.as_they_are"), self.changed({n: sure}), flags))
        facts = {"truth": self.name(self.true[0]), "true": listed(true), "predicted": listed(predicted)}
        return Question(Phrase("roles.ask.other_classes", name=self.name(n), **facts), answers)

    def scores(self) -> Question | None:
        guessed = [n for n in columns_of(self.roles, "score") if self.roles[n].is_guess]
        if not guessed:
            return None
        if self.roles[guessed[0]].is_confidence:
            return self._confidence(guessed[0])
        classes = classes_of(self.table.columns[self.true[0]]) or []
        if len(guessed) != len(classes) or any(self.roles[n].model for n in guessed):
            return self._whose(guessed[0], classes)
        answers = []
        for order in [classes, classes[::-1]] if len(classes) == 2 else [classes]:
            roles = self.changed(
                {n: Role("score", label=label) for n, label in zip(guessed, order, strict=True)}
            )
            more = f"--set {shlex.quote('labels=' + ','.join(order))}"
            text = Phrase("roles.answer.classes", classes=listed(order))
            answers.append(Answer(text, roles, self.flags(self.true, guessed, more)))
        return Question(Phrase("roles.ask.classes", names=titles(self.table, guessed)), answers)

    def _whose(self, n: int, classes: Sequence[str]) -> Question:
        answers = [
            Answer(
                Phrase("roles.answer.classes", classes=Label(label)),
                self.changed({n: replace(self.roles[n], label=label, is_guess=False)}),
                self.flags(self.true, [n], f"--set {shlex.quote(f'pos_label={label}')}"),
            )
            for label in classes[:_MOST_ANSWERS]
        ]
        return Question(Phrase("roles.ask.whose", name=self.name(n)), answers)

    def _confidence(self, n: int) -> Question:
        role, beside = replace(self.roles[n], is_guess=False), prediction_beside(self.roles, n)
        plain = self.changed({n: replace(role, is_confidence=False)})
        answers = [Answer(Phrase("roles.answer.one_probability"), plain, self.flags(self.true, [n]))]
        if beside is None:
            return Question(Phrase("roles.ask.lone_confidence", name=self.name(n)), answers)
        text = Phrase("roles.answer.confidence", name=self.name(beside))
        answers.insert(0, Answer(text, self.changed({n: role}), self.flags(self.true, [beside, n])))
        unused = self.changed({n: Role()})
        answers.append(Answer(Phrase("roles.answer.unused"), unused, self.flags(self.true, [beside])))
        return Question(Phrase("roles.ask.confidence", name=self.name(n)), answers)

    def outputs(self) -> Question | None:
        """Each model needs a prediction, or a score, for each column of truth."""
        sides: dict[tuple[str, str], list[int]] = {}
        for n in columns_of(self.roles, "prediction", "score"):
            sides.setdefault((self.roles[n].kind, self.roles[n].model), []).append(n)
        for (kind, _), columns in sides.items():
            labels = {self.roles[n].label for n in columns} - {None}
            outputs = {self.roles[n].label for n in self.true} - {None}
            is_paired = len(columns) == len(self.true) and (not labels or not outputs or labels == outputs)
            if not is_paired and (self.true[1:] or (kind == "prediction" and columns[1:])):
                facts = {"truths": titles(self.table, self.true), "given": titles(self.table, columns)}
                return Question(Phrase("roles.ask.outputs", **facts), self._pairings(columns))
        return None

    def _pairings(self, columns: Sequence[int]) -> list[Answer]:
        if is_reshaped(self.table):
            return []
        by_label = {self.roles[n].label: n for n in columns if self.roles[n].label}
        matched = [(n, by_label[self.roles[n].label]) for n in self.true if self.roles[n].label in by_label]
        singles = ([(truth, n)] for truth in self.true for n in columns)
        answers = []
        for pairs in [matched] if matched else islice(singles, _MOST_ANSWERS):
            truth, predicted = [truth for truth, _ in pairs], [n for _, n in pairs]
            changes = dict.fromkeys(columns_of(self.roles, "truth", "prediction", "score"), Role())
            for n in truth + predicted:
                changes[n] = Role(self.roles[n].kind, label=self.roles[n].label if pairs[1:] else None)
            facts = {"truth": titles(self.table, truth), "prediction": titles(self.table, predicted)}
            answers.append(
                Answer(
                    Phrase("roles.answer.both", **facts), self.changed(changes), self.flags(truth, predicted)
                )
            )
        return answers

    def weights(self) -> Question | None:
        found = columns_of(self.roles, "weight")
        guessed = [n for n in found if self.roles[n].is_guess]
        answers = [
            Answer(
                Phrase(f"roles.answer.{'counts' if guessed else 'weight'}", name=self.name(n)),
                self.changed({**dict.fromkeys(found, Role(is_uncounted=True)), n: Role("weight")}),
                column_flag(self.table, "--weight", [n]),
            )
            for n in (guessed or found)[:_MOST_ANSWERS]
        ]
        if guessed:
            answers.append(
                Answer(Phrase("roles.answer.no_counts"), without_guessed_counts(self.roles), "--as-is")
            )
            return Question(Phrase("roles.ask.counts", names=titles(self.table, guessed)), answers)
        return (
            Question(Phrase("roles.ask.weights", names=titles(self.table, found)), answers)
            if found[1:]
            else None
        )

    def clusters(self) -> Question | None:
        found = columns_of(self.roles, "prediction") or self.true
        if len(found) == 1 and not self.roles[found[0]].is_guess:
            is_whole = columns_of(self.roles, "coordinate")
            return None if is_whole else Question(Phrase("roles.ask.no_coordinates"))
        others = [n for n in self.clues.searched(range(len(self.roles))) if self.clues.samples[n].repeats]
        answers = []
        for n in list(dict.fromkeys([*found, *others]))[:_MOST_ANSWERS]:
            roles = point_roles(self.table, self.roles, n)
            if coordinates := columns_of(roles, "coordinate"):
                text = Phrase("roles.answer.clusters", name=self.name(n))
                answers.append(Answer(text, roles, self.flags(coordinates, [n])))
        return Question(Phrase("roles.ask.clusters"), answers)
