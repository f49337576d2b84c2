"""What each column of a table is for. A role comes from a name; any other is a guess, to be confirmed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from metrics_core.inputs.typed import are_numbers, looks_numeric
from metrics_core.lazy import cached_property
from metrics_core.tables.reshaping.confidence import with_confidences
from metrics_core.tables.roles.checks import with_guesses_marked, without_extras
from metrics_core.tables.roles.class_names import ClassNames
from metrics_core.tables.roles.clues import RANK, Clues
from metrics_core.tables.roles.names import has_word, kinds, names_model, own_words, spellings, words
from metrics_core.tables.roles.role import Kind, Role, columns_of, without_stray_scores
from metrics_core.tables.roles.samples import Sample, classes_of, has_fractions, sum_to_one
from metrics_core.tables.roles.unnamed import with_unnamed_predictions
from metrics_core.tables.table import Table

_COUNTED = frozenset({"model", "模型", "run", "seed", "fold", "version", "epoch"})


def proposed_roles(
    table: Table,
    truth: Sequence[int] = (),
    taken: Sequence[int] = (),
    wanted: str = "",
    reserved: Sequence[int] = (),
) -> list[Role]:
    """A role for each column. `truth` fixes the true values; see `Clues` for the rest."""
    clues = Clues(table, taken, wanted, reserved, is_truth_open=not truth)
    if not truth and not taken and (raters := clues.raters()):
        return proposed_roles(table, raters[:1], raters[1:], wanted, reserved)
    truth, is_guess = (truth, False) if truth else clues.truth()
    proposal = _Proposal(clues, truth)
    roles = [
        Role("truth", label=proposal.outputs.get(n), is_guess=is_guess) if n in truth else proposal.role(n)
        for n in range(len(table.names))
    ]
    if len(truth) > 1:
        return _in_own_case(table, without_stray_scores(proposal.paired(roles)))
    roles = proposal.with_siblings(proposal.by_model(without_extras(clues, roles)))
    roles = with_guesses_marked(clues, roles, proposal.classes)
    roles = with_unnamed_predictions(clues, roles) if truth else roles
    return with_distinct_models(table, _in_own_case(table, with_confidences(clues, roles, proposal.classes)))


def _in_own_case(table: Table, roles: list[Role]) -> list[Role]:
    """Models are matched in lower case, and shown as the file writes them."""
    if not (models := {role.model for role in roles} - {""}):
        return roles
    written = spellings(table.names)
    names = {model: "_".join(written.get(word, word) for word in model.split("_")) for model in models}
    return [replace(role, model=names[role.model]) if role.model else role for role in roles]


def with_distinct_models(table: Table, roles: Sequence[Role]) -> list[Role]:
    """With one truth, a second prediction, or a second score for one class, belongs to another model."""
    distinct, seen = list(roles), set()
    for n in columns_of(roles, "prediction", "score") if len(columns_of(roles, "truth")) == 1 else ():
        role = roles[n]
        if (key := (role.kind, role.model, role.label)) in seen and not (
            role.kind == "score" and role.is_guess
        ):
            is_unique = table.names[n] and table.names.count(table.names[n]) == 1
            distinct[n] = replace(role, model=table.names[n] if is_unique else f"{table.names[n]} ({n + 1})")
        seen.add(key)
    return distinct


class _Proposal:
    """The roles that names give, once the truth and so the classes are known."""

    def __init__(self, clues: Clues, truth: Sequence[int]) -> None:
        self.clues, self.truth, self.names, self.samples = clues, truth, clues.names, clues.samples
        self.true = self.samples[truth[0]] if len(truth) == 1 else None
        self.outputs = {n: clues.output(n) or clues.table.names[n] for n in truth} if len(truth) > 1 else {}
        if len(set(self.outputs.values())) < len(self.outputs):
            self.outputs = {n: str(n + 1) for n in truth}
        self.output_words = set(self.outputs.values())
        self.classes: list[str] = []
        counts: dict[str, int] = {}
        if self.true and clues.wanted not in ("numbers", "relevance"):
            self.classes = classes_of(self.true.column) or []
            if len({name.casefold().strip(".。") for name in self.classes}) < len(self.classes):
                texts, codes = self.true.column.distinct()
                counts = dict(zip(texts, np.bincount(codes).tolist(), strict=True))
        self.finder = ClassNames(self.classes, counts)

    def model(self, parts: list[str]) -> str:
        """`predicted_price` beside `price` names no model."""
        return _without_part(own_words(parts), self.clues.own(self.truth[0]) if self.true else "")

    def role(self, n: int) -> Role:
        name, named, sample = self.names[n], self.clues.named[n], self.samples[n]
        if n not in self.clues.reserved and (scored := self._class_score(n)):
            return scored
        if self.clues.wanted == "relevance" and named is None and has_word(name, RANK) and sample.is_numeric:
            return Role("score", self.model([word for word in words(name) if word not in RANK]))
        if named in ("weight", "group"):
            return Role("weight" if named == "weight" else "group")
        if named not in ("prediction", "score"):
            return Role()
        kind, model = self._kind(n), self.model(words(name))
        if kind == "ignore":
            return Role()
        if self.clues.wanted == "relevance" and has_word(name, RANK):
            model = self.model([word for word in words(name) if word not in RANK])
        output = self._output_in(model)
        return Role(kind, _without_part(model, output or ""), output)

    def _output_in(self, model: str) -> str | None:
        parts = model.split("_")
        runs = ("_".join(parts[n : n + size]) for size in range(len(parts), 0, -1) for n in range(len(parts)))
        return next((run for run in runs if run in self.output_words), None)

    def _class_score(self, n: int) -> Role | None:
        sample, found = self.samples[n], self.finder.split(self.names[n])
        if not found or not sample.is_numeric or n in self._numbered_by_pandas:
            return None
        label, around = found
        said = kinds(" ".join(around))
        is_probability = sample.has_fractions and sample.is_probability
        parts = words(self.names[n])
        is_numbered_model = any(a in _COUNTED and b == label for a, b in pairwise(parts) if b.isdecimal())
        is_label = "prediction" in said and "score" not in said and sample.classes
        if is_numbered_model or is_label:
            return None
        if not around or "score" in said or (is_probability and (said & {"prediction", "answer"})):
            return Role("score", self.model(around), label)
        # Orange writes `SVM (cat)` and `SVM (dog)`, with no word for a probability.
        is_named = not looks_numeric(label) and names_model(" ".join(around))
        is_whole = is_probability and (is_named or tuple(around) in self._distributions)
        return Role("score", self.model(around), label) if is_whole else None

    @cached_property
    def _numbered_by_pandas(self) -> set[int]:
        """Columns called 0, 1, … for want of a name: a lone 0, or several that hold classes themselves."""
        found = {n for n, name in enumerate(self.names) if name.isdecimal() and n not in self.truth}
        is_lone = [self.names[n] for n in found] == ["0"]
        are_classes = all(
            self.samples[n].classes and self.samples[n].classes <= {*self.classes} for n in found
        )
        return found if is_lone or (are_classes and () not in self._distributions) else set()

    @cached_property
    def _distributions(self) -> set[tuple[str, ...]]:
        """The words around the class, wherever the columns that share them sum to 1."""
        groups: dict[tuple[str, ...], list[Sample]] = {}
        for name, sample in zip(self.names, self.samples, strict=True):
            if found := self.finder.split(name):
                groups.setdefault(tuple(found[1]), []).append(sample)
        return {around for around, samples in groups.items() if sum_to_one(samples)}

    def _kind(self, n: int) -> Kind:
        """Whether a column named as a model's output holds predictions or scores."""
        name, sample, wanted = self.names[n], self.samples[n], self.clues.wanted
        says_prediction = "prediction" in kinds(name) or n in self.clues.taken
        is_measured = wanted == "numbers" or (
            wanted != "relevance" and any(self.samples[m].is_measured for m in self.truth[:5])
        )
        if sample.is_number_list and not is_measured:
            return "score" if sample.has_fraction_lists or not says_prediction else "prediction"
        if self.clues.named[n] == "prediction":
            return "score" if not is_measured and self._reads_as_score(n) else "prediction"
        if not sample.is_numeric or is_measured:
            is_text_decision = has_word(name, ["decision"]) and self.true and sample.is_like(self.true)
            is_only = sample.is_numeric and not self.clues.called("prediction")
            return "prediction" if says_prediction or is_text_decision or is_only else "ignore"
        if self.true and sample.classes and sample.classes <= {*self.classes}:
            is_in_model_name = says_prediction and (self.clues.own(n) or has_word(name, ["logit"]))
            if is_in_model_name or words(name) == ["decision"]:
                return "prediction"
        # `predicted_score` beside `true_score` is an exam mark or the like.
        is_mark = self.true and len(self.classes) != 2 and "score" in kinds(self.names[self.truth[0]])
        return "prediction" if is_mark and says_prediction and wanted != "relevance" else "score"

    def _reads_as_score(self, n: int) -> bool:
        sample = self.samples[n]
        if not sample.is_numeric or not self.truth:
            return False
        if self.clues.wanted == "relevance":
            return True
        if not self.true:
            return sample.has_fractions and all(
                self.samples[m].classes <= {"0", "1"} for m in self.truth[:20]
            )
        if not self.classes:
            return False
        if not are_numbers(self.classes):
            # Weka's `prediction` may be 1 in every row.
            has_labels = any(self.samples[m].is_like(self.true) for m in self.clues.called("prediction")[:5])
            return sample.has_fractions or (has_labels and sample.classes == {"1"})
        if len(self.classes) != 2 or not has_fractions(sample.column):
            return False
        return self.classes in (["0", "1"], ["-1", "1"]) or (
            sample.is_probability and "0" not in self.classes
        )

    def paired(self, roles: list[Role]) -> list[Role]:
        """With several truths, columns whose names share no output are paired with them in order."""
        for kind in "prediction", "score":
            found = columns_of(roles, kind)
            lacking = [n for n in found if roles[n].label is None]
            free = [
                output for output in self.outputs.values() if all(roles[n].label != output for n in found)
            ]
            if len(found) == len(self.truth) and len(lacking) == len(free):
                for n, output in zip(lacking, free, strict=True):
                    roles[n] = Role(roles[n].kind, label=output)
        return roles

    def by_model(self, roles: list[Role]) -> list[Role]:
        """In `pred_1, prob_1, pred_2, prob_2` the numbers are models, and in `prob_0, prob_1` classes."""
        numbered: dict[str, dict[int, str]] = {}
        for n in columns_of(roles, "score"):
            own = self.model(words(self.names[n]))
            stem, _, number = own.rpartition("_")
            if number.isdecimal():
                numbered.setdefault(stem, {})[n] = own
        predicting = {roles[n].model for n in columns_of(roles, "prediction")}
        for group in numbered.values():
            labels = {roles[n].label for n in group}
            has_unknown_classes = None in labels and not labels >= {*self.classes}
            is_split = has_unknown_classes or not predicting.isdisjoint(group.values())
            if is_split and not sum_to_one([self.samples[n] for n in group]):
                for n, model in group.items():
                    roles[n] = Role("score", model)
        return roles

    def with_siblings(self, roles: list[Role]) -> list[Role]:
        """Beside `p_cat` and `p_dog`, `p_eel` is the column of a class that no row has."""
        names = self.clues.table.names
        stems = {
            names[n].rpartition(role.label)[::2]: role.model
            for n, role in enumerate(roles)
            if role.label and role.kind == "score" and role.label in names[n] and role.label != names[n]
        }
        for n in columns_of(roles, "score", "prediction"):
            for (before, after), model in stems.items() if roles[n].label is None else ():
                label = names[n].removeprefix(before).removesuffix(after)
                fits = label and names[n] == before + label + after and self.samples[n].is_numeric
                is_scored = roles[n].kind == "score" or self.samples[n].has_fractions
                if fits and is_scored and looks_numeric(label) == are_numbers(self.classes):
                    roles[n] = Role("score", model, label)
        return roles


def _without_part(name: str, part: str) -> str:
    return f"_{name}_".replace(f"_{part}_", "_", 1).strip("_") if part else name
