"""The options that a sheet's controls spell."""

from __future__ import annotations

import csv
import math
from collections.abc import Callable
from typing import Any

from metrics_core.catalog import Inputs, Metric, Option
from metrics_core.inputs.typed import TypingError, looks_numeric, parse_label, parse_number, tidy
from metrics_core.locales import Code, Phrase
from metrics_ui.sheet.model import OWN_WEIGHTS, Sheet, option_text
from metrics_ui.sheet.spelling import class_names

# Takes a control's text, its parser, its name and its place in a message. Gives None after noting a problem.
Attempt = Callable[[str, Callable[[str], Any], str, object], Any]
_LIST_COMMAS = str.maketrans("，、", ",,")


def applies(option: Option, sheet: Sheet, inputs: Inputs) -> bool:
    """Whether an option has any effect, given the rest of the sheet."""
    if inputs.kind == "scores":
        if option.name in ("labels", "pos_label", "max_fpr"):
            return not sheet.classes
        return bool(sheet.classes) or option.name not in ("average", "multi_class")
    is_binary = sheet.options.get("average") == "binary"
    return {"labels": not is_binary, "pos_label": is_binary}.get(option.name, True)


def listed(text: str) -> list[str]:
    line = " ".join(text.translate(_LIST_COMMAS).strip("[] ").splitlines())
    return [item.strip("'") for item in next(csv.reader([line], skipinitialspace=True), []) if tidy(item)]


def _number(text: str) -> float:
    number = parse_number(text)
    return int(number) if number.denominator == 1 else float(number)


def read_option(metric: Metric, option: Option, sheet: Sheet, as_numbers: bool, attempt: Attempt) -> Any:
    """Text that is none of an option's choices is passed on, for the metric to refuse."""
    text, place = sheet.options[option.name], Phrase("errors.place.argument", argument=Code(option.name))
    is_unset = metric.defaults[option.name] is None and tidy(text).lower() in ("", "none")
    match option.kind:
        case "flag":
            return {"true": True, "false": False}.get(text.lower(), text)
        case "number" if tidy(text).lower().removeprefix("np.") in ("inf", "∞"):
            return math.inf
        case "number":
            return None if is_unset else attempt(text, _number, option.name, place)
        case "class" if not as_numbers and text in class_names(*sheet.spelled_classes(metric.inputs)):
            return text
        case "class":
            return None if is_unset else _positive_class(text)
        case "names":
            return listed(text) or None
        case "classes":
            return [
                attempt(item, lambda t: parse_label(t, as_numbers), option.name, place)
                for item in listed(text)
            ] or None
        case "outputs" if text == OWN_WEIGHTS:
            return [
                attempt(weight, _number, f"output:{index}", Phrase("sheet.place.output", number=index + 1))
                for index, weight in enumerate(sheet.output_weights)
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
