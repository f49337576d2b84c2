"""Imports run down the list of layers, never up."""

import ast
import graphlib
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = [
    "app",
    "pages",
    "metrics_ui.cli",
    "metrics_ui.hosts.server",
    "metrics_ui.hosts.browser",
    "metrics_ui.hosts",
    "metrics_ui.app",
    "metrics_ui.pages.home",
    "metrics_ui.pages.reference",
    "metrics_ui.pages.lessons",
    "metrics_ui.pages.learn",
    "metrics_ui.pages.marking",
    "metrics_ui.pages.worksheets",
    "metrics_ui.pages.practice",
    "metrics_ui.pages.compare",
    "metrics_ui.pages.rates",
    "metrics_ui.pages.metric",
    "metrics_ui.pages",
    "metrics_ui.lessons",
    "metrics_ui.table",
    "metrics_ui.formats",
    "metrics_ui",
    "metrics_core.__init__",
    "metrics_core.homework",
    "metrics_core.practice",
    "metrics_core.tables",
    "metrics_core.charts",
    "metrics_core.snippet",
    "metrics_core.custom.loading",
    "metrics_core.registry",
    "metrics_core.custom",
    "metrics_core.metrics",
    "metrics_core.derivation",
    "metrics_core.printable",
    "metrics_core.render",
    "metrics_core.inputs",
    "metrics_core.engine",
    "metrics_core.locales",
    "metrics_core.seeded_random",
    "metrics_core.lazy",
    "metrics_core.compact_json",
]


def layer(module):
    module = "metrics_core.__init__" if module == "metrics_core" else module
    return next((n for n, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}.")), None)


def _imports():
    for path in [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("metrics_*/**/*.py")]:
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                # `from package import module` imports that module.
                names = [f"{node.module}.{alias.name}" for alias in node.names]
                is_module = [(ROOT / f"{name.replace('.', '/')}.py").exists() for name in names]
                yield from {
                    (module, n if found else node.module) for n, found in zip(names, is_module, strict=True)
                }
            elif isinstance(node, ast.Import):
                yield from ((module, alias.name) for alias in node.names)


@cache
def imports():
    """Each module of ours with each module that it imports."""
    return list(_imports())


def test_no_layer_imports_one_above_it():
    assert [module for module, _ in imports() if layer(module) is None] == []
    assert [(a, b) for a, b in imports() if layer(b) is not None and layer(b) < layer(a)] == []


def test_the_engines_kernel_imports_no_specialised_operation():
    engine = [(a, b) for a, b in imports() if a.startswith("metrics_core.engine") and ".ops." not in a]
    importers = {a for a, b in engine if b.startswith("metrics_core.engine.ops")}
    assert importers == {"metrics_core.engine.__init__", "metrics_core.engine.tracing"}


def test_there_is_no_import_cycle():
    needs = {}
    for module, imported in imports():
        needs.setdefault(module.removesuffix(".__init__"), set()).add(imported)
    # Importing a submodule from its package reads here as importing the package.
    for module, imported in needs.items():
        imported -= {package for package in imported if module.startswith(f"{package}.") or package == module}
    assert "metrics_core.registry" in graphlib.TopologicalSorter(needs).static_order()


def test_scoring_imports_no_practice_code():
    program = "import sys, metrics_core, metrics_core.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    ours = [name for name in loaded if name.startswith("metrics_core")]
    assert ours and [name for name in ours if name.endswith(("practice", "mistakes", "generators"))] == []


def test_scikit_learn_is_never_imported():
    assert [module for module, imported in imports() if imported.startswith(("sklearn", "scipy"))] == []


def test_only_the_server_host_and_its_entry_points_know_of_streamlit():
    frameworks = "streamlit", "starlette", "psutil"
    knowing = {module for module, imported in imports() if imported.startswith(frameworks)}
    allowed = "app", "pages.", "metrics_ui.hosts.server.", "metrics_ui.cli.__init__"
    assert knowing and [module for module in knowing if not module.startswith(allowed)] == []


def test_a_session_answers_with_no_framework():
    program = """
import json, sys
sys.modules.update(dict.fromkeys("streamlit starlette altair vl_convert pandas pyarrow psutil".split()))
from metrics_ui.app import protocol, session, tab
own, edit = session.Session(), {"do": "set", "row": 0, "column": 1, "text": "1003"}
for number, page in enumerate([*tab.PAGES, "max_error"], start=1):
    events = [[2 * number, "", {"do": "go", "page": page}], [2 * number + 1, "max_error", edit]]
    answer = protocol.answer(own, json.dumps({"events": events, "answered": 0, "held": []}))
    assert b"on our side" not in answer
print(b"1000.0000" in answer)
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "True"


def test_a_typed_or_pasted_table_needs_only_numpy():
    program = """
import sys
blocked = "streamlit altair pandas pyarrow psutil jinja2 sklearn charset_normalizer python_calamine"
sys.modules.update(dict.fromkeys(blocked.split()))
from metrics_core.registry import METRICS
from metrics_ui.table import editor, importer, storage
table = editor.TableEditor(METRICS["max_error"])
importer.Importer(table.data, lambda size: None).take([importer.Source("", "y,pred\\n1.5,2\\n3,4")])
table.handle({"do": "set", "row": 0, "column": 1, "text": "9"})
manifest, writers = storage.Packer().pack(table.data.state)
table.data.state, _ = storage.unpack(manifest, {id: write() for id, write in writers.items()})
print(table.reading.derivation.value)
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "7.5"


def test_scoring_and_printing_need_only_numpy():
    program = (
        "import sys, metrics_core as mc, metrics_core.registry; mc.f1_score([0, 1], [1, 1]).to_html();"
        "others = 'streamlit altair pandas sklearn jinja2 msgspec pyarrow'.split();"
        "print(sorted(set(others) & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "[]"


def test_the_benchmarks_can_import_the_tests_hosts():
    subprocess.run([sys.executable, "-c", "import benchmarks.site"], cwd=ROOT, check=True)
