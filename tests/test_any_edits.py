"""Whatever a learner does, in whatever order, the page gives a score or a sentence."""

import random

from cases import assert_same
from editing import editor, option, page, pasted, resumed, typed, visited
from test_oracle import assert_agrees, run

from metrics_core.locales import LANGUAGES
from metrics_core.registry import METRICS


def _first_of_each_editor():
    """Metrics with the same inputs and kinds of option share the editor's code, so one has the long run."""
    first = {}
    for name, metric in METRICS.items():
        for part in metric.inputs, *[(metric.inputs.kind, each.kind) for each in metric.options]:
            first.setdefault(part, name)
    return set(first.values())


LONG_RUNS = _first_of_each_editor()


def random_event(rng, state):
    metric, view = state.metric, state.editor.view
    text = rng.choice(
        ["0", "1", "1", "2", "0.5", "1/3", "", "-1", "1e99", "1e-299", "x", "1,000", '"', "a\x00", "<b>"]
    )
    row, column = rng.randrange(view.height + 1), rng.randrange(len(view.sources) or 1)
    events = [
        typed(row, column, text),
        pasted(
            rng.choice(["\t", "\n", "\r"]).join(rng.choices([text, "0", "1"], k=rng.randrange(1, 6))),
            row,
            column,
        ),
        {"do": rng.choice(["add_row", "add_column", "undo", "redo", "remove_unreadable_rows", "transpose"])},
        {"do": "remove_row", "row": row},
        {"do": "remove_column", "index": rng.randrange(view.width or 1)},
        {"do": rng.choice(["name_class", "output_weight"]), "index": 0, "text": text},
        {"do": "weights", "text": rng.choice(["True", "False"])},
        {"do": "example", "id": rng.choice(metric.examples).id},
        {"do": "focus", "text": text},
        *[fix.event for problem in state.editor.reading.problems[:1] for fix in problem.fixes],
    ]
    if state.working:
        keys = list(state.working.context.cells)
        events += [
            {"do": "trace", "cell": rng.choice(keys), "depth": rng.randrange(2)},
            {"do": "trace_row", "row": row},
            {"do": rng.choice(["play", "project", "untrace"])},
            {"do": "slide", "text": str(rng.randrange(40))},
            {"do": "aim", "row": row, "column": column},
            {"do": "move", "move": rng.choice(["next", "back", "all"])},
            {"do": "layout", "layout": rng.choice(["rows", "matrix", "outcomes"])},
            {"do": "count", "true": rng.randrange(3), "predicted": rng.randrange(3), "text": text},
            {"do": "choose", "text": text},
            {"do": "threshold", "text": str(rng.randrange(9))},
        ]
    for control in metric.options:
        choices = ["True", "False"] if control.kind == "flag" else [str(c) for c in control.choices] or [text]
        events.append(option(control.name, rng.choice(choices + ["weights"] * (control.kind == "outputs"))))
    return rng.choice(events)


def test_any_run_of_events(metric):
    rng, visit, solved = random.Random(metric.name), visited(metric.name), 0
    state = visit.metric_page(metric.name)
    turns = 160 if metric.name in LONG_RUNS else 24
    for turn in range(turns):
        visit.handle(random_event(rng, state))
        visit.go(metric.name)
        reading = state.editor.reading
        assert bool(reading.derivation) != bool(reading.problems)
        assert page(state, LANGUAGES[turn // 20 % 2])
        if visit.question:
            visit.handle({"do": "undo"})
            continue
        again = editor(resumed(metric.name, {}, {}, f"#data={state.token}", visited=False))
        assert (again.view.columns, again.dataset.counts) == (
            state.editor.view.columns,
            state.editor.dataset.counts,
        )
        assert bool(again.reading.derivation) == bool(reading.derivation)
        if reading.derivation:
            assert_same(again.reading.derivation.value, reading.derivation.value)
        solved += bool(reading.derivation)
        if reading.derivation and solved % 5 == 0 and "sample_weight" not in reading.options:
            call = reading.code(metric)
            assert_agrees(reading.derivation, run(call))
    assert solved > 10 or metric.name not in LONG_RUNS
