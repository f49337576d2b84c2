"""The formats that a derivation can be given in: documents, JSON, DataFrames and charts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from numbers import Integral
from typing import Any

import numpy as np

from metrics_core.engine import Axis, Data, Node
from metrics_core.engine.node import graph
from metrics_core.engine.tracing import places_of
from metrics_core.inputs.errors import InputError, shown
from metrics_core.locales import Phrase
from metrics_core.render import text
from metrics_core.render.composer import Composer
from metrics_core.render.definition import definition_of
from metrics_core.render.document import Definition, Document
from metrics_core.render.steps import Notice, Step, StepTable, given_table
from metrics_core.render.whole_input import whole_input
from metrics_core.render.writer import RenderContext


class Printable(ABC):
    """The printers of a `Derivation`, which supplies what is declared here."""

    metric: str
    value: Any
    rows: Axis
    results: Sequence[Node]

    @property
    @abstractmethod
    def title(self) -> Phrase: ...

    @property
    @abstractmethod
    def steps(self) -> list[Step]: ...

    @property
    @abstractmethod
    def notices(self) -> list[Notice]: ...

    @property
    @abstractmethod
    def quantities(self) -> list[Node]: ...

    @property
    @abstractmethod
    def inputs(self) -> list[Data]: ...

    @property
    def given(self) -> StepTable | None:
        """The table of the inputs."""
        return given_table(self.inputs) if self.inputs else None

    @property
    @abstractmethod
    def answer(self) -> Sequence[Node] | StepTable: ...

    @property
    @abstractmethod
    def _exact_as_text(self) -> str | list[str | None] | None: ...

    def composer(self, lang: str = "en", row: int | None = None) -> Composer:
        """A writer of steps, for printing the working a part at a time.

        Args:
            lang, row: As in `to_text`.

        Returns: A `Composer`, whose shortened working includes the row and the classes it falls in.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> d.composer().section(d.steps[1]).title
            ('Average the absolute errors',)
        """
        if row is None:
            return Composer(lang, RenderContext())
        if not isinstance(row, Integral) or not 1 <= row <= self.rows.size:
            raise InputError("no_such_row", "row", value=shown(row), rows=self.rows.size)
        return Composer(lang, RenderContext(places_of(self.rows, row - 1, self.quantities)))

    def definition(self, lang: str = "en") -> Definition:
        """The general formula for the chosen options, read from the graph, and what each symbol means.

        Args:
            lang: As in `to_text`.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> [name.text for name, meaning in d.definition().symbols]
            ['MAE', 'y', 'ŷ', 'n', 'i']
        """
        return definition_of(self.results, lang)

    def document(self, lang: str = "en", row: int | None = None, with_appendix: bool = True) -> Document:
        """The whole working as a display tree, which each printer sets in its own format.

        Args:
            lang, row: As in `to_text`.
            with_appendix: Whether a long input is listed in full at the end.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> len(d.document().sections)
            2
        """
        given = self.given
        document = self.composer(lang, row).document(self.metric, self.answer, self.steps, given, self.title)
        document.definition = self.definition(lang)
        if given and with_appendix:
            document.appendix = whole_input(given, lang)
        return document

    def to_text(self, lang: str = "en", row: int | None = None) -> str:
        """The working, as plain text.

        Args:
            lang: "en" or "zh".
            row: A row, counted from 1, that shortened working must include.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> d.to_text().splitlines()[0]
            'Mean absolute error (mean_absolute_error)'
        """
        return text.to_text(self.document(lang, row))

    # The other printers are imported when they are wanted, since importing is much of a short run.

    def to_markdown(self, lang: str = "en", row: int | None = None) -> str:
        """The working, as Markdown with LaTeX formulas.

        Args:
            lang, row: As in `to_text`.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> d.to_markdown().splitlines()[0]
            '# Mean absolute error (`mean_absolute_error`)'
        """
        from metrics_core.render import markdown

        return markdown.to_markdown(self.document(lang, row))

    def to_latex(self, lang: str = "en", row: int | None = None) -> str:
        r"""The working, as a LaTeX document.

        Args:
            lang, row: As in `to_text`.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> r"\begin{document}" in d.to_latex()
            True
        """
        from metrics_core.render import latex

        return latex.to_latex(self.document(lang, row))

    def to_html(self, lang: str = "en", row: int | None = None) -> str:
        """The working, as an HTML page with MathML formulas and SVG pictures.

        Args:
            lang, row: As in `to_text`.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> "<math" in d.to_html(lang="zh")
            True
        """
        from metrics_core.render import html

        return html.to_html(self.document(lang, row), self._figures(lang, row))

    def _repr_html_(self) -> str:
        from metrics_core.render import notebook

        return notebook.to_notebook(self.document(with_appendix=False))

    def to_dict(self, lang: str = "en", row: int | None = None) -> dict[str, Any]:
        """The result and its working, as a dictionary that JSON can hold.

        Args:
            lang, row: As in `to_text`.

        Returns: `metric`, `value`, `exact`, `lang`, `notices`, `definition`, `inputs`, `data` and `steps`.
            NaN and ±∞ become None.

        Example:
            >>> mc.recall_score([1, 1], [1, 0]).to_dict()["exact"]
            '1/2'
        """
        from metrics_core.render import data

        document = self.document(lang, row)
        given = [node for node in graph(*self.results) if isinstance(node, Data) and node.argument]
        # Such as `y_train`, which does not run along the rows.
        histories = [node for node in given if node.axes[0].kind == "period"]
        return {
            "metric": self.metric,
            "value": data.jsonable(self.value),
            "exact": self._exact_as_text,
            "lang": lang,
            "notices": [{"id": notice.id, "rows": list(notice.rows)} for notice in self.notices],
            "definition": data.definition_data(self.definition(lang), lang),
            "inputs": {node.argument: data.input_data(node) for node in (*self.inputs, *histories)},
            "data": data.given_data(document),
            "steps": data.steps_data(document),
        }

    def _figures(self, lang: str, row: int | None) -> str:
        # The pictures are drawn from the catalogue, which is built on this module.
        figures = import_module("metrics_core.charts.figures")
        return str(figures.figures_html(figures.pictures_of(self, lang, row), lang))

    def charts(self, lang: str = "en", row: int | None = None) -> list[Any]:
        """The pictures of the metric's page, as Altair charts. Jupyter displays the list, or any one of them.

        Args:
            lang: As in `to_text`.
            row: The sample, counted from 1, for a picture that shows one at a time.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> [chart.title.text for chart in d.charts()]
            ['Errors as lengths', 'Absolute error of each sample']
        """
        # This refuses a sample that is not there.
        self.composer(lang, row)
        charts: list[Any] = import_module("metrics_core.charts.notebook").altair_charts(self, lang, row)
        return charts

    def to_frames(self, lang: str = "en") -> dict[str, Any]:
        """The tables of the working as pandas DataFrames, with every sample and no rounding.

        Args:
            lang: The language of the headings.

        Returns: By step id, after `input` and, for a matrix, curve or report, `result`. A step's second table
            is under `ID.2`. A step that has a line for each sample or class gives them as a table.
            The table of distances between samples is left out if there are over 200.

        Example:
            >>> d = mc.mean_absolute_error([3, 5], [2, 8])
            >>> d.to_frames()["regression.absolute_error"].iloc[:, -1].tolist()
            [1.0, 3.0]
        """
        from metrics_core.render.frames import to_frames

        given, answer = [table] if (table := self.given) else [], self.answer
        result = [answer] if isinstance(answer, StepTable) else []
        steps = [(step.id, step.parts) for step in self.steps]
        with np.errstate(all="ignore"):
            return to_frames([("input", given), ("result", result), *steps], lang)
