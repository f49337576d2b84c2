"""The problems that the first release set. Teachers keep seeds, so their numbers and answers never change."""

import hashlib
import json
from pathlib import Path

import pytest

from metrics_core.practice.problems import LEVELS, make_problem

# Made by that release's own code. Never make it again from today's.
RELEASED = json.loads(
    (Path(__file__).parent / "stored" / "problems_version_1.json").read_text(encoding="utf-8")
)


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_seed_keeps_its_numbers_and_its_answer(name):
    """A failure usually means that a screening mistake was added, removed or given another value."""
    problems = [make_problem(name, level, seed) for level in LEVELS for seed in range(60)]
    listed = [
        (p.data.true, p.data.predicted, sorted(p.data.options.items()), f"{float(p.derivation):.7g}")
        for p in problems
    ]
    assert hashlib.sha256(repr(listed).encode()).hexdigest()[:12] == RELEASED[name]
