"""A stored table that has been damaged is reported as lost, and never breaks the page."""

import json

import pytest
from editing import saved_by, upload, visited

from metrics_ui.table.storage import unpack


@pytest.mark.parametrize(
    "damage",
    [{"positive": [[], None]}, {"selection": [{}, [], None]}, {"kind": "#9"}],
    ids=["positive", "model", "kind"],
)
def test_a_field_of_the_wrong_sort(damage):
    entries, pieces = saved_by(upload(visited("f1_score"), "y_true,y_pred\n1,1\n0,1\n"))
    ((id, name),) = entries["data"]["tables"]
    assert unpack(entries["data"], pieces)[1] == []
    pieces[id] = json.dumps(json.loads(pieces[id]) | damage)
    state, lost = unpack(entries["data"], pieces)
    assert (state.tables, lost) == ((), [name])
