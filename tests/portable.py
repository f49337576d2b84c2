"""Functions that the tests call both natively and in Pyodide. They import only what the site ships."""

import base64
import dis
import importlib
import json
import marshal
import pickle
import pkgutil
import re
import traceback
import warnings
from pathlib import Path
from types import CodeType

import numpy as np

from metrics_core.engine.node import graph
from metrics_core.homework.batch import write_files
from metrics_core.homework.worksheet import make_worksheet
from metrics_core.inputs.counts import from_counts
from metrics_core.inputs.errors import InputError
from metrics_core.locales import LANGUAGES, plain
from metrics_core.practice.problems import LEVELS
from metrics_core.registry import METRICS
from metrics_ui.app import protocol
from metrics_ui.app.session import Session
from metrics_ui.table import links, storage
from metrics_ui.table.editor import TableEditor
from metrics_ui.table.importer import Importer
from metrics_ui.table.kinds import view_of
from metrics_ui.table.source import Source

# Each table's id is random.
_TABLE_ID = re.compile(r'"table": "[\w-]+"')


def serve(path):
    name, arguments = pickle.loads(Path(path).read_bytes())
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", category=RuntimeWarning, module="metrics_core")
            result = True, globals()[name](*arguments)
    except Exception:
        result = False, traceback.format_exc()
    return base64.b64encode(pickle.dumps(result)).decode()


def platform():
    return np.dtype(int).name


def scored(name, calls):
    """For each call, the value and the ids of its notices; or None if it is refused."""
    results = []
    for true, predicted, options in calls:
        try:
            derivation = METRICS[name].call(true, predicted, **options)
        except InputError:
            results.append(None)
        else:
            results.append((derivation.value, [notice.id for notice in derivation.notices]))
    return results


def working(name, true, predicted, options):
    return METRICS[name].call(true, predicted, **options).to_text()


def counted_working(name, matrix, options):
    return METRICS[name].call(*from_counts(matrix, truth="columns"), **options).to_html()


def printed_examples(name):
    derivations = [METRICS[name].solve(example) for example in METRICS[name].examples]
    first = derivations[0]
    return [
        *[derivation.to_text() for derivation in derivations],
        *[write("zh") for write in (first.to_html, first.to_markdown, first.to_latex)],
    ]


def integer_types(name):
    """The signed integer types in the graphs of a metric's examples."""
    nodes = [n for example in METRICS[name].examples for n in graph(*METRICS[name].solve(example).results)]
    with np.errstate(all="ignore"):
        return {n.values().dtype.name for n in nodes if len(n.axes) < 2 and n.values().dtype.kind == "i"}


def problems(name, count):
    sheets = [make_worksheet([name], level, count, seed=2027) for level in LEVELS]
    found = [sheet.series[0].practice_problem(n + 1) for sheet in sheets for n in range(count)]
    return [(p.id, p.data.true, p.data.predicted, sorted(p.data.options.items())) for p in found]


def answer_keys(names):
    worksheet = make_worksheet(names, 2, 1, seed=7)
    return [write_files(worksheet, lang, ["key.html"])["key.html"].decode() for lang in LANGUAGES]


def _brought(name, content):
    editor = TableEditor(METRICS[name])
    importer = Importer(editor.data, lambda size: None)
    importer.page = name
    importer.take([Source("mine", content)])
    return editor, importer.complaint


def _outcome(editor):
    return editor.reading.derivation.value, [column.head(5) for column in editor.dataset.table.columns]


def brought(name, content):
    """The score and first cells of a file or paste, or why it is refused."""
    editor, complaint = _brought(name, content)
    return plain(complaint.phrase, "en") if complaint else _outcome(editor)


def stored(name, content, events):
    """What a tab would keep after some edits."""
    editor, _ = _brought(name, content)
    for event in events:
        editor.handle(event)
    manifest, writers = storage.Packer().pack(editor.data.state)
    return _outcome(editor), manifest, {id: write() for id, write in writers.items()}


def restored(name, manifest, pieces):
    editor = TableEditor(METRICS[name])
    editor.data.state, lost = storage.unpack(manifest, pieces)
    assert not lost
    return _outcome(editor)


def link_to(name, content):
    editor, _ = _brought(name, content)
    return links.to_token(editor.view, editor.example.id)


def opened(token):
    try:
        saved = links.from_token(token)
    except links.Unreadable as error:
        return plain(error.phrase, "en")
    return links.record_of(view_of(saved.dataset, saved.metric), saved.example.id)


def request(*events):
    return json.dumps({"events": [[n, "", e] for n, e in enumerate(events, 1)], "answered": 0, "held": []})


def arrival(page):
    return {"do": "arrive", "address": f"https://school.example/{page}", "base": "/", "locale": "en"}


def shown(page):
    """The HTML of each region of a page, and the names of its charts."""
    session, contents = Session(), {"unfinished": True}
    while contents["unfinished"]:
        contents = json.loads(protocol.answer(session, request(arrival(page))))["contents"]
    regions = {name: _TABLE_ID.sub("", contents["fresh"][id]) for name, id in contents["regions"].items()}
    return regions, [name for name, digest in contents["charts"].items() if contents["fresh"][digest]]


def qr_code(link):
    return importlib.import_module("segno").make_qr(link).svg_data_uri()


def unresolved(names):
    """The dotted names that cannot be imported or looked up, with the reason."""
    failures = {}
    for name in names:
        try:
            with warnings.catch_warnings(action="ignore"):
                pkgutil.resolve_name(name)
        except Exception as error:
            failures[name] = repr(error)
    return failures


def importers_of(missing, folder):
    """Each function or module under a folder of bytecode that imports a missing module, as `module:name`."""
    last_names = {name.rpartition(".")[2] for name in missing}

    def search(code, module, package):
        if any(name.rpartition(".")[2] in last_names for name in code.co_names):
            steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
            for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
                if step.opname == "IMPORT_NAME":
                    name = importlib.util.resolve_name("." * level.argval + step.argval, package)
                    if {name, *[f"{name}.{member}" for member in members.argval or ()]} & missing:
                        yield f"{module}:{code.co_name}"
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from search(constant, module, package)

    found = set()
    for path in Path(folder).rglob("*.pyc"):
        parts = [part for part in path.relative_to(folder).with_suffix("").parts if part != "site-packages"]
        module = ".".join(parts).removesuffix(".__init__")
        found.update(search(marshal.loads(path.read_bytes()[16:]), module, ".".join(parts[:-1])))
    return found
