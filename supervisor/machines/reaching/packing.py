"""A script that packs this installation for another machine: its facts on stdin, an archive on stdout.

Each package that fits that machine goes as it is installed here, so that a machine like this one needs no
package index, nor even pip. `unpacking.py` has pip fetch the others, in the same versions.
"""

import gzip
import importlib.metadata as metadata
import importlib.util
import io
import json
import re
import sys
import sysconfig
import tarfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from etabli.protocol.limits import MIB
from etabli.supervisor.machines.reaching.unpacking import PIP, PLAN, kind_of_python

# Resolved, since in a checkout the package is reached through a symlink.
_ROOT = Path(__file__).resolve().parents[3]
_OUR_FOLDERS = ("ops", "protocol", "supervisor", "workers", "web/dist")
_OUR_METADATA = ("METADATA", "WHEEL", "entry_points.txt")
_BLOCK_BYTES = 2 * MIB
# About the speed of gzip itself.
_FAST_BYTES_A_SECOND = 20 * MIB
_GLIBC_TAG = re.compile(r"manylinux_(\d+)_(\d+)_")


class Facts(msgspec.Struct):
    # As `kind_of_python` gives it.
    kind: str
    glibc: tuple[int, ...]
    # The .dist-info folders of the packages that an earlier installation left there.
    present: list[str]


def requirements_of(package: metadata.Distribution, extras: set[str]) -> Iterator[Requirement]:
    for requirement in map(Requirement, package.requires or ()):
        marker = requirement.marker
        if marker is None or any(marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield requirement


def needed_packages() -> list[metadata.Distribution]:
    """All that Établi needs here, directly or not."""
    found: dict[str, metadata.Distribution] = {}
    seen: set[tuple[str, frozenset[str]]] = set()
    pending = list(requirements_of(metadata.distribution("etabli"), set()))
    while pending:
        requirement = pending.pop()
        name = canonicalize_name(requirement.name)
        if (key := (name, frozenset(requirement.extras))) not in seen:
            seen.add(key)
            found[name] = metadata.distribution(name)
            pending += requirements_of(found[name], requirement.extras)
    return list(found.values())


def fits(package: metadata.Distribution, facts: Facts) -> bool:
    tags = re.findall(r"^Tag: (\S+)", package.read_text("WHEEL") or "", re.MULTILINE)
    # A system's own packages have no list of their files.
    if not package.read_text("RECORD"):
        return False
    if any(tag.endswith("-none-any") for tag in tags):
        return True
    oldest_glibc = min((tuple(map(int, each)) for each in _GLIBC_TAG.findall(" ".join(tags))), default=())
    return facts.kind == kind_of_python() and oldest_glibc <= facts.glibc


def _info_folder(package: metadata.Distribution) -> str:
    return next(file.parts[0] for file in package.files or () if file.parts[0].endswith(".dist-info"))


def _files_of(package: metadata.Distribution) -> Iterator[tuple[str, Path]]:
    """The package's files, without its scripts, whose first line names this machine's Python."""
    for file in package.files or ():
        if file.parts[0] != ".." and not file.is_absolute() and file.suffix != ".pyc":
            yield str(file), Path(str(file.locate()))


def _our_files() -> Iterator[tuple[str, Path]]:
    """Établi's own files. They are found by folder, since an editable installation does not list them."""
    for folder in _OUR_FOLDERS:
        for file in (_ROOT / folder).rglob("*"):
            if file.is_file() and file.suffix != ".pyc":
                yield f"etabli/{file.relative_to(_ROOT)}", file
    for name, file in _files_of(metadata.distribution("etabli")):
        if file.parent.suffix == ".dist-info" and file.name in _OUR_METADATA:
            yield name, file


def _pip_wheel() -> Path | None:
    """The wheel of pip that this Python would put in a new environment. Debian's has none without
    python3-venv."""
    ensurepip = importlib.util.find_spec("ensurepip")
    bundled = Path(ensurepip.origin).with_name("_bundled") if ensurepip and ensurepip.origin else None
    folders = filter(None, (sysconfig.get_config_var("WHEEL_PKG_DIR"), bundled))
    return next((wheel for folder in folders for wheel in Path(folder).glob("pip-*.whl")), None)


def pack(facts: Facts, archive: tarfile.TarFile) -> None:
    packages = needed_packages()
    fitting = [each for each in packages if fits(each, facts)]
    # Another Python may need packages that ours does not.
    is_whole = len(fitting) == len(packages) and facts.kind == kind_of_python()
    kept = [each for each in packages if each.read_text("RECORD") and _info_folder(each) in facts.present]
    files = dict(_our_files())
    for package in fitting:
        if package not in kept:
            files.update(_files_of(package))
    if not is_whole and (pip := _pip_wheel()):
        files[PIP] = pip
    ours = metadata.distribution("etabli")
    plan = {
        "bytes": sum(file.stat().st_size for file in files.values()),
        "files": len(files),
        "kept": [_info_folder(each) for each in kept],
        "requirements": [] if is_whole else [each for each in ours.requires or () if "extra ==" not in each],
        "constraints": [f"{each.name}=={each.version}" for each in packages],
    }
    header, content = tarfile.TarInfo(PLAN), json.dumps(plan).encode()
    header.size = len(content)
    archive.addfile(header, io.BytesIO(content))
    for name, file in files.items():
        # A header of our own, since one from the disk would name this machine's user.
        header, status = tarfile.TarInfo(name), file.stat()
        header.size, header.mode = status.st_size, status.st_mode & 0o777
        with file.open("rb") as source:
            archive.addfile(header, source)


class _Output(io.RawIOBase):
    """Writes each block as a gzip member, which is compressed only if the network was slow with the last."""

    _is_slow = True

    def writable(self) -> bool:
        return True

    def write(self, block: Any) -> int:
        member = gzip.compress(block, compresslevel=1 if self._is_slow else 0)
        began = time.monotonic()
        sys.stdout.buffer.write(member)
        sys.stdout.buffer.flush()
        self._is_slow = (time.monotonic() - began) * _FAST_BYTES_A_SECOND > len(member)
        return len(block)


def main() -> None:
    facts = msgspec.json.decode(sys.stdin.buffer.readline(), type=Facts)
    with (
        io.BufferedWriter(_Output(), _BLOCK_BYTES) as output,
        tarfile.open(fileobj=output, mode="w|") as archive,
    ):
        pack(facts, archive)


if __name__ == "__main__":
    main()
