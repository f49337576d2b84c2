"""The manual's examples run, and its links and lists are true."""

import doctest
import re
from pathlib import Path

import pytest

from metrics_core.catalog import METRICS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", ["README.md", "docs/reference.md"])
def test_examples_give_what_they_show(name):
    outcome = doctest.testfile(str(ROOT / name), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_links_lead_to_files():
    targets = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert targets and [target for target in targets if not target.exists()] == []


def test_the_reference_lists_every_metric():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in METRICS if f"`{name}`" not in reference] == []
