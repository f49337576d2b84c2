"""A metric's options as the text of their controls, and the values that the text stands for."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from metrics_core.inputs.typed import TypingError, looks_numeric, parse_label, parse_number, tidy
from metrics_core.locales import Code, Phrase
from metrics_core.registry import Metric, Option
from metrics_core.snippet import literal
from metrics_ui.table.classes import with_positive
from metrics_ui.table.dataset import Dataset
from metrics_ui.table.number_lists import LONGEST_LIST, list_items
from metrics_ui.table.option_grid import grid_text
from metrics_ui.table.spelling import class_name
from metrics_ui.table.view import TableView

LONGEST_OPTION = 2_000
OWN_WEIGHTS = "weights"

# Takes a control's text, its parser, its name and its place in a message. Gives None after noting a problem.
Attempt = Callable[[str, Callable[[str], Any], str, object], Any]

_LIST_COMMAS = str.maketrans("，、", ",,")


def cell_text(value: object) -> str:
    return value if isinstance(value, str) else literal(value)


def option_text(value: object) -> str:
    """An option as its control shows it."""
    if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        return grid_text([list(map(cell_text, row)) for row in value])
    if isinstance(value, list):
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(map(cell_text, value))
        return line.getvalue()
    return cell_text(value).removeprefix("np.")


def option_texts(options: Mapping[str, object]) -> dict[str, str]:
    return {
        name: "" if name in ("labels", "target_names") and value is None else option_text(value)
        for name, value in options.items()
    }


def listed(text: str) -> list[str]:
    line = " ".join(text.translate(_LIST_COMMAS).strip("[] ").splitlines())
    return [item.strip("'") for item in next(csv.reader([line], skipinitialspace=True), []) if tidy(item)]


def with_call(dataset: Dataset, metric: Metric, given: Mapping[str, Any]) -> Dataset:
    """The dataset with options as a Python call gives them."""
    options = {name: value for name, value in given.items() if name in metric.starting_options}
    if isinstance(weights := options.get("multioutput"), list):
        dataset = replace(dataset, output_weights=tuple(map(cell_text, weights)))
        options["multioutput"] = OWN_WEIGHTS
    for option in metric.options:
        if option.kind == "numbers" and isinstance(numbers := options.get(option.name), list):
            options[option.name] = ", ".join(map(cell_text, numbers))
    if "from_logits" in options:
        dataset = replace(dataset, are_logits=str(options.pop("from_logits")).lower() == "true")
    if (positive := options.pop("pos_label", None)) is not None:
        name = class_name(cell_text(positive), dataset.classes)
        if name is None or dataset.positive not in (None, name):
            # Either the metric has to refuse it, or it is this call's alone.
            options["pos_label"] = positive
        else:
            dataset = with_positive(dataset, name, is_scored_class=metric.inputs.kind == "scores")
    return dataset.with_options(metric.name, option_texts(options))


def with_option(view: TableView, dataset: Dataset, name: str, text: str) -> Dataset:
    """The positive class, and whether scores are logits, belong to the data and not to one metric."""
    if name == "pos_label":
        return with_positive(dataset, text, is_scored_class=view.metric.inputs.kind == "scores")
    if name == "n_relevant":
        dataset = dataset.without_options(name)
    if name == "from_logits":
        return replace(dataset, are_logits=text == "True")
    is_list = any(option.name == name and option.kind == "numbers" for option in view.metric.options)
    # One character too many is kept, so that a list that was cut short is refused and not scored.
    longest = LONGEST_LIST + 1 if is_list else LONGEST_OPTION
    return dataset.with_options(view.metric.name, {name: text[:longest]})


def applies(option: Option, view: TableView) -> bool:
    """Whether an option has any effect, given the table and the other options."""
    if view.metric.inputs.kind == "scores":
        if option.name in ("labels", "pos_label", "max_fpr"):
            return not view.classes
        return bool(view.classes) or option.name not in ("average", "multi_class")
    if option.name == "correction":
        return view.options["exact"].lower() != "true"
    if option.name == "pos_label" and "metric" in view.options:
        return view.options["metric"] != "accuracy_score"
    if option.name == "pos_label" and "average" not in view.options:
        return True
    is_binary = view.options.get("average") == "binary"
    return {"labels": not is_binary, "pos_label": is_binary}.get(option.name, True)


def _number(text: str) -> float:
    number = parse_number(text)
    return int(number) if number.denominator == 1 else float(number)


def _numbers(text: str, name: str, place: Phrase, attempt: Attempt) -> list[float]:
    """The numbers of a list, as far as the first that cannot be read."""
    numbers = []
    for count, item in enumerate(attempt(text, list_items, name, place) or (), start=1):
        number = attempt(item, _number, name, Phrase("errors.place.item", argument=Code(name), number=count))
        if number is None:
            break
        numbers.append(number)
    return numbers


def read_option(option: Option, view: TableView, as_numbers: bool, attempt: Attempt) -> Any:
    """Text that is none of an option's choices is passed on, for the metric to refuse."""
    text, place = view.options[option.name], Phrase("errors.place.argument", argument=Code(option.name))
    is_unset = view.metric.defaults[option.name] is None and tidy(text).lower() in ("", "none")
    match option.kind:
        case "flag":
            return {"true": True, "false": False}.get(text.lower(), text)
        case "number" if tidy(text).lower().removeprefix("np.") in ("inf", "∞"):
            return math.inf
        case "number":
            return None if is_unset else attempt(text, _number, option.name, place)
        case "numbers":
            return None if is_unset else _numbers(text, option.name, place, attempt)
        case "class" if not as_numbers and text in view.class_names:
            return text
        case "class":
            return None if is_unset else _positive_class(text)
        case "names":
            return listed(text) or None
        case "classes":
            return [
                attempt(item, lambda t: parse_label(t, as_numbers), option.name, place)
                for item in listed(text) or listed(view.implied.get(option.name, ""))
            ] or None
        case "outputs" if text == OWN_WEIGHTS:
            return [
                attempt(weight, _number, f"output:{index}", Phrase("sheet.place.output", number=index + 1))
                for index, weight in enumerate(view.output_weights)
            ]
    for choice in option.choices:
        if option_text(choice).lower() == text.lower():
            return choice
    return attempt(text, _number, option.name, place) if looks_numeric(text) else text


def _positive_class(text: str) -> object:
    try:
        return parse_label(text, as_number=True)
    except TypingError:
        return text
