"""Marks a folder as trusted, the way the CLI does: under its lock, and with all the rest of its file kept."""

import contextlib
import json
import time
from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.files import global_state_file
from etabli.workers.drivers.claude.settings.rewriting import rewrite

# The lock is a folder that its holder keeps touching. The CLI takes over one that is older than this.
_STALE_SECONDS = 10


def mark_trusted(folder: Path) -> None:
    file = global_state_file()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with _locked(file.with_name(f"{file.name}.lock")):
            _add_entry(file.resolve(), str(folder))
    except OSError as error:
        raise Refusal("not_trusted", f"{file}: {error.strerror}") from error
    except (ValueError, AttributeError, TypeError) as error:
        raise Refusal("not_trusted", f"{file} is not the JSON that Claude Code writes") from error


@contextlib.contextmanager
def _locked(lock: Path) -> Iterator[None]:
    deadline = time.monotonic() + _STALE_SECONDS + 1
    while True:
        with contextlib.suppress(FileExistsError):
            lock.mkdir()
            break
        with contextlib.suppress(FileNotFoundError):
            if time.time() - lock.stat().st_mtime > _STALE_SECONDS:
                lock.rmdir()
        if time.monotonic() > deadline:
            raise Refusal("not_trusted", f"another Claude Code holds {lock}")
        time.sleep(0.02)
    try:
        yield
    finally:
        with contextlib.suppress(FileNotFoundError):
            lock.rmdir()


def _add_entry(file: Path, folder: str) -> None:
    state = json.loads((file.read_bytes().strip() if file.exists() else b"") or b"{}")
    project = state.setdefault("projects", {}).setdefault(folder, {})
    if project.get("hasTrustDialogAccepted") is True:
        return
    project["hasTrustDialogAccepted"] = True
    rewrite(file, state)
