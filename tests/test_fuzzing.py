"""Whatever is typed, pasted or linked, the page is drawn and has an address."""

import random

import pytest
from fuzzing import READERS, TARGETS, shown


@pytest.mark.parametrize("target", TARGETS)
def test_mutated_input_leaves_a_page(target):
    for seed in range(150):
        visit = target(random.Random(seed))
        assert shown(visit)[0].startswith(f"{visit.page}?lang=")


@pytest.mark.parametrize("reader", READERS)
def test_a_mutated_file_is_read_or_refused(reader):
    for seed in range(25):
        assert reader(random.Random(seed)) is None
