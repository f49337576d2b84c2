"""The sequences of test_sequences.py in Chromium, with real keys, history, storage and restarts."""

import pytest
from forked import QuickServer
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test
from plain_tables import Table
from sequences import SEEDED, Sequences
from tabs import ChromiumTab

PETS = Table("classes", {"true": ["cat", "dog", "dog", "cat"], "predicted": ["dog", "dog", "cat", "cat"]})
SCORES = Table("classes", {"true": ["0", "1", "1"], "scores": ["0.25", "0.5", "0.1"]})
NUMBERS = Table("numbers", {"true": ["2.5", "-1", "7"], "predicted": ["3", "-1", "0.25"]})


@pytest.fixture
def in_chromium(visit):
    """Each tab is in a fresh profile. The server is this test's own, since it gets restarted."""
    with QuickServer() as server:
        yield lambda: Sequences(lambda address: ChromiumTab(visit(address, server, ".heading"), server))


def test_a_sequence_with_every_kind_of_action(in_chromium):
    sequences = in_chromium()
    sequences.arrive("precision_score")
    sequences.play(
        ("type_in_cell", 1, 6), ("undo",), ("redo",), ("add_row",), ("remove_row", 0),
        ("paste_table", 0, PETS), ("choose_positive", 0), ("switch_tab", "outcomes"), ("type_count", 1, "12"),
        ("go", "recall_score"), ("change_language",), ("pick_example", 1), ("show_own_data",), ("restart",),
        ("visit_compare",), ("back",), ("back",), ("forward",),
        ("upload", SCORES), ("paste_cells", 4, [(0, 1), (1, 1)]), ("choose_average", "macro"), ("reload",),
        ("reset",), ("go", "roc_auc_score"), ("clear",), ("undo",),
        ("open_link", ("max_error", NUMBERS)), ("type_in_cell", 0, 3), ("back",), ("forward",), ("forget",),
        ("go", "f1_score"), ("pick_earlier_table", 2), ("pick_earlier_table", 2), ("pick_earlier_table", 2),
    )  # fmt: skip


def test_a_few_random_sequences(in_chromium):
    few = settings(SEEDED, max_examples=3, stateful_step_count=20, phases=[Phase.generate])
    run_state_machine_as_test(in_chromium, settings=few)
