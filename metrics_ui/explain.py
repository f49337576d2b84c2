"""`worked-metrics explain`: a file's working, read exactly as the app would read it."""

from __future__ import annotations

import difflib
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from metrics_core import InputError
from metrics_core.catalog import METRICS, Metric
from metrics_core.locales import Code, Label, Listing, Phrase, plain
from metrics_core.locales import labels as listed
from metrics_core.render.text import one_line
from metrics_ui.data.dataset import Dataset, View
from metrics_ui.data.sheets import Unfit, matching, sheet_for
from metrics_ui.explain_columns import Stop, chosen_view, column_names, dataset_named, stop, with_roles
from metrics_ui.formats import FORMATS
from metrics_ui.sheet.controls import listed as split_list
from metrics_ui.sheet.problems import Problem
from metrics_ui.sheet.reading import read

_PROBLEMS_SHOWN = 5


def explain(given: Namespace) -> int:
    def say(sentence: object) -> None:
        print(one_line(plain(sentence, given.lang)), file=sys.stderr)

    try:
        notes, output = _run(given)
    except (Stop, InputError) as error:
        for sentence in error.sentences if isinstance(error, Stop) else [error.phrase]:
            say(sentence)
        return 1
    for note in notes:
        say(note)
    # Whatever the console's own encoding, the working holds signs that only Unicode has.
    sys.stdout.buffer.write(output.encode())
    return 0


def _run(given: Namespace) -> tuple[list[Phrase], str]:
    metric = METRICS.get(given.metric)
    if metric is None:
        near = difflib.get_close_matches(given.metric, METRICS, cutoff=0.3) or list(METRICS)
        raise stop("metric", name=Label(given.metric), names=listed(near))
    settings = _settings(metric, given.set)
    dataset = with_roles(dataset_named(given), metric, given, settings)
    view, notes = chosen_view(dataset, given)
    if metric.inputs.kind == "scores":
        _require_positive(dataset, view, metric, settings)
        if len(dataset.models[view.model].scores) > 1:
            settings.pop("labels", None)
    try:
        sheet = sheet_for(dataset, view, metric, settings)
    except Unfit as unfit:
        hint = "as_is" if dataset.doubt else "class" if unfit.asks_class is not None else "columns"
        raise Stop(unfit.phrase, Phrase(f"command.hint.{hint}", names=column_names(dataset))) from None
    reading = read(metric, sheet)
    if reading.derivation is None:
        problems = reading.problems[:_PROBLEMS_SHOWN]
        raise Stop(*[sentence for problem in problems for sentence in (problem.phrase, *_hints(problem))])
    notes += [*dataset.table.notes, *matching(dataset, view, sheet, metric), *reading.hints]
    return notes, FORMATS[given.format][1](reading.derivation, given.lang, given.row)


def _hints(problem: Problem) -> list[Phrase]:
    flags = [
        " ".join(f"--set {shlex.quote(f'{name}={text}')}" for name, text in event["options"].items())
        if event["do"] == "options"
        else "--as-is"
        for _, event in problem.fixes
        if event["do"] in ("options", "take_literally")
    ]
    return [Phrase("command.hint.flags", flags=Listing("plain", list(map(Code, flags)), len(flags)))] * bool(
        flags
    )


def _settings(metric: Metric, pairs: Sequence[str]) -> dict[str, Any]:
    naming = ["pos_label", "labels"] * (metric.inputs.kind == "scores")
    known = list(dict.fromkeys([*metric.starting_options, *naming]))
    settings: dict[str, Any] = {}
    for pair in pairs:
        name, sign, text = (part.strip() for part in pair.partition("="))
        if not sign or name not in known:
            raise stop("option" if known else "no_options", pair=Label(pair), names=listed(known))
        is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" and text.count(text[0]) == 2
        text = text[1:-1] if is_quoted else text
        settings[name] = split_list(text) if name == "multioutput" and "," in text else text
    for option in metric.options:
        if option.start is not None and option.name not in settings:
            raise stop("required", flag=Code(f"--set {option.name}={option.start}"))
    return settings


def _require_positive(dataset: Dataset, view: View, metric: Metric, settings: dict[str, Any]) -> None:
    """A page shows which class it has taken as positive. A script would never notice, so it must say."""
    inputs, classes = metric.inputs, dataset.classes or []
    if "pos_label" not in metric.defaults or (inputs.widens_by and len(classes) > 2):
        return
    is_settled = (
        inputs.scale != "order" or dataset.positive_class or len(dataset.models[view.model].scores) < 2
    )
    named = {*classes, *dataset.models[view.model].scores}
    if settings["pos_label"] not in named if "pos_label" in settings else not is_settled:
        raise stop("positive", names=listed(classes))
