"""The formats that a working can be printed in."""

from __future__ import annotations

from abc import ABC, abstractmethod

from metrics_core.render import text
from metrics_core.render.document import Document


class Printable(ABC):
    @abstractmethod
    def document(self, lang: str = "en", row: int | None = None, with_appendix: bool = True) -> Document: ...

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

    def _figures(self, lang: str, row: int | None) -> str:
        """The HTML of any pictures."""
        return ""

    def _repr_html_(self) -> str:
        from metrics_core.render import notebook

        return notebook.to_notebook(self.document(with_appendix=False))
