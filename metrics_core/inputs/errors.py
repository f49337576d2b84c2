"""The one exception for bad input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from metrics_core.locales import Code, Phrase, plain


class InputError(ValueError):
    """Input that cannot be scored.

    `argument` names what is at fault, `row` and `column` count from 1 where one cell is, and each of
    `fixes` is a set of options that would make the call valid.
    """

    def __init__(
        self,
        id: str,
        argument: str,
        *,
        row: int | None = None,
        column: int | None = None,
        fixes: Sequence[Mapping[str, object]] = (),
        **facts: object,
    ) -> None:
        self.id, self.argument, self.row, self.column, self.fixes = id, argument, row, column, fixes
        self._facts = facts
        name = Code(argument)
        form = "argument" if row is None else "row" if column is None else "cell"
        place = Phrase(f"errors.place.{form}", argument=name, row=row, column=column)
        self.phrase = Phrase(f"errors.{id}", argument=name, place=place, **facts)
        super().__init__(self.message())

    def message(self, lang: str = "en") -> str:
        return plain(self.phrase, lang)

    def __reduce__(self) -> tuple[object, ...]:
        # Worker processes send exceptions back pickled.
        details = {"row": self.row, "column": self.column, "fixes": self.fixes, **self._facts}
        return partial(InputError, self.id, self.argument, **details), ()  # type: ignore[arg-type]


def shown(value: object) -> Code:
    """A caller's value, short enough to quote in a message."""
    text = repr(value.item() if getattr(value, "ndim", None) == 0 and hasattr(value, "item") else value)
    return Code(text if len(text) <= 40 else text[:39] + "…")
