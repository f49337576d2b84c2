"""What a tab keeps of its learner's work, for a server that has forgotten it. See docs/formats.md."""

from __future__ import annotations

from typing import TYPE_CHECKING

from metrics_ui.links import LONGEST_TOKEN

if TYPE_CHECKING:
    from metrics_ui.visit import Visit

_MOST_KEEPSAKES = 200


def keepsakes(visit: Visit) -> dict[str, object]:
    """Those of the page in view. An upload is never among them."""
    name, study = visit.in_view
    kept: dict[str, object] = {}
    if study:
        is_kept = study.workspace.is_touched and not study.is_private
        kept[f"table:{name}"] = study.token if is_kept else None
    if visit.page == "practice":
        kept["practice"] = visit.practice.keepsake()
    elif visit.page == "learn":
        kept["guesses"] = visit.learn.guesses
    elif visit.page == "worksheets":
        kept["worksheets"] = visit.worksheets.fields()
    return kept


def resume(visit: Visit, kept: object) -> None:
    if visit.origin or not isinstance(kept, dict):
        return
    visit.practice.resume(kept.get("practice"))
    visit.learn.resume(kept.get("guesses"))
    visit.worksheets.resume(kept.get("worksheets"))
    visit.kept_tables = {
        name.removeprefix("table:"): token
        for name, token in list(kept.items())[:_MOST_KEEPSAKES]
        if name.startswith("table:") and isinstance(token, str) and len(token) <= LONGEST_TOKEN
    }
