"""The Python runtime of the static site: Pyodide, the libraries, the app and their Web Worker."""

from metrics_ui.hosts.browser.runtime.build import Runtime, write_runtime
from metrics_ui.hosts.browser.runtime.errors import BuildError

__all__ = ["BuildError", "Runtime", "write_runtime"]
