"""A library's call, restated as a call to a catalogue metric that gives the same value."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from metrics_core.engine import Array
from metrics_core.inputs.errors import InputError
from metrics_core.locales import Code, Phrase
from metrics_core.registry import METRICS
from metrics_core.tables.code.values import Argument, Arguments, Frame, Program, excerpt, needed
from metrics_core.tables.formats.field_roles import role_of
from metrics_core.tables.formats.fields import is_one_hot
from metrics_core.tables.limits import refusal
from metrics_core.tables.roles.names import OUTPUTS, TRUTHS

_METRIC_WORDS = re.compile(
    r"(?i)score|loss|error|accuracy|precision|recall|entropy|auc|roc|matrix|index|kappa|corr|hamming|match|"
    r"variance|dcg|hinge|iou|^(?:ms[el]*|mae|mape|load|load_metric|combine)$"
)


def may_be_metric(name: str) -> bool:
    return name in METRICS or bool(_METRIC_WORDS.search(name))


@dataclass(frozen=True, slots=True, eq=False)
class Data:
    name: str
    array: Array
    headings: Sequence[str] = ()

    def holding(self, array: Array) -> Data:
        return Data(self.name, np.asarray(array))

    def flat(self) -> Data:
        return self.holding(self.array.ravel())

    def equals(self, other: Data | None) -> bool:
        return other is not None and np.array_equal(self.array, other.array)


@dataclass(slots=True, eq=False)
class Scoring:
    """For points, `truth` holds the clusters and `predicted` the coordinates, as in the catalogue."""

    metric: str
    truth: Data
    predicted: Data
    options: dict[str, Any] = field(default_factory=dict)
    weights: Data | None = None
    # The class of each column of scores, where the library does not follow scikit-learn's order.
    classes: Sequence[Any] = ()
    positive: Any = None
    are_logits: bool = False
    # The metric that the function's name suggests, which its options may turn into another.
    named_metric: str = ""
    notes: list[Phrase] = field(default_factory=list)

    def note(self, id: str, **facts: object) -> None:
        self.notes.append(Phrase(f"reading.note.{id}", **facts))

    def require_numbers(self, function: str) -> None:
        if any(data.array.dtype.kind not in "biuf" for data in (self.truth, self.predicted)):
            raise refusal("numbers_only", function=Code(function))

    def flatten(self) -> None:
        """Score every cell as a row of its own."""
        if self.truth.array.size != self.predicted.array.size:
            raise shapes_differ(self)
        if self.truth.array.size != len(self.truth.array):
            self.note("flattened")
            if self.weights:
                self.weights = self.weights.holding(
                    np.repeat(self.weights.array, self.truth.array.size // self.weights.array.size)
                )
        self.truth, self.predicted = self.truth.flat(), self.predicted.flat()

    def cut(self, threshold: float, probabilities: Array | None = None) -> None:
        values = self.predicted.array if probabilities is None else probabilities
        if not np.array_equal(labels := (values > threshold).astype(int), self.predicted.array):
            self.note("cut", name=Code(self.predicted.name), threshold=Code(str(threshold)))
        self.predicted = self.predicted.holding(labels)

    def take_largest(self) -> None:
        self.note("largest", name=Code(self.predicted.name))
        self.predicted = self.predicted.holding(self.predicted.array.argmax(1))

    def decode_truth(self) -> None:
        if not is_one_hot(self.truth.array):
            raise refusal("soft_truth", name=Code(self.truth.name))
        self.note("one_hot", name=Code(self.truth.name))
        self.truth = self.truth.holding(self.truth.array.argmax(1))

    def number_classes(self) -> None:
        """The columns of scores are classes 0, 1, … or, if there is one column, class 1."""
        count = self.predicted.array.shape[1] if self.predicted.array.ndim > 1 else 2
        present = set(np.unique(self.truth.array).tolist())
        if not present <= set(range(count)):
            raise refusal("unnumbered_classes", name=Code(self.truth.name), last=count - 1)
        self.classes = range(count) if self.predicted.array.ndim > 1 else [1]
        if len(present) < count and "labels" in METRICS[self.metric].defaults:
            self.options["labels"] = list(range(count))

    def restore_logits(self, program: Program) -> None:
        """Where the probabilities came from a softmax or a sigmoid, the working starts from the logits."""
        if not self.are_logits and (logits := program.logits_of(self.predicted.array)) is not None:
            self.predicted, self.are_logits = Data("logits", logits), True


def shapes_differ(scoring: Scoring) -> InputError:
    truth, predicted = scoring.truth, scoring.predicted
    sizes = [" × ".join(map(str, data.array.shape)) for data in (truth, predicted)]
    return refusal(
        "shapes", name=Code(truth.name), shape=sizes[0], other=Code(predicted.name), other_shape=sizes[1]
    )


def unsupported(function: str, option: str, value: Any) -> InputError:
    return refusal("unsupported_option", function=Code(function), option=excerpt(f"{option}={_short(value)}"))


def _short(value: Any) -> str:
    return "…" if isinstance(value, list | dict | np.ndarray) else repr(value)


def bind_arguments(function: str, given: Arguments, names: Sequence[str]) -> dict[str, Argument]:
    """The arguments by name, for a function whose first parameters are `names`."""
    positional = dict(zip(names, given.positional, strict=False))
    for argument in [*given.positional, *given.keywords.values()]:
        if isinstance(argument.value, InputError):
            needed(argument.value)
    if len(given.positional) > len(names) or positional.keys() & given.keywords.keys():
        raise refusal("bad_call", call=Code(f"{function}({', '.join(names)})"))
    return positional | given.keywords


def data_of(program: Program, argument: Argument, fallback: str) -> Data:
    name = argument.name if argument.name and argument.name not in ("array", "tensor") else fallback
    try:
        array = program.budget.array(argument.value)
    except ValueError as error:
        raise error if isinstance(error, InputError) else refusal("bad_list", name=Code(name)) from None
    if not array.ndim or not array.size:
        raise refusal("bad_list", name=Code(name))
    program.budget.spend(array.size / 2)
    return Data(name, array, list(map(str, argument.value)) if isinstance(argument.value, Frame) else ())


def new_scoring(
    program: Program,
    function: str,
    batches: Sequence[dict[str, Argument]],
    sides: tuple[str, str],
    is_order_known: bool = True,
) -> tuple[Scoring, dict[str, Any]]:
    """A scoring of the arguments `sides`, truth first, and the values of all the other arguments."""

    def joined(key: str) -> Data:
        if not all(key in batch for batch in batches):
            raise refusal("bad_call", call=Code(f"{function}({', '.join(sides)})"))
        parts = [data_of(program, batch[key], key) for batch in batches]
        if len(parts) == 1:
            return parts[0]
        program.budget.allocate([sum(part.array.size for part in parts)], *[part.array for part in parts])
        return Data(key, np.concatenate([part.array for part in parts]))

    scoring = Scoring("", joined(sides[0]), joined(sides[1]))
    roles = [role_of(data.name) for data in (scoring.truth, scoring.predicted)]
    if roles[0] in OUTPUTS and roles[1] in TRUTHS and "X" not in sides:
        if not is_order_known:
            scoring.truth, scoring.predicted = scoring.predicted, scoring.truth
        scoring.note(
            "order_kept" if is_order_known else "order_by_names",
            function=Code(function),
            name=Code(scoring.truth.name),
        )
    if any(batch["sample_weight"].value is not None for batch in batches if "sample_weight" in batch):
        scoring.weights = replace(joined("sample_weight").flat(), name="sample_weight")
    rest = {key: argument for key, argument in batches[-1].items() if key not in (*sides, "sample_weight")}
    return scoring, option_values(program, rest)


def option_values(program: Program, arguments: dict[str, Argument]) -> dict[str, Any]:
    values = {
        key: needed(argument.value) for key, argument in arguments.items() if key not in ("dtype", "device")
    }
    for value in values.values():
        program.budget.pay_for(value)
    return {key: value.tolist() if isinstance(value, np.ndarray) else value for key, value in values.items()}


def require_defaults(
    function: str, options: dict[str, Any], defaults: dict[str, Any], ignored: Collection[str] = ()
) -> None:
    """Refuse any option that is left over, unless it changes nothing."""
    for key, value in options.items():
        if key not in ignored and (key not in defaults or value != defaults[key]):
            raise unsupported(function, key, value)
