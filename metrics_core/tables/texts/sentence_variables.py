"""References and predictions in pasted Python, nested as NLTK, sacrebleu or Hugging Face takes them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from metrics_core.locales import Label, Phrase
from metrics_core.tables.texts.fields import ColumnQuestion, Fields, OneSide, fault
from metrics_core.tables.texts.file import TextFile
from metrics_core.tables.texts.names import side_named
from metrics_core.tables.texts.variables import VALUES_ONLY, as_fields, depth_of, variables_in

# A longer run of Chinese characters is a sentence.
_NOT_A_TOKEN = re.compile(r"\S\s+\S|[\u3040-\u9fff]{5}")
_PLURAL = re.compile(r"^y_|(?<!token|.word|thesi)s$|list", re.IGNORECASE)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    else:
        for item in value:
            yield from _texts(item)


def _joined(value: Any) -> Any:
    """The value with a text in place of each innermost list."""
    return " ".join(value) if depth_of(value) == 1 else list(map(_joined, value))


def _are_tokens(name: str, value: Any, code: str) -> bool:
    """A list of single words is one sentence, unless its name makes it several, such as short answers."""
    if not (depth := depth_of(value)) or any(map(_NOT_A_TOKEN.search, _texts(value))):
        return False
    return depth > 1 or "nltk" in code or ".split(" in code or (len(value) > 1 and not _PLURAL.search(name))


def _by_sample(name: str, references: Any, count: int, code: str, has_tokens: bool) -> tuple[list[Any], bool]:
    """Each sample's references, and whether they were given as sacrebleu's streams."""
    depth = depth_of(references)
    if depth > 2:
        raise fault("code.shape")
    if count == 1:
        return [list(_texts(references))], False
    if depth < 2:
        return references if depth else [references], False
    are_streams = {len(each) for each in references} == {count}
    if are_streams and len(references) == count:
        if has_tokens or name == "y_true" or ".compute(" in code:
            are_streams = False
        elif not re.search(r"sacrebleu|corpus_score", code):
            raise fault("code.streams", name=Label(name), count=count)
    return (list(map(list, zip(*references, strict=True))) if are_streams else references), are_streams


def _sides(found: dict[str, Any], file: TextFile) -> tuple[list[str], str]:
    listed = Fields(list(found), [[""]] * len(found), [0])
    true, predicted = [
        listed.find(wanted)
        if wanted
        else [n for n, name in enumerate(found) if side_named(name, ("true", "predicted")) == side]
        for side, wanted in (("true", file.true), ("predicted", file.predicted))
    ]
    predicted = predicted if file.predicted else [n for n in predicted if n not in true]
    true = [n for n in true if n not in predicted]
    rest = [n for n, name in enumerate(found) if n not in true + predicted and side_named(name) != "other"]
    if not rest and not (true and predicted):
        raise OneSide("one_side")
    if not true and not (predicted and len(rest) == 1):
        raise ColumnQuestion("true", listed, rest)
    if len(predicted := predicted or rest) > 1:
        raise ColumnQuestion("predicted", listed, predicted)
    return [listed.names[n] for n in true or rest], listed.names[predicted[0]]


def _text_variables(code: str) -> dict[str, Any]:
    def has_text(value: Any) -> bool:
        return any(map(has_text, value)) if isinstance(value, list) else not isinstance(value, int | float)

    found = {name: value for name, value in variables_in(code).items() if has_text(value)}
    if not found:
        raise fault("code.unnamed")
    return found


def both_sides(code: str, file: TextFile) -> tuple[Fields, list[Phrase]]:
    """A column for each variable of references, then the predictions, and notes on how they were read."""
    found = _text_variables(code)
    if len(found) == 1:
        raise OneSide("one_side")
    true, name = _sides(found, file)
    has_tokens, has_streams = _are_tokens(name, found[name], code), False
    if has_tokens:
        found = {
            each: _joined(found[each]) if depth_of(found[each]) else found[each] for each in [*true, name]
        }
    if depth_of(found[name]) > 1:
        raise fault("code.shape")
    predictions = found[name] if isinstance(found[name], list) else [found[name]]
    columns = {}
    for each in true:
        columns[each], are_streams = _by_sample(each, found[each], len(predictions), code, has_tokens)
        has_streams |= are_streams
    told = {"joined_tokens": has_tokens, "streams": has_streams}
    notes = [Phrase(f"data.match.{id}") for id, applies in told.items() if applies]
    return as_fields(columns | {name: predictions}), [*notes, VALUES_ONLY]


def one_side(code: str) -> Fields:
    """A text or a list of sentences. How other lists nest is clear only beside the other side."""
    found = _text_variables(code)
    if any(depth_of(value) > 1 or _are_tokens(name, value, code) for name, value in found.items()):
        raise fault("code.together")
    return as_fields({name: value if isinstance(value, list) else [value] for name, value in found.items()})
