"""The pinned Pyodide and wheels, and downloading them."""

from __future__ import annotations

import hashlib
import io
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from metrics_ui.hosts.browser.runtime import programs
from metrics_ui.hosts.browser.runtime.cache import cached
from metrics_ui.hosts.browser.runtime.errors import BuildError

Files = dict[str, bytes]
Report = Callable[[str], None]

PYTHON = "3.14"


@dataclass(frozen=True)
class Pin:
    name: str
    version: str
    sha256: str
    platform: str = "pyemscripten_2026_0_wasm32"


PYODIDE = Pin("pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb")
LIBRARIES = (
    Pin("numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
    Pin("jinja2", "3.1.6", "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67"),
    Pin("msgspec", "0.23.0", "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831"),
    Pin("segno", "1.6.6", "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7"),
    # It has no wheel for Pyodide, and runs without its extension module.
    Pin(
        "markupsafe",
        "3.0.4",
        "a8e9f292fcda89b324f2f5c91d13f1424a153e40fc2756f38ee23b15835ff300",
        "manylinux2014_x86_64",
    ),
    # For lessons.
    Pin("markdown-it-py", "4.4.0", "54aabf22be5c222fb6267aa11bed4c616658c7cee1ba0dc9bd87a1e3258395ad"),
    Pin("mdurl", "0.1.2", "84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8"),
    Pin("latex2mathml", "3.81.1", "c337668441b71c819b6733905a8058ba9a9d767bae11a0c5fdacb3aff31361bd"),
    Pin("tomlkit", "0.15.3", "a83ce6de3b648e68dd9b50aabadad749ba823eb58b1d026f3c0a283c4767a9c1"),
)
# Only an uploaded file needs these.
FILE_READERS = (
    Pin("python-calamine", "0.12.0", "5ecb19e9637f41008c670023bf54615478f03dc78a356f096ed91fca21ddb603"),
    Pin("charset-normalizer", "3.5.3", "2e7fbd98443f28a5ed8004f0b058edcc4720a3d344adf007c0b7f1adbff2f59f"),
)


def pyodide_files(report: Report) -> Files:
    """The files of Pyodide's npm package."""

    def command() -> list[str]:
        return [*programs.npm(), "pack", "--ignore-scripts", f"{PYODIDE.name}@{PYODIDE.version}"]

    with tarfile.open(fileobj=io.BytesIO(_download(PYODIDE, "npm", command, report))) as package:
        streams = ((member.name, package.extractfile(member)) for member in package)
        return {name.removeprefix("package/"): stream.read() for name, stream in streams if stream}


def wheel(pin: Pin, report: Report) -> bytes:
    def command() -> list[str]:
        return [
            *programs.pip(),
            *("download", "--no-deps", "--only-binary=:all:", "--disable-pip-version-check"),
            *(f"--platform={pin.platform}", f"--python-version={PYTHON}", f"{pin.name}=={pin.version}"),
        ]

    return _download(pin, "pip", command, report)


def wheel_files(pin: Pin, report: Report) -> Files:
    return unzipped(wheel(pin, report))


def unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()}


def _download(pin: Pin, program: str, command: Callable[[], list[str]], report: Report) -> bytes:
    title = f"{pin.name} {pin.version}"

    def download() -> bytes:
        arguments = command()
        report(f"Downloading {title} with {program}")
        with tempfile.TemporaryDirectory() as folder:
            failure = (
                f"{program} could not download {title}. The first build needs the network: "
                f"check the connection and {program}'s proxy and registry settings, and try again."
            )
            programs.run(arguments, Path(folder), failure)
            content = b"".join(path.read_bytes() for path in Path(folder).iterdir() if path.is_file())
        if (found := hashlib.sha256(content).hexdigest()) != pin.sha256:
            raise BuildError(
                f"The {title} that {program} downloaded is not the pinned file, and was not used: "
                f"its SHA-256 is {found}, not {pin.sha256}. "
                f"Clear {program}'s cache, check which registry it uses, and try again."
            )
        return content

    return cached(f"{pin.name}-{pin.version}-{pin.sha256[:16]}", download)
