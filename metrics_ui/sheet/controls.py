"""The options that a sheet's controls spell."""

from __future__ import annotations

import csv
from collections.abc import Callable
from typing import Any

from metrics_core.catalog import Option
from metrics_core.inputs.typed import TypingError, looks_numeric, parse_label, parse_number, tidy
from metrics_core.locales import Code, Phrase
from metrics_ui.sheet.model import OWN_WEIGHTS, Sheet, option_text
from metrics_ui.sheet.spelling import class_names

# Takes a control's text, its parser, its name and its place in a message. Gives None after noting a problem.
Attempt = Callable[[str, Callable[[str], Any], str, object], Any]
_LIST_COMMAS = str.maketrans("，、", ",,")


def applies(option: Option, sheet: Sheet) -> bool:
    """Whether an option has any effect, given the rest of the sheet."""
    is_binary = sheet.options.get("average") == "binary"
    if option.name == "labels":
        return not is_binary and not sheet.classes
    return is_binary if option.name == "pos_label" else True


def listed(text: str) -> list[str]:
    line = " ".join(text.translate(_LIST_COMMAS).strip("[] ").splitlines())
    return [item.strip("'") for item in next(csv.reader([line], skipinitialspace=True), []) if tidy(item)]


def _number(text: str) -> float:
    number = parse_number(text)
    return int(number) if number.denominator == 1 else float(number)


def read_option(option: Option, sheet: Sheet, as_numbers: bool, attempt: Attempt) -> Any:
    """Text that is none of an option's choices is passed on, for the metric to refuse."""
    text, place = sheet.options[option.name], Phrase("errors.place.argument", argument=Code(option.name))
    match option.kind:
        case "flag":
            return {"true": True, "false": False}.get(text.lower(), text)
        case "count":
            return attempt(text, _number, option.name, place)
        case "class":
            return _positive_class(text, sheet, as_numbers)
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


def _positive_class(text: str, sheet: Sheet, as_numbers: bool) -> object:
    if not as_numbers and text in class_names(*sheet.class_columns):
        return text
    try:
        return parse_label(text, as_number=True)
    except TypingError:
        return text
