"""`worked-metrics explain`: a file's working, read exactly as the app would read it."""

from __future__ import annotations

import difflib
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from metrics_core import InputError
from metrics_core.locales import Code, Label, Listing, Phrase, plain
from metrics_core.locales import labels as listed
from metrics_core.registry import METRICS, Metric
from metrics_core.render.text import one_line, to_text
from metrics_ui.cli.explain_input import (
    CommandError,
    column_names,
    command_error,
    dataset_named,
    read_file,
    special_dataset,
)
from metrics_ui.formats import FORMATS
from metrics_ui.table import cells
from metrics_ui.table.adjustments import adjusted
from metrics_ui.table.cell_errors import unreadable_rows
from metrics_ui.table.choosing import fitting_view
from metrics_ui.table.classes import positive_class, with_positive
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.history import leading_history
from metrics_ui.table.kinds import SpecialInput, description, kind_of
from metrics_ui.table.options import listed as split_list
from metrics_ui.table.options import with_call
from metrics_ui.table.problems import Fix, OpenQuestion, Problem, ProblemError
from metrics_ui.table.reading import Reading, read
from metrics_ui.table.spelling import class_name
from metrics_ui.table.view import TableView

_PROBLEMS_SHOWN = 5
_HALVES_OF_A_RUN = ("roles.ask.only_run", "roles.ask.only_qrels")
_NOT_ABOUT_COLUMNS = ("data.unfit.no_rows", "data.unfit.no_threshold", "data.unfit.clusters")


def explain(given: Namespace) -> int:
    def say(sentence: object) -> None:
        print(one_line(plain(sentence, given.lang)), file=sys.stderr)

    try:
        notes, output = _run(given)
    except (CommandError, InputError) as error:
        for sentence in error.sentences if isinstance(error, CommandError) else [error.phrase]:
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
        raise command_error("metric", name=Label(given.metric), names=listed(near))
    if isinstance(kind := kind_of(metric), SpecialInput):
        settings, dataset = _settings(metric, given.set), special_dataset(kind, metric, given)
    else:
        parsed = read_file(given.file, metric, given)
        if not given.pred:
            metric = METRICS[parsed.computed_as.get(metric.name, metric.name)]
        settings = _settings(metric, given.set)
        dataset = dataset_named(parsed, given, metric, settings.get("labels", ""))
    view, reading, notes = _answered(_configured(dataset, metric, settings, given), metric, given)
    assert reading.derivation
    if metric.name != given.metric:
        notes.insert(
            0, Phrase("reading.note.computed_as", named=Code(given.metric), metric=Code(metric.name))
        )
    dataset = view.dataset
    pooled = [n for n in dataset.groups if n not in dataset.filters and n not in view.third_sources]
    notes += [Phrase("command.pooled", name=Label(dataset.title(n))) for n in pooled]
    if dataset.counts and dataset.counts.is_orientation_assumed:
        notes.append(Phrase("command.orientation"))
    notes += [*dataset.table.notes, *description(view), *reading.hints]
    if any(hint.key == "sheet.hint.order" for hint in reading.hints):
        notes.append(Phrase("command.order"))
    if given.format == "text" and sys.stdout.isatty():
        # A long list of the samples would push the working off the screen.
        return notes, to_text(reading.derivation.document(given.lang, given.row, with_appendix=False))
    return notes, FORMATS[given.format][1](reading.derivation, given.lang, given.row)


def _settings(metric: Metric, pairs: Sequence[str]) -> dict[str, Any]:
    naming = ["pos_label", "labels"] if metric.inputs.kind == "scores" else []
    known = list(dict.fromkeys([*metric.starting_options, *naming]))
    settings: dict[str, Any] = {}
    for pair in pairs:
        name, sign, text = (part.strip() for part in pair.partition("="))
        if not sign or name not in known:
            raise command_error("option" if known else "no_options", pair=Label(pair), names=listed(known))
        is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" and text.count(text[0]) == 2
        text = text[1:-1] if is_quoted else text
        settings[name] = split_list(text) if name == "multioutput" and "," in text else text
    return settings


def _configured(dataset: Dataset, metric: Metric, settings: dict[str, Any], given: Namespace) -> Dataset:
    """The flags outrank a call in the file. As in scikit-learn, an average has to be asked for."""
    scored = [dataset.roles[n].label for n in dataset.columns_for("score")]
    if metric.inputs.kind == "scores" and len(scored) > 1:
        settings.pop("labels", None)
    if (asked := settings.pop("pos_label", None)) not in (None, "None"):
        names = [*dataset.classes, *filter(None, scored), *(["0", "1"] if len(dataset.classes) < 2 else [])]
        if name := class_name(asked, names):
            dataset = with_positive(dataset, name, is_scored_class=True)
        elif metric.inputs.kind == "scores":
            raise command_error("positive", names=listed(dataset.classes))
        else:
            settings["pos_label"] = asked
    elif given.pred and len(scored) == 1 and scored[0] and metric.inputs.kind == "scores":
        dataset = with_positive(dataset, scored[0])
    return with_call(dataset, metric, settings)


def _answered(dataset: Dataset, metric: Metric, given: Namespace) -> tuple[TableView, Reading, list[Phrase]]:
    """Press the buttons that the flags stand for, until there is a score or a question that none answers."""
    flags = {f"--{name.replace('_', '-')}" for name, value in vars(given).items() if value is True}
    notes: list[Phrase] = []
    while True:
        try:
            view = fitting_view(dataset, metric)
        except ProblemError as error:
            if fix := _flagged([error.problem], flags):
                dataset = adjusted(dataset, fix.event, metric.inputs.kind)
                continue
            raise CommandError(*_sentences(error.problem, dataset, isinstance(error, OpenQuestion))) from None
        _require_choices(view)
        reading = read(view)
        if reading.derivation:
            return view, reading, notes
        if not (fix := _flagged(reading.problems, flags)):
            problems = reading.problems[:_PROBLEMS_SHOWN]
            raise CommandError(*[sentence for problem in problems for sentence in _sentences(problem)])
        if fix.event["do"] == "respell":
            old, new = fix.event["old"], fix.event["new"]
            dataset = cells.respelled(view, old, new)
            notes.append(Phrase("command.merged", old=Label(old), new=Label(new)))
        elif fix.flags == "--strip-marks" and isinstance(kind := kind_of(metric), SpecialInput):
            dataset = kind.edited(view, fix.event) or dataset
        elif fix.event["do"] == "take_history":
            dataset = cells.with_history_taken(view)
            notes.append(Phrase("command.took_history", count=f"{len(leading_history(view)):,}"))
        else:
            unreadable = unreadable_rows(view)
            dataset = cells.without_rows(view, unreadable)
            notes.append(Phrase("command.skipped", count=f"{int(unreadable.sum()):,}"))
        dataset = replace(dataset, edited_on=metric.name, are_rows_confirmed=True)


def _flagged(problems: Sequence[Problem], flags: set[str]) -> Fix | None:
    answering = flags & {
        "--skip-totals",
        "--skip-incomplete",
        "--merge-spellings",
        "--history-rows",
        "--strip-marks",
    }
    return next((fix for problem in problems for fix in problem.fixes if fix.flags in answering), None)


def _sentences(problem: Problem, dataset: Dataset | None = None, is_question: bool = True) -> list[Phrase]:
    """The problem, and the flags that answer it."""
    answers = [fix for fix in problem.fixes if fix.flags]
    said = [problem.phrase]
    for fix in answers:
        is_plain = isinstance(fix.text, Code)
        said.append(
            Phrase(
                "command.hint.flag" if is_plain else "command.hint.answer",
                flags=Code(fix.flags),
                text=fix.text,
            )
        )
    if problem.phrase.key in _HALVES_OF_A_RUN:
        said.append(Phrase("command.hint.run"))
    elif dataset and not answers and not dataset.counts and problem.phrase.key not in _NOT_ABOUT_COLUMNS:
        id = "second_file" if is_question else "columns"
        said.append(Phrase(f"command.hint.{id}", names=column_names(dataset.table)))
    return said


def _require_choices(view: TableView) -> None:
    """A page shows what it has chosen for the learner. A script would never notice, so it must say."""
    dataset, metric, chosen = view.dataset, view.metric, view.dataset.options.get(view.metric.name, {})
    for option in metric.options:
        if option.start is not None and option.name not in chosen and not leading_history(view):
            sample = ",".join(map(str, option.start)) if isinstance(option.start, tuple) else option.start
            raise command_error("required", flag=Code(f"--set {option.name}={sample}"))
    has_choice = view.scored_class and len(dataset.models[view.model].scores) > 1
    depends = metric.inputs.scale == "order" and metric.name != "roc_auc_score"
    if has_choice and depends and "pos_label" not in chosen and not positive_class(dataset, dataset.classes):
        raise command_error("positive", names=listed(dataset.classes))
    for name in (
        view.implied.keys() & metric.starting_options.keys() & {"average", "multi_class"} - chosen.keys()
    ):
        option = next(option for option in metric.options if option.name == name)
        choices = [
            c for c in option.choices if c not in ("binary", "raise") and (c != "samples" or view.width > 1)
        ]
        flags = [Code(f"--set {name}={choice}") for choice in choices]
        raise command_error(f"needs.{name}", flags=Listing("plain", flags, len(flags)))
