"""The table behind an alignment, as a working shows it."""

from __future__ import annotations

from metrics_core.engine import Cell, Symbol
from metrics_core.engine.ops.alignments import Alignments, TableCells, common_ends
from metrics_core.engine.ops.bit_parallel import EDITS
from metrics_core.engine.ops.tokens import Corpus, Tokens, lengths_of
from metrics_core.inputs.errors import InputError
from metrics_core.inputs.texts import LONGEST_TEXT
from metrics_core.locales import Label, Phrase
from metrics_core.metrics.text.sentences import PREDICTION, reference_title
from metrics_core.render.steps import Across, Marked, Part, StepColumn, StepTable, visible
from metrics_core.render.writer import SHOWN_WHOLE

# The cells of all the tables together. This many take a few seconds.
MOST_CELLS = 4_000_000_000
# Fewer texts than this cannot reach that, however long they are.
_FEWEST_CHECKED_ROWS = MOST_CELLS // LONGEST_TEXT**2
_MOST_SHOWN_TOKENS = 25

EDIT_CELL = Symbol("edit_table", "d")
SUBSEQUENCE_CELL = Symbol("subsequence_table", "L")


def require_alignable(corpus: Corpus) -> None:
    if corpus.rows.size > _FEWEST_CHECKED_ROWS:
        cells = int(lengths_of(corpus.references[0]) @ lengths_of(corpus.predictions))
        if cells > MOST_CELLS:
            raise InputError("texts.too_many_cells", "y_true", count=f"{cells:,}", most=f"{MOST_CELLS:,}")


def _title(tokens: Tokens, count: int) -> object:
    return Label(visible(tokens[count - 1])) if count else Phrase("sentences.start")


def table_parts(alignments: Alignments, row: int) -> list[Part]:
    """One sample's table with its best path. A large one leaves out the ends that the texts share."""
    corpus = alignments.corpus
    reference, prediction = corpus.references[0][row], corpus.predictions[row]
    is_whole = max(len(reference), len(prediction)) < SHOWN_WHOLE
    start, end = (0, 0) if is_whole else common_ends(reference, prediction)
    down, across = [range(start, len(tokens) - end + 1) for tokens in (reference, prediction)]
    if max(len(down), len(across)) > _MOST_SHOWN_TOKENS + 1:
        size = {"down": len(reference) + 1, "across": len(prediction) + 1}
        return [Phrase("sentences.table.too_large", **size)]
    if not is_whole and len(down) == len(across) == 1:
        return [Phrase("sentences.table.identical")]
    symbol = EDIT_CELL if alignments.recurrence is EDITS else SUBSEQUENCE_CELL
    cells = TableCells(alignments, row, down, across, symbol)
    side, top = cells.axes
    # A path cannot be followed across a gap.
    side.landmarks, top.landmarks = range(side.size), range(top.size)
    path = {(0, 0), *[(move.i, move.j) for move in alignments.path(row)]}

    def numbers(v: int) -> StepColumn:
        def entry(u: int) -> object:
            cell = Cell(cells, {side: u, top: v})
            return Marked(cell) if (down[u], across[v]) in path else cell

        return StepColumn(_title(prediction, across[v]), entry)

    tokens = StepColumn(reference_title(corpus), lambda u: _title(reference, down[u]), is_given=True)
    table = StepTable(side, None, [tokens, Across(top, PREDICTION, numbers)])
    return [table] if is_whole else [Phrase("sentences.table.middle", start=start, end=end), table]
