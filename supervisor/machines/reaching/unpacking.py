"""The installer's end on the other machine, where it is sent as text and has only the standard library.

Each installation is a virtual environment in a folder of its own. The link `current` moves to it once it
is seen to load, so one that fails or is cut changes nothing.
"""

import csv
import errno
import fcntl
import gzip
import importlib.util
import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import venv
from pathlib import Path
from typing import Any

# Members of the archive that are no part of a package.
PLAN, PIP = "plan.json", "pip.whl"

_PACKAGES = f"lib/python3.{sys.version_info.minor}/site-packages"
_KIND_FILE = "kind"
_TRIAL = "import etabli.ops.commands.serve, etabli.supervisor.gateway.assets as page; page.Assets()"
_PIP_FLAGS = ("--quiet", "--no-input", "--disable-pip-version-check", "--prefer-binary", "--retries=1")


class Failure(Exception):
    """Its arguments are the word that installing.py matches, such as `disk_full`, and the cause."""


def kind_of_python() -> str:
    """Compiled packages can be copied between two Pythons of one kind."""
    return f"{sysconfig.get_config_var('SOABI')} {platform.machine()} {platform.libc_ver()[0]}"


def _say(word: str, text: str = "") -> None:
    print(sys.argv[1], word, text, flush=True)


def _files_of(info: Path) -> list[Path]:
    """Raises if the package is not whole."""
    with (info / "RECORD").open(encoding="utf-8", newline="") as record:
        sizes = {Path(name): size for name, _, size in csv.reader(record)}
    files = [each for each in sizes if each.parts[0] not in ("..", "/") and each.suffix != ".pyc"]
    if any(sizes[each] not in ("", str((info.parent / each).stat().st_size)) for each in files):
        raise ValueError(info)
    # With their bytecode, the next version starts without compiling its packages again.
    compiled = (Path(importlib.util.cache_from_source(each)) for each in files if each.suffix == ".py")
    return files + [each for each in compiled if (info.parent / each).exists()]


def _present(current: Path) -> dict[str, list[Path]]:
    present = {}
    for info in (current / _PACKAGES).glob("*.dist-info"):
        try:
            if (current / _KIND_FILE).read_text() == kind_of_python():
                present[info.name] = _files_of(info)
        except (OSError, ValueError):
            continue
    return present


def _receive(packages: Path) -> dict[str, Any]:
    plan: dict[str, Any] = {}
    with (
        gzip.GzipFile(fileobj=sys.stdin.buffer) as stream,
        tarfile.open(fileobj=stream, mode="r|") as archive,
    ):
        for member in archive:
            content = archive.extractfile(member)
            assert content
            if member.name == PLAN:
                plan = json.load(content)
                if shutil.disk_usage(packages).free < plan["bytes"]:
                    raise Failure("disk_full")
                continue
            file = packages / member.name
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("wb") as copy:
                shutil.copyfileobj(content, copy)
            file.chmod(member.mode & 0o755)
        # Count the files, since tarfile does not notice an archive that is cut between two of them.
        if len(archive.getmembers()) != plan["files"] + 1:
            raise EOFError
        stream.read()
    return plan


def _keep(source: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.unlink(missing_ok=True)
    try:
        os.link(source, copy)
    except OSError:
        shutil.copy(source, copy)


def _run(word: str, *command: str | Path) -> None:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        if os.strerror(errno.ENOSPC) in done.stderr or os.strerror(errno.EDQUOT) in done.stderr:
            raise Failure("disk_full")
        lines = done.stderr.strip().splitlines() or [f"it ended with status {done.returncode}"]
        errors = [line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR: ")]
        raise Failure(word, errors[0] if errors else lines[-1])


def _fetch(folder: Path, plan: dict[str, Any]) -> None:
    """Takes what could not be copied from the package index that this machine is set up for."""
    python, constraints, sent_pip = (
        folder / "bin/python",
        folder / "constraints.txt",
        folder / _PACKAGES / PIP,
    )
    constraints.write_text("\n".join(plan["constraints"]))
    wanted = ["--constraint", str(constraints), *plan["requirements"]]
    if sent_pip.exists():
        _run("no_index", python, "-I", sent_pip / "pip", "install", *_PIP_FLAGS, *wanted)
        sent_pip.unlink()
    elif uv := shutil.which("uv", path=f"{os.environ.get('PATH', os.defpath)}:{Path.home()}/.local/bin"):
        _run("no_index", uv, "pip", "install", "--quiet", "--python", python, *wanted)
    else:
        _run("no_index", sys.executable, "-m", "pip", "--python", python, "install", *_PIP_FLAGS, *wanted)


def _build(folder: Path, current: Path) -> None:
    present = _present(current)
    name, version = platform.libc_ver()
    glibc = [int(each) for each in version.split(".")[:2]] if name == "glibc" else []
    venv.create(folder, symlinks=True)
    _say("facts", json.dumps({"kind": kind_of_python(), "glibc": glibc, "present": list(present)}))
    plan = _receive(folder / _PACKAGES)
    _say("installing")
    for info in plan["kept"]:
        for file in present[info]:
            _keep(current / _PACKAGES / file, folder / _PACKAGES / file)
    if plan["requirements"]:
        _fetch(folder, plan)
    # Through `current`, so that a service that reloads finds the next version.
    command = shlex.join([str(current / "bin/python"), "-P", "-m", "etabli.ops"])
    (folder / "bin/etabli").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (folder / "bin/etabli").chmod(0o755)
    (folder / _KIND_FILE).write_text(kind_of_python())
    _run("failed", folder / "bin/python", "-P", "-c", _TRIAL)


def _install(root: Path) -> None:
    current, versions = root / "current", root / "versions"
    # The one in use stays until the next installation, since awake runs have its files open.
    for folder in versions.iterdir():
        if folder.resolve() != current.resolve():
            shutil.rmtree(folder, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(prefix="v", dir=versions))
    try:
        _build(folder, current)
        (folder / "link").symlink_to(folder.relative_to(root))
        (folder / "link").replace(current)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    command = Path.home() / ".local/bin/etabli"
    if not os.path.lexists(command):
        command.parent.mkdir(parents=True, exist_ok=True)
        command.symlink_to(current / "bin/etabli")


def main() -> None:
    root, action = Path.home() / sys.argv[2], sys.argv[3]
    try:
        (root / "versions").mkdir(parents=True, exist_ok=True)
        with (root / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _install(root)
            if action == "upgrade":
                _run("failed", root / "current/bin/python", "-P", "-m", "etabli.ops.services.take_over")
        _say("done")
    except Failure as failure:
        _say(*failure.args)
    except BlockingIOError:
        _say("failed", "another installation is under way there")
    except (EOFError, tarfile.TarError):
        _say("failed", "the copy was cut short")
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        _say("disk_full" if is_full else "failed", f"{error.filename}: {error.strerror}")


if __name__ == "__main__":
    main()
