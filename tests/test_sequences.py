"""Whatever a learner does, in whatever order, nothing is lost and every score is scikit-learn's."""

import pytest
from hypothesis import settings
from hypothesis.stateful import invariant, run_state_machine_as_test
from plain_tables import Table
from sequences import SEEDED, Sequences
from tabs import EventTab


class ByEvents(Sequences):
    def __init__(self):
        super().__init__(EventTab)

    @invariant()
    def tables_out_of_view_are_whole(self):
        held = [
            [text for line in t.counts.cells for text in line]
            if t.counts
            else list(map(list, t.table.columns))
            for t in self.tab.session.data.tables
        ]
        assert held == [list(t.counts or t.columns.values()) for t in self.learner.data.tables]

    @invariant()
    def each_action_is_one_step_to_undo(self):
        assert len(self.tab.session.data.past) == len(self.learner.past)


def test_any_sequence_of_actions():
    run_state_machine_as_test(ByEvents, settings=settings(SEEDED, max_examples=40, stateful_step_count=50))


DOGS = Table("classes", {"true": ["dog", "dog"], "predicted": ["dog", "dog"]})
SPAM = Table("classes", {"true": ["spam", "spam"], "predicted": ["spam", "spam"]})
MAIL = Table("classes", {"true": ["ham", "spam", "spam"], "predicted": ["spam", "spam", "ham"]})
SCORED = Table("classes", {"true": ["0", "1", "0", "1"], "scores": ["0.1", "0.9", "0.75", "0.25"]})
# Too rare to leave to chance. Each begins on Recall.
RARE = {
    "a matrix of words on Compare": [
        ("upload", MAIL), ("switch_tab", "outcomes"), ("type_count", 0, "12"), ("visit_compare",)
    ],
    "picking the example on screen": [
        ("pick_example", 1), ("reload",), ("pick_example", 1), ("visit_compare",), ("pick_example", 0)
    ],
    "mending rows under the matrix tab": [
        ("upload", SCORED), ("switch_tab", "matrix"), ("go", "roc_auc_score"), ("type_in_cell", 0, 2),
        ("go", "f1_score"), ("type_in_cell", 0, 1),
    ],
    "a contingency table of counted rows": [
        ("upload", MAIL), ("go", "rand_score"), ("switch_tab", "matrix"), ("type_count", 1, "12"),
        ("go", "f1_score"), ("back",), ("clear",), ("undo",),
    ],
    "two pasted rows that look like counts": [("paste_cells", 4, [(2, 1), (0, 2)])],
    "one class, not evidently positive": [
        ("upload", DOGS), ("visit_compare",), ("back",), ("choose_positive", 0)
    ],
    "a chosen class that has been typed over": [
        ("clear",), ("type_in_cell", 0, 1), ("choose_positive", 0),
        ("type_in_cell", 0, 4), ("type_in_cell", 1, 0),
    ],
    "the TP of one class": [("upload", SPAM), ("go", "accuracy_score"), ("switch_tab", "outcomes")],
    "undoing a choice that this page does not show": [
        ("upload", MAIL), ("choose_positive", 0), ("go", "accuracy_score"), ("undo",)
    ],
}  # fmt: skip


@pytest.mark.parametrize("name", RARE)
def test_a_rare_sequence(name):
    sequences = ByEvents()
    sequences.arrive("recall_score")
    sequences.play(*RARE[name])
