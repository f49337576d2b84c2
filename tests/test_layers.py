"""Imports run down the list of layers, never up."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = [
    "app",
    "pages",
    "metrics_ui",
    "metrics_core.__init__",
    "metrics_core.practice",
    "metrics_core.tables",
    "metrics_core.snippet",
    "metrics_core.catalog",
    "metrics_core.metrics",
    "metrics_core.derivation",
    "metrics_core.render",
    "metrics_core.inputs",
    "metrics_core.engine",
    "metrics_core.locales",
    "metrics_core.lazy",
]


def layer(module):
    module = "metrics_core.__init__" if module == "metrics_core" else module
    return next((n for n, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}.")), None)


def imports():
    for path in [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("metrics_*/**/*.py")]:
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield module, node.module
            elif isinstance(node, ast.Import):
                yield from ((module, alias.name) for alias in node.names)


def test_no_layer_imports_one_above_it():
    assert [module for module, _ in imports() if layer(module) is None] == []
    assert [(a, b) for a, b in imports() if layer(b) is not None and layer(b) < layer(a)] == []


def test_scikit_learn_is_never_imported():
    assert [module for module, imported in imports() if imported.startswith(("sklearn", "scipy"))] == []


def test_scoring_and_printing_need_only_numpy():
    program = (
        "import sys, metrics_core as mc, metrics_core.catalog; mc.f1_score([0, 1], [1, 1]).to_html();"
        "print(sorted({'streamlit', 'altair', 'pandas', 'sklearn', 'jinja2', 'pyarrow'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "[]"
