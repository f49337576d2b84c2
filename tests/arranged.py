"""Tables written column by column, and what scikit-learn makes of them once they are arranged."""

import argparse
import shlex
from dataclasses import replace

import numpy as np
from columns import PREDICTED, TRUE

from metrics_core.locales import LANGUAGES, plain
from metrics_core.tables.arranging import arrange
from metrics_core.tables.cells.column import Column
from metrics_core.tables.parsed import Parsed
from metrics_core.tables.roles.flags import named_roles
from metrics_core.tables.roles.questions import role_question
from metrics_core.tables.table import Table


def named(values, *classes):
    return [(classes or ("cat", "dog"))[value] for value in values]


PETS, GUESSES = named(TRUE), named(PREDICTED)


def read(header, *columns):
    """A header of None makes a table without one."""
    names = header.split(",") if header is not None else [str(n + 1) for n in range(len(columns))]
    cells = [Column(map(str, column)) for column in columns]
    assert len(names) == len(cells) and len(set(map(len, cells))) == 1
    return Parsed(Table(names, cells, np.arange(len(cells[0])) + 2, has_header=header is not None))


def cells(parsed, kind, model=None):
    """The columns of one role, by label if they have one."""
    return {
        role.label: list(column)
        for column, role in zip(parsed.content.columns, parsed.roles, strict=True)
        if role.kind == kind and model in (None, role.model)
    }


def matrix(parsed, kind, model=None):
    """A column for each column of truth, in its order."""
    found = cells(parsed, kind, model)
    return np.array([found[label] for label in cells(parsed, "truth")], float).T


def summary(parsed):
    """Each used column as `name=kind@model:label`."""
    return " ".join(
        f"{name}={role.kind}" + (role.model and f"@{role.model}") + (f":{role.label}" if role.label else "")
        for name, role in zip(parsed.content.names, parsed.roles, strict=True)
        if role.kind != "ignore"
    )


def notes(parsed):
    return " ".join(plain(note, lang) for lang in LANGUAGES for note in parsed.content.notes)


def settled(parsed, wanted=""):
    """Arranged, with no question left, and unchanged by arranging again."""
    parsed = arrange(parsed, wanted)
    question = role_question(parsed)
    assert question is None, plain(question.phrase, "en")
    again = arrange(parsed, wanted)
    assert (again.roles, again.content.names, notes(again)) == (
        parsed.roles,
        parsed.content.names,
        notes(parsed),
    )
    return parsed


def asked(parsed, wanted=""):
    """The id of the question, and what each answer gives by its flags."""
    parsed = arrange(parsed, wanted)
    question = role_question(parsed)
    assert all(
        plain(part, lang)
        for lang in LANGUAGES
        for part in [question.phrase, *[a.text for a in question.answers]]
    )
    answers = {answer.flags: arrange(replace(parsed, roles=answer.roles)) for answer in question.answers}
    return question.phrase.key.removeprefix("roles.ask."), answers


_FLAGS = argparse.ArgumentParser()
for _flag in "true", "pred", "weight", "separator", "query", "where":
    _FLAGS.add_argument(f"--{_flag}")
_FLAGS.add_argument("--as-is", action="store_const", const="", dest="separator")
_FLAGS.add_argument("--set", default="=")
_FLAGS.add_argument("--rename", action="append", default=[])


def flagged(parsed, kind, flags=""):
    given, names = _FLAGS.parse_args(shlex.split(flags)), list(parsed.content.names)

    def find(text):
        return (
            [names.index(name) if name in names else int(name) - 1 for name in text.split(",")]
            if text
            else []
        )

    option, _, value = given.set.partition("=")
    return named_roles(
        parsed,
        kind,
        *map(find, (given.true, given.pred, given.weight)),
        value.split(",") if option == "labels" else (),
        given.separator,
        groups=find(given.where),
        query=next(iter(find(given.query)), None),
        renames=[pair.split("=") for pair in given.rename],
    )
