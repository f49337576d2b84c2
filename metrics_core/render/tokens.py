"""A sentence for the formats that cannot draw boxes around its tokens."""

from __future__ import annotations

from metrics_core.engine.notation import Words
from metrics_core.locales import Phrase, plain
from metrics_core.render.document import Entry, Grid, Paragraph, Prose, TokenLine, TokenRun

MARKS = {"hit": " ✓", "miss": " ✗", "chosen": " ◂", "": ""}


def _verdict(run: TokenRun) -> Prose:
    sign = "" if run.mark == "chosen" else MARKS[run.mark]
    return (" ", *run.label, sign) if run.label else (sign,)


def _inline(line: TokenLine, lang: str) -> Paragraph:
    """Each marked run goes in brackets, which its label and sign follow."""
    are_phrases = any(" " in token for run in line.runs for token in run.tokens)
    within, between = (" | ", " | ") if are_phrases else (" ", "  ")
    spans: list[object] = []
    for run in line.runs:
        words = [span for token in run.tokens for span in (within, Words(token))][1:]
        spans += (between, "[", *words, "]", *_verdict(run)) if run.mark else (between, *words)
    spans += (between, *line.rest) if line.rest else ()
    return Paragraph((*line.title, plain(Phrase("words.colon"), lang), *spans[1:]))


def _as_table(line: TokenLine) -> Grid:
    """A column for each token. A run's label and sign stand under each of its tokens."""
    headings: list[Prose] = [line.title, *[(Words(token),) for run in line.runs for token in run.tokens]]
    rows = [[Entry(line.note_title), *[note for run in line.runs for note in run.notes]]]
    if any(run.mark for run in line.runs):
        marks = [Entry(run.label, mark=run.mark) for run in line.runs for _ in run.tokens]
        rows.append([Entry(("",)), *marks])
    if line.rest:
        headings.append(line.rest)
        rows = [[*row, Entry(("…",))] for row in rows]
    return Grid([((), 1)] * len(headings), headings, rows, has_row_headings=True, has_footer=False)


def flattened(line: TokenLine, lang: str) -> Paragraph | Grid:
    return _as_table(line) if line.runs and line.runs[0].notes else _inline(line, lang)
