"""Pictures of sentences: which tokens pair up, and the two factors of BLEU."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from metrics_core.charts.marks import Picture, aggregated, clipped, short, traced, word
from metrics_core.charts.scene import Scene
from metrics_core.engine import Cell, Largest, Position
from metrics_core.engine.ops.alignments import DELETION, INSERTION, MATCH, Alignments, CommonSubsequence
from metrics_core.engine.ops.ngrams import Matches, ngrams
from metrics_core.metrics.text.bleu import Bleu
from metrics_core.metrics.text.error_rates import ErrorRate
from metrics_core.metrics.text.overlap import Overlap
from metrics_core.metrics.text.squad import Answers
from metrics_core.render.steps import visible

_MOST_PAIRED = 16
_MOST_IN_A_SHORT_PICTURE = 8
_LEFT, _RIGHT = 0.4, 0.6

# A place in the reference and one in the prediction, either of which may be missing, and what joins them.
Link = tuple[int | None, int | None, str]


def _paired(
    scene: Scene, id: str, sides: Sequence[Sequence[str]], links: Sequence[Link], cell: Cell
) -> Picture:
    """The reference down the left and the prediction down the right. A click traces `cell`."""
    rows, longest = scene.derivation.rows, max(map(len, sides))
    picture = Picture(id, left_margin=12, is_tall=longest > _MOST_IN_A_SHORT_PICTURE)
    picture.choice = (rows, scene.row) if rows.size > 1 else None
    if not scene.shows(cell.quantity, *cell.at.values()):
        links = []
    for side, (x, align, name) in enumerate([(_LEFT, "right", "reference"), (_RIGHT, "left", "prediction")]):
        dx, tones = 8 if side else -8, {link[side]: "hit" if link[2] == MATCH else "error" for link in links}
        picture.text(x, 1, scene.say(f"{name}_text"), "muted", align=align, dx=dx)
        for place, token in enumerate(sides[side][:_MOST_PAIRED]):
            tone = tones.get(place, "ink")
            picture.text(x, -place, clipped(visible(token), 40), tone, align=align, dx=dx, room=_LEFT - 0.03)
            picture.dot(x, -place, tones.get(place, "muted"), size=30)
    for left, right, kind in links:
        places = [place for place in (left, right) if place is not None]
        if max(places) >= _MOST_PAIRED:
            continue
        if left is not None and right is not None:
            is_match = kind == MATCH
            picture.rule(
                (_LEFT, _RIGHT), (-left, -right), "hit" if is_match else "error", dash=0 if is_match else 4
            )
        if kind != MATCH:
            x = {DELETION: _LEFT + 0.035, INSERTION: _RIGHT - 0.035}.get(kind, 0.5)
            picture.tag(x, -sum(places) / len(places), kind, "error")
    bottom = 0.5 - max(min(longest, _MOST_PAIRED), 4)
    picture.target((0, 1), (bottom, 0.5), word("nth_row", scene.lang, row=scene.row + 1), traced(cell))
    if longest > _MOST_PAIRED:
        picture.notes.append(aggregated("first", shown=_MOST_PAIRED, count=longest))
    picture.extent((0, 1), (bottom, 1.3))
    return picture


def _matched(scene: Scene, id: str, matches: Matches, at: Position, cell: Cell) -> Picture:
    table = matches.table(at)
    (reference,) = table.references.values()
    sides = [
        [" ".join(ngram) for ngram in ngrams(tokens, table.n)] for tokens in (reference, table.prediction)
    ]
    unused = defaultdict[str, list[int]](list)
    for place, ngram in reversed(list(enumerate(sides[0]))):
        unused[ngram].append(place)
    links = [(unused[ngram].pop(), place, MATCH) for place, ngram in enumerate(sides[1]) if unused[ngram]]
    return _paired(scene, id, sides, links, cell)


def shared_ngrams(scene: Scene) -> Picture:
    matches = scene.basis(Overlap).shared
    assert isinstance(matches, Matches)
    at = {scene.derivation.rows: scene.row}
    return _matched(scene, "shared_ngrams", matches, at, Cell(matches, at))


def answer_tokens(scene: Scene) -> Picture:
    answers = scene.basis(Answers)
    at = {answers.rows: scene.row}
    if isinstance(answers.best, Largest):
        at[answers.best.over] = answers.best.selected(at)[0]
    cell = Cell(answers.matches if answers.overlap else answers.each, at)
    return _matched(scene, "answer_tokens", answers.matches, at, cell)


def _aligned(scene: Scene, id: str, alignments: Alignments, cell: Cell) -> Picture:
    corpus, row = alignments.corpus, scene.row
    links: list[Link] = [
        (None if kind == INSERTION else i - 1, None if kind == DELETION else j - 1, kind)
        for kind, i, j in alignments.path(row)
        if kind == MATCH or id == "edits"
    ]
    return _paired(scene, id, (corpus.references[0][row], corpus.predictions[row]), links, cell)


def subsequence(scene: Scene) -> Picture:
    common = scene.basis(Overlap).shared
    assert isinstance(common, CommonSubsequence)
    return _aligned(scene, "subsequence", common.alignments, Cell(common, {scene.derivation.rows: scene.row}))


def edits(scene: Scene) -> Picture:
    rate = scene.basis(ErrorRate)
    return _aligned(scene, "edits", rate.alignments, Cell(rate.distance, {scene.derivation.rows: scene.row}))


def precisions(scene: Scene) -> Picture | None:
    bleu, picture = scene.basis(Bleu), Picture("ngram_precisions", y_title=scene.say("precision"))
    if not bleu.longest:
        return None
    values, count = bleu.precision.values(), bleu.orders.size
    level = bleu.mean.number({}) if scene.shows(bleu.mean) and count > 1 else np.nan
    shown = [float(scene.shows(bleu.precision, place)) for place in range(count)]
    names = [str(n + 1) for n in range(count)]
    picture.bars(values, names, "hit", shown, scene.say("ngram_order"), level, reach=1)
    picture.level((-0.5, count - 0.1), level, "G")
    for place in np.flatnonzero(shown).tolist():
        cell = Cell(bleu.precision, {bleu.orders: place})
        picture.target(
            (place - 0.36, place + 0.36), (0, 1), scene.line("precision", short(values[place])), traced(cell)
        )
    picture.extent((-0.5, count - 0.1), (0, 1))
    return picture


def brevity(scene: Scene) -> Picture | None:
    bleu = scene.basis(Bleu)
    if not bleu.longest or not bleu.reference_total.number({}):
        return None
    ratio, penalty = bleu.total.number({}) / bleu.reference_total.number({}), bleu.penalty.number({})
    picture = Picture("brevity", scene.say("length_ratio"), scene.say("brevity_penalty"))
    widest = max(1.5, 1.1 * ratio)
    ratios = np.append(np.linspace(0.04, 1, 25), widest)
    picture.curve(ratios, np.minimum(1, np.exp(1 - 1 / ratios)), "muted")
    if scene.shows(bleu.penalty):
        picture.dot(ratio, penalty, "accent")
        align, dx = ("right", -4) if ratio > 0.8 * widest else ("left", 10)
        picture.tag(
            ratio,
            penalty,
            f"BP {short(penalty)}",
            "accent",
            align=align,
            dx=dx,
            dy=16 if penalty > 0.2 else -14,
        )
        picture.target(
            ratio, penalty, scene.line("brevity_penalty", short(penalty)), traced(Cell(bleu.penalty, {}))
        )
    picture.extent((0, widest), (0, 1))
    return picture
