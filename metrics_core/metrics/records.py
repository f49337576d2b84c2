"""What the catalogue says about a metric. Its words are in `locales/*/lessons/<name>.toml`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from metrics_core.derivation import Derivation
from metrics_core.lazy import cached_property
from metrics_core.render.steps import Part
from metrics_core.seeded_random import SeededRandom

# The kinds of input that are not columns of classes or numbers. Their data fits no metric of another kind.
SPECIAL_KINDS = ("texts", "tags", "tokens", "attempts", "box", "mask", "detections")


@dataclass(frozen=True, slots=True)
class ThirdColumn:
    """A label for each sample, beside the truth and the prediction: its group, or a second model's class.

    Like `sample_weight`, it is among the options of a call or an example, under `name`.
    """

    name: str
    role: Literal["group", "prediction"]


@dataclass(frozen=True, slots=True)
class Inputs:
    """The two arguments of a metric, what their cells hold, and what a further column would be.

    For points, `true` is their clusters and `predicted` their coordinates, which the function takes first.
    So too for tokens, and their probabilities.
    """

    true: str
    predicted: str
    kind: Literal[
        "classes",
        "groups",
        "scores",
        "numbers",
        "curve",
        "relevance",
        "points",
        "folds",
        "tally",
        "agreement",
        "attempts",
        "texts",
        "tags",
        "tokens",
        "box",
        "mask",
        "detections",
    ]
    widens_by: Literal["label", "output", "class", "item", "coordinate", "reference"] | None = None
    # The fewest columns with which scores are given one for each class.
    fewest_named: int = 2
    # Whether scores are read as margins about 0, or only for their order.
    scale: Literal["margin", "order"] | None = None
    third: ThirdColumn | None = None
    # An option that gives each row's words, which are shown but not scored.
    words: str = ""
    # Whether the function takes None for the truth.
    is_truth_optional: bool = False

    @property
    def is_prediction_first(self) -> bool:
        return self.kind in ("points", "tokens")

    @property
    def arguments(self) -> tuple[str, str]:
        """In the order of the call."""
        return (self.predicted, self.true) if self.is_prediction_first else (self.true, self.predicted)

    @property
    def second_prediction(self) -> str:
        """The argument of a third column that shares the truth's classes, if there is one."""
        return self.third.name if self.third and self.third.role == "prediction" else ""

    @property
    def is_countable(self) -> bool:
        """Whether a table of counts can stand for the samples."""
        return self.kind in ("classes", "groups") and self.third is None

    @property
    def has_one_truth(self) -> bool:
        """Whether the truth stays one column of classes, however many the prediction has."""
        return self.kind in ("scores", "points")


@dataclass(frozen=True, slots=True)
class Option:
    """A keyword argument that a page offers. `kind` says what sort of value it takes.

    Its words are under `words` in `options.toml`, or else under its name. `start` stands in for a default
    if the function has none.
    """

    name: str
    kind: Literal["choice", "flag", "number", "numbers", "class", "classes", "names", "outputs", "matrix"]
    choices: tuple[object, ...] = ()
    words: str = ""
    start: object = None
    # What it means to other metrics, if it follows a table to them. Two costs of errors stand for a matrix.
    shared_as: Literal["", "bins", "costs", "miss_cost", "false_alarm_cost"] = ""
    # For a matrix: the option that lists the classes of its rows and columns.
    headed_by: str = ""


@dataclass(frozen=True, slots=True)
class Example:
    """A small call. Links and saved files hold its `id`, so an id keeps its meaning."""

    id: str
    true: list[Any]
    predicted: list[Any]
    options: Mapping[str, Any] = field(default_factory=dict)
    # A list in `example_names.toml`: what a page calls the classes or, if the truth has several, the columns.
    # A third column of groups takes its names from the list NAME_groups.
    names: str = ""

    def named(self, names: str) -> Example:
        return replace(self, names=names)


@dataclass(frozen=True, slots=True)
class Program:
    """Python that sets `score`, or `result` if that is not one number, from the arguments by name."""

    imports: tuple[str, ...]
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Metric:
    function: Callable[..., Derivation]
    inputs: Inputs
    options: tuple[Option, ...]
    examples: tuple[Example, ...]
    # The names of the pictures that explain it.
    pictures: tuple[str, ...]
    # None if neither is, as for a matrix or a curve.
    higher_is_better: bool | None = True
    # Menus lead with the metrics that most courses teach.
    is_common: bool = False
    # Scores with the same name here are close kin, and each one's page shows the others on its table.
    kin: str = ""
    # The name of the variant that its options choose, such as "BLEU-{max_ngram_order}", beside the score.
    variant: str = ""
    # For a function that returns more than one score: the score to practise in its place.
    practised_as: str = ""
    # False if it would only repeat another metric, or needs an option chosen first.
    is_compared: bool = True
    # For a function that scikit-learn's metrics lack: how its usual library gives it, for all the options.
    program: Callable[[Mapping[str, Any]], Program] | None = None
    # False if the value is a pair, or the table holds counts, so that no prediction can be slid.
    has_slider: bool = True
    # What a problem must give beyond its table, such as draws that cannot be redone on paper.
    handout: Callable[[Derivation], Sequence[Part]] | None = None
    # A metric that is written as a formula carries its lesson, mistakes and problems with it.
    lesson: Mapping[str, Any] | None = field(default=None, hash=False)
    mistakes: tuple[Any, ...] = ()
    generator: Callable[[SeededRandom, int], Example] | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_score(self) -> bool:
        return not self.practised_as

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """An option that must be given has `inspect.Parameter.empty`."""
        parameters = list(inspect.signature(self.function).parameters.values())
        return {parameter.name: parameter.default for parameter in parameters[2:]}

    @cached_property
    def starting_options(self) -> dict[str, Any]:
        return {o.name: self.defaults[o.name] if o.start is None else o.start for o in self.options}

    @property
    def takes_weights(self) -> bool:
        return "sample_weight" in self.defaults

    @property
    def column_options(self) -> tuple[str, ...]:
        """The options that have a value for each sample."""
        third = self.inputs.third.name if self.inputs.third else self.inputs.words
        return ("sample_weight", third) if third else ("sample_weight",)

    def variant_name(self, options: Mapping[str, Any]) -> str:
        """Empty unless the options choose one: NDCG is "NDCG@3" only if it has a `k`."""
        try:
            return self.variant.format_map({key: v for key, v in options.items() if v is not None})
        except KeyError:
            return ""

    def call(self, true: Any, predicted: Any, /, **options: Any) -> Derivation:
        sides = (predicted, true) if self.inputs.is_prediction_first else (true, predicted)
        return self.function(*sides, **options)

    def solve(self, example: Example) -> Derivation:
        return self.call(example.true, example.predicted, **example.options)


NORMALIZE = Option("normalize", "flag")
LABELS = Option("labels", "classes")
POS_LABEL = Option("pos_label", "class")
SCORED_CLASS = Option("pos_label", "class", words="scored_class")
