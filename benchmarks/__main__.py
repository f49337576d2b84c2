import argparse
import compileall
import importlib

SUITES = (
    "scores",
    "course",
    "text",
    "tagging",
    "masks",
    "detection",
    "inputs",
    "files",
    "limits",
    "practice",
    "marking",
    "start",
    "edit",
    "browser",
    "site",
    "classroom",
    "compare",
    "memory",
    "heavy",
)

# As an installation does, and as the peers' did.
for package in "metrics_core", "metrics_ui":
    compileall.compile_dir(package, quiet=1)

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; default: all")
for suite in parser.parse_args().suites or SUITES:
    if suite not in SUITES:
        parser.error(f"there is no suite {suite!r}")
    importlib.import_module(f"benchmarks.{suite}").main()
