"""Pieces of a printed sheet, each with an estimate of its height, and how they are broken into pages.

Browsers cannot start a variant on a right-hand page, so the pages are made up here. Lengths are in em, and
follow `paper.css`. They err on the long side, and a browser test holds them to it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import unescape
from typing import NamedTuple

from metrics_core.render.document import Block, Grid
from metrics_core.render.html import block_html, prose_html

# A4 within its margins, less the heading of each page, at the full size of type.
WIDTH, _HEIGHT = 51.5, 70.3
LINE, _ROW, _CELL_PADDING = 1.4, 1.62, 0.95
_TAGS = re.compile(r"<[^>]*>")
_NARROW, _WIDE = re.compile(r"[ iljtfr.,:;'()!|-]"), re.compile(r"[A-Zmw%@]")
_FULL_WIDTH = re.compile("[^\x00-\u024f]")
_MARKED = re.compile(r"<(?:bdi|code|math)\b")


class Layout(NamedTuple):
    scale: float
    keeps_problems_whole: bool


# In order of preference. Type is made smaller, or a problem runs over a page, only where that saves a sheet.
LAYOUTS = (
    *[Layout(scale, is_whole) for is_whole in (True, False) for scale in (1, 0.93, 0.86)],
    *[Layout(0.8, is_whole) for is_whole in (True, False)],
)


@dataclass(frozen=True, slots=True)
class Piece:
    """HTML that stays on one page."""

    html: str
    height: float
    width: float = math.inf


@lru_cache(maxsize=4096)
def width_of(html: str) -> float:
    text = unescape(_TAGS.sub("", html))
    narrow, wide, full = [len(pattern.findall(text)) for pattern in (_NARROW, _WIDE, _FULL_WIDTH)]
    return 0.55 * len(text) - 0.27 * narrow + 0.22 * wide + 0.45 * full + 0.3 * len(_MARKED.findall(html))


def lines_of(html: str, width: float) -> int:
    """A line that wraps falls short by about a word."""
    needed = width_of(html)
    return 1 if needed <= width else math.ceil(needed / max(width - 2.5, width / 2))


def paragraph(html: str, page: float) -> Piece:
    return Piece(f"<p>{html}</p>", LINE * lines_of(html, page) + 0.25)


def _upright(grid: Grid, cells: Sequence[Sequence[str]], page: float, lang: str) -> tuple[float, float]:
    """The height and the width of a table as it is given. Columns that are too wide together wrap."""
    headings = [prose_html(heading, lang) for heading in grid.headings]
    widths = [max(map(width_of, column)) + _CELL_PADDING for column in zip(headings, *cells, strict=True)]
    start, titles = 0, 0
    for title, span in grid.groups:
        lacking = width_of(prose_html(title, lang)) + _CELL_PADDING - sum(widths[start : start + span])
        widths[start] += max(0, lacking)
        start, titles = start + span, max(titles, bool(title))
    if sum(widths) <= page:
        return _ROW * (len(cells) + 1 + titles), sum(widths)
    share = page / sum(widths)
    lines = [
        max(
            lines_of(cell, max(width * share - _CELL_PADDING, 2))
            for cell, width in zip(row, widths, strict=True)
        )
        for row in (headings, *cells)
    ]
    return _ROW * (sum(lines) + 2 * titles), page


def _bands(headings: Sequence[str], cells: Sequence[Sequence[str]], page: float) -> list[list[Sequence[str]]]:
    """The rows of a table in runs that fit across the page when it is laid on its side."""
    room = page - max(map(width_of, headings)) - _CELL_PADDING
    widths = [max(map(width_of, row)) + _CELL_PADDING for row in cells]
    if max(widths) > room:
        return []
    count = math.ceil(sum(widths) / room)
    while True:
        size = math.ceil(len(cells) / count)
        starts = range(0, len(cells), size)
        if all(sum(widths[start : start + size]) <= room for start in starts):
            return [list(cells[start : start + size]) for start in starts]
        count += 1


def table_piece(grid: Grid, page: float, lang: str) -> Piece:
    """A long, narrow table is laid on its side. A matrix never is, since its text says what its rows are."""
    cells = [[prose_html(entry.text, lang) for entry in row] for row in grid.rows]
    height, width = _upright(grid, cells, page, lang)
    if len(cells) > len(grid.headings) and not any(entry.note or entry.mark for entry in grid.rows[0]):
        headings = [prose_html(heading, lang) for heading in grid.flat_headings()]
        bands = _bands(headings, cells, page)
        if bands and (sideways := len(bands) * (len(headings) * _ROW + 0.5)) < height:
            tables = [
                "".join(
                    [
                        f'<tr><th scope="row">{heading}</th><td>{"</td><td>".join(line)}</td></tr>'
                        for heading, *line in zip(headings, *band, strict=True)
                    ]
                )
                for band in bands
            ]
            html = "".join(
                [f'<div class="table"><table class="sideways">{rows}</table></div>' for rows in tables]
            )
            across = sum(max(map(width_of, row)) + _CELL_PADDING for row in (headings, *cells))
            return Piece(html, sideways + 0.3, across)
    return Piece(block_html(grid, lang), height + 0.8, width)


def _block(block: Block, page: float, lang: str) -> Piece:
    if isinstance(block, Grid):
        return table_piece(block, page, lang)
    html = block_html(block, lang)
    return Piece(html, LINE * lines_of(html, page) + 0.25 + 3 * html.count('class="equation"'))


def statement_piece(story: Sequence[str], blocks: Sequence[Block], page: float, lang: str) -> Piece:
    """`story` is the HTML of each paragraph. A narrow table stands beside the text."""

    def text(blocks: Sequence[Block], width: float) -> list[Piece]:
        return [*[paragraph(html, width) for html in story], *[_block(b, width, lang) for b in blocks]]

    if not blocks or any(isinstance(block, Grid) for block in blocks[:-1]):
        return joined(text(blocks, page))
    table = _block(blocks[-1], page, lang)
    if table.width > 0.45 * page or not (story or blocks[:-1]):
        return joined([*text(blocks[:-1], page), table])
    words = joined(text(blocks[:-1], 0.5 * page))
    html = f'<div class="beside"><div>{words.html}</div>{table.html}</div>'
    return Piece(html, max(words.height, table.height))


def joined(pieces: Sequence[Piece]) -> Piece:
    return Piece("".join([piece.html for piece in pieces]), sum(piece.height for piece in pieces))


# For each page, each problem's pieces on it, with the problem's position and whether it began earlier.
Pages = list[list[tuple[int, bool, Sequence[Piece]]]]


def _page_breaks(problems: Sequence[Sequence[Piece]], room: float, keeps_whole: bool) -> Pages:
    pages: Pages = [[]]
    left = room
    for place, pieces in enumerate(problems):
        total = sum(piece.height for piece in pieces)
        if keeps_whole and left < total <= room:
            pages, left = [*pages, []], room
        run: list[Piece] = []
        for piece in pieces:
            if piece.height > left and left < room:
                if run:
                    pages[-1].append((place, run[0] is not pieces[0], run))
                # A problem that goes on repeats its heading.
                pages, left, run = [*pages, []], room if piece is pieces[0] else room - 2.5, []
            run.append(piece)
            left -= piece.height
        pages[-1].append((place, run[0] is not pieces[0], run))
    return pages


def paginate(
    lay_out: Callable[[float], Sequence[Sequence[Piece]]], layouts: Sequence[Layout]
) -> tuple[Pages, Layout]:
    """An even number of pages on the fewest sheets, and the first of the `layouts` that gives them.

    `lay_out` gives each problem's pieces for a width of page.
    """
    best: tuple[Pages, Layout] | None = None
    laid_out = cache(lay_out)
    for layout in layouts:
        pages = _page_breaks(
            laid_out(WIDTH / layout.scale), _HEIGHT / layout.scale, layout.keeps_problems_whole
        )
        if len(pages) % 2:
            pages.append([])
        if best is None or len(pages) < len(best[0]):
            best = pages, layout
        if len(pages) == 2:
            break
    assert best
    return best
