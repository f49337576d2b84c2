"""The names and sampled values of a table's columns, and the columns of truth that they point to."""

from __future__ import annotations

from collections.abc import Sequence

from metrics_core.tables.roles.class_names import ClassNames
from metrics_core.tables.roles.names import (
    has_word,
    kinds,
    names_model,
    names_rater,
    own_words,
    role_in,
    without,
    words,
)
from metrics_core.tables.roles.samples import Sample
from metrics_core.tables.table import Table

_RELEVANCE = frozenset(
    {"rating", "grade", "gain", "relevant", "judgment", "judgement", "qrel"}
    | {"click", "clicked", "评分", "相关"}
)
QUERY = frozenset(
    {"query", "qid", "topic", "user", "uid", "userid", "queryid", "session", "srch", "查询", "用户"}
)
RANK = frozenset({"rank", "ranking", "position", "排名", "名次"})
# Wider tables are searched for unnamed truths and predictions only this far from either end.
_SEARCHED = 60


class Clues:
    """`named` is what each column's name says, as `role_in` puts it.

    `taken` columns are predictions or scores, and `reserved` ones have some other use.
    """

    def __init__(
        self,
        table: Table,
        taken: Sequence[int] = (),
        wanted: str = "",
        reserved: Sequence[int] = (),
        is_truth_open: bool = True,
    ) -> None:
        self.is_truth_open, self.reserved = is_truth_open, frozenset(reserved)
        self.table, self.wanted, self.taken = table, wanted, frozenset(taken)
        self.names = [name if table.has_header or name.startswith("y_score") else "" for name in table.names]
        self.samples = [Sample(column) for column in table.columns]
        self.named = ["id" if n in reserved else self._named(n) for n in range(len(self.names))]

    def _named(self, n: int) -> str | None:
        name = self.names[n]
        role = role_in(name) if name or self.table.has_header else None
        if n in self.taken:
            return "score" if role == "score" else "prediction"
        if role == "id" and not name and self.samples[n].repeats:
            return None
        said = next((kind for kind in ("prediction", "truth", "answer") if kind in kinds(name)), None)
        if role == "id" and said and self.samples[n].repeats:
            # `pred_id` numbers classes, where `prediction_id` numbers rows.
            rivals = ("prediction",) if said == "prediction" else ("truth", said)
            return role if any(role_in(other) in rivals for other in self.names) else said
        if role is None and self.wanted == "relevance" and has_word(name, _RELEVANCE):
            return "answer"
        return role

    def called(self, *roles: str | None) -> list[int]:
        return [n for n, role in enumerate(self.named) if role in roles]

    def own(self, n: int) -> str:
        return own_words(words(self.names[n]))

    def output(self, n: int) -> str:
        """What tells a column of truth from the others, as in `true_x` and `true_y`."""
        return self.own(n) or ("y" if words(self.names[n])[1:] == ["y"] else "")

    def searched(self, columns: Sequence[int]) -> list[int]:
        """Those of the columns that could hold values to score."""
        ends = sorted({*columns[:_SEARCHED], *columns[-_SEARCHED:]})
        return [n for n in ends if self.samples[n].filled and not self.samples[n].is_identifier]

    def truth(self) -> tuple[list[int], bool]:
        """The columns of truth, and whether they are only a guess."""
        strong, weak, linked = self.called("truth"), self.called("answer"), self._linked()
        if strong:
            return self._one_claim(strong)
        predicted = [self.samples[n] for n in self.called("prediction")[:3]]
        is_predicted = any(p.is_like(self.samples[n]) for n in weak for p in predicted)
        if weak and (is_predicted or not linked or not predicted):
            claims, is_guess = self._one_claim(weak)
            return claims, is_guess or self._may_be_feature(claims[0], predicted)
        if linked:
            return linked, False
        if not self.table.has_header and len(self.names) == 2 and not self.taken:
            return self._first_of_two()
        candidates = self.truth_candidates()
        evident = [n for n in candidates if self._is_evident(n, len(candidates))]
        return (evident, False) if len(evident) == 1 else ((evident or candidates)[:1], True)

    def raters(self) -> list[int]:
        """The columns of two raters, if no other is named as a truth or as a model's output."""
        found = [n for n, name in enumerate(self.names) if names_rater(name) and n not in self.reserved]
        is_alone = {*self.called("truth", "answer", "prediction", "score")} <= {*found}
        return found if len(found) == 2 and is_alone else []

    def _may_be_feature(self, n: int, predicted: Sequence[Sample]) -> bool:
        """Whether `class` may be a feature, as an unnamed column fits the predicted classes better."""
        lacked = [
            p.classes for p in predicted if p.has_few_classes and not p.classes <= self.samples[n].classes
        ]
        return bool(lacked) and any(
            self.samples[m].classes in lacked for m in self.searched(self.called(None))
        )

    def _first_of_two(self) -> tuple[list[int], bool]:
        first, second = self.samples
        # File names, row numbers or sentences beside one column of classes.
        if first.is_identifier and not first.is_numeric:
            return [], False
        is_few = second.repeats and len(second.classes) * 2 <= len(second.filled) and len(second.filled) > 3
        is_counting = first.is_identifier and len(first.filled) > 7 and self.wanted != "numbers"
        is_text = not first.is_numeric and not first.repeats and not first.is_like(second)
        return ([], False) if is_few and (is_counting or is_text) else ([0], False)

    def _one_claim(self, claims: list[int]) -> tuple[list[int], bool]:
        parts = [self.output(n) for n in claims]
        if len(claims) == 1 or (all(parts) and len(set(parts)) == len(parts)):
            return claims, False
        columns = self.table.columns
        return claims[:1], any(columns[n] != columns[claims[0]] for n in claims[1:])

    def _linked(self) -> list[int]:
        """Columns whose names others repeat, as `price` in `predicted_price`, or `label_a` in `pred_a`."""
        free = [
            n for n in self.called(None, "score") if n not in self.taken and not names_model(self.names[n])
        ]
        by_name = {tuple(without(self.names[n], "answer")): n for n in free if self.names[n]}
        for kind, fewest in ("prediction", 1), ("score", 2):
            found = {
                column
                for n, name in enumerate(self.names)
                if kind in kinds(name)
                for key in [tuple(without(" ".join(without(name, kind)), "answer"))]
                if key and (column := by_name.get(key)) not in (None, n)
                if column is not None and (not self.named[column] or "prediction" not in self.named)
            }
            if len(found) >= fewest:
                return sorted(found)
        return []

    def truth_candidates(self) -> list[int]:
        """The columns that may be the truth, the likeliest first."""
        claims = self.called("truth") or self.called("answer")
        spare = self.searched(self.called(None))
        models = [n for n in spare if names_model(self.names[n])]
        models = models if claims or len(models) < len(spare) else []
        spare = [n for n in spare if n not in models]
        predicted = [self.samples[n] for n in (self.called("prediction") or models)[:5]]
        alike = [
            n
            for n in spare
            if any(
                p.is_like(self.samples[n])
                for p in predicted or [self.samples[m] for m in claims or spare if m != n]
            )
        ]
        if len(claims) > 1 or alike:
            return claims + (alike if len(claims) < 2 else [])
        is_short = len(self.table) < 4 and bool(self.called("score"))
        are_classes = bool(predicted) and all(p.has_few_classes for p in predicted)
        return claims + [
            n
            for n in spare
            if self.samples[n].repeats
            or (self.samples[n].is_numeric and not are_classes)
            or (is_short and self._scored_classes(n))
        ]

    def _scored_classes(self, n: int) -> list[list[str]]:
        """The words around each of a column's classes that another column of probabilities is named for."""
        if not self.samples[n].has_named_classes and not self.samples[n].classes >= {"yes", "no"}:
            return []
        finder = ClassNames(sorted(set(self.samples[n].filled)))
        return [
            found[1]
            for other, name in enumerate(self.names[:200])
            if other != n and (found := finder.split(name)) and self.samples[other].is_probability
        ]

    def _is_evident(self, n: int, rivals: int) -> bool:
        """Whether the values of an unnamed column leave no doubt that the named ones predict it."""
        sample = self.samples[n]
        around = self._scored_classes(n)
        # Orange names a model's predictions `SVM`, and its probabilities `SVM (cat)`.
        if names_model(self.names[n]) or words(self.names[n]) in around:
            return False
        predicted = [self.samples[m] for m in self.called("prediction")[:5]]
        if sample.has_named_classes:
            return bool(around) or any(p.is_like(sample) for p in predicted)
        is_measured = sample.has_fractions or len(sample.classes) > 2
        return rivals == 1 and is_measured and any(sample.is_close_to(p) for p in predicted)

    def lookalikes(self, truth: int, columns: Sequence[int]) -> list[int]:
        """Those of the columns whose values could be predictions of the truth."""
        return [
            n
            for n in self.searched([n for n in columns if self.named[n] not in ("id", "weight", "group")])
            if n != truth and self.samples[n].is_like(self.samples[truth])
        ]

    def prediction_candidates(self, truth: int, columns: Sequence[int]) -> list[int]:
        """Those of the columns that may be predictions or scores, the likeliest first."""
        true = self.samples[truth]
        alike = self.lookalikes(truth, columns)
        others = [n for n in self.searched([n for n in columns if self.named[n] is None]) if n != truth]
        others = [n for n in others if n not in alike]
        scores = [n for n in others if self.samples[n].has_fractions and self.samples[n].is_probability]
        return (alike + (scores if true.classes else [])) or [
            n
            for n in others
            if self.samples[n].repeats
            or (self.samples[n].is_numeric and (true.is_numeric or self.samples[n].has_fractions))
        ]
