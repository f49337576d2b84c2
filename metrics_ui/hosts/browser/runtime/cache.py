"""The user's cache folder, which keeps downloads and compiled archives between builds."""

from __future__ import annotations

import hashlib
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from metrics_ui.hosts.browser.runtime.errors import BuildError

_DIGEST_BYTES = hashlib.sha256().digest_size
_UNUSED_SECONDS = 30 * 24 * 3600


def cache_folder() -> Path:
    if chosen := os.environ.get("WORKED_METRICS_CACHE"):
        return Path(chosen)
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local"
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Caches"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(base) / "worked-metrics"


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    """The bytes stored under a key, made and stored first if they are missing or damaged."""
    path = cache_folder() / f"{key}.entry"
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(content := stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
            with suppress(OSError):
                path.touch()
            return content
    content = make()
    try:
        _store(path, hashlib.sha256(content).digest() + content)
    except OSError as error:
        raise BuildError(
            f"Cannot write to the cache folder {path.parent}: {error.strerror}. "
            "Set WORKED_METRICS_CACHE to a folder that you can write to."
        ) from error
    return content


def _store(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A rename is atomic, so a build that runs beside this one never reads half an entry.
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".partial.entry", delete=False) as partial:
        partial.write(content)
    try:
        os.replace(partial.name, path)
    except PermissionError:
        # Windows refuses while another build reads the same entry.
        os.unlink(partial.name)


def remove_unused() -> None:
    """Delete the entries that no build has read for a month: each change to the app leaves one."""
    for path in cache_folder().glob("*.entry"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                path.unlink()
