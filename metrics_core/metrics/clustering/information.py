"""The entropies of two groupings, and their mutual information."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from metrics_core.engine import Pick, Quantity, Sum, Symbol, ln, maximum, minimum, sqrt
from metrics_core.engine.counts import store_exact_if_large
from metrics_core.locales import Code, Phrase
from metrics_core.metrics.clustering.groupings import Groupings
from metrics_core.render.steps import Lines, Step

TRUE_ENTROPY = Symbol("entropy", "H", suffix="true", tone="true")
PREDICTED_ENTROPY = Symbol("entropy", "H", suffix="pred", tone="predicted")
CELL_INFORMATION = Symbol("cell_information", "I")
MUTUAL_INFORMATION = Symbol("mutual_information", "MI")


def information(shared: Quantity, a: Quantity, b: Quantity, n: Quantity) -> Quantity:
    """What one cell adds to the mutual information, when groups of sizes a and b share some rows."""
    return shared / n * ln(n * shared / (a * b))


def entropy(sizes: Quantity, n: Quantity) -> Quantity:
    share = sizes / n
    return -Sum(share * ln(share), sizes.axes[0])


NORMALISERS: dict[str, Callable[[Quantity, Quantity], Quantity]] = {
    "min": minimum,
    "geometric": lambda first, second: sqrt(first * second),
    "arithmetic": lambda first, second: (first + second) / 2,
    "max": maximum,
}


class Information:
    def __init__(self, groupings: Groupings) -> None:
        self.groupings, table, n = groupings, groupings.table, groupings.n
        self.true_entropy = entropy(groupings.a, n).named(TRUE_ENTROPY)
        self.predicted_entropy = entropy(groupings.b, n).named(PREDICTED_ENTROPY)
        a = Pick(groupings.a, groupings.down, table.true_of)
        b = Pick(groupings.b, groupings.across, table.predicted_of)
        self.of_cells = information(table.counts, a, b, n).named(CELL_INFORMATION)
        self.mutual = Sum(self.of_cells, table.cells).named(MUTUAL_INFORMATION)
        store_exact_if_large(groupings.rows, self.true_entropy, self.predicted_entropy, self.mutual)

    def normaliser(self, method: str) -> Quantity:
        symbol = Symbol("normaliser", "H", suffix=method)
        return NORMALISERS[method](self.true_entropy, self.predicted_entropy).named(symbol)

    def steps(self, *entropies: Quantity) -> Iterator[Step]:
        yield self.groupings.table_step()
        if entropies:
            side = "" if entropies[1:] else "true_" if entropies[0] is self.true_entropy else "predicted_"
            yield Step(f"clustering.{side}entropy", *map(Lines, entropies))
        yield Step("clustering.mutual", Lines(self.of_cells), Lines(self.mutual))

    def normaliser_step(self, chosen: Quantity, method: str) -> Step:
        others = [Lines(self.normaliser(other)) for other in NORMALISERS if other != method]
        option = Code(f'average_method="{method}"')
        return Step(
            "clustering.normaliser",
            Lines(chosen),
            Phrase("clustering.normaliser.others"),
            *others,
            option=option,
        )
