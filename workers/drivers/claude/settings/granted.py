"""The rules that a person had us put in a project's settings. They have that person's consent already."""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from etabli.protocol.consent import PowerKind
from etabli.protocol.private.disk import state_folder
from etabli.workers.drivers.claude.settings.rules import spelled
from etabli.workers.git.repository import main_checkout

# The version of the scheme by which the marker files are named.
_VERSION = 1


def remember_grants(folder: Path, updates: Iterable[Mapping[str, Any]]) -> None:
    """Notes the rules as agreed to. If that fails, the person is only asked for consent later."""
    with contextlib.suppress(KeyError):
        for kind, value in _project_grants(updates):
            remember_grant(folder, kind, value)


def remember_grant(folder: Path, kind: PowerKind, value: str) -> None:
    with contextlib.suppress(OSError, KeyError):
        mark = _mark(folder, kind, value)
        mark.parent.mkdir(mode=0o700, exist_ok=True)
        mark.touch(mode=0o600)


def forget_grant(folder: Path, kind: PowerKind, value: str) -> None:
    with contextlib.suppress(OSError, KeyError):
        _mark(folder, kind, value).unlink()


def was_granted(folder: Path, kind: PowerKind, value: str) -> bool:
    if kind in ("allow", "directory"):
        with contextlib.suppress(OSError, KeyError):
            return _mark(folder, kind, value).exists()
    return False


def _mark(folder: Path, kind: PowerKind, value: str) -> Path:
    """The path of the empty file that marks one grant. With a file each, runs need no lock between them."""
    grant = json.dumps([str(main_checkout(folder) or folder), kind, value])
    return state_folder() / "granted" / f"v{_VERSION}-{hashlib.sha256(grant.encode()).hexdigest()}"


def _project_grants(updates: Iterable[Mapping[str, Any]]) -> Iterator[tuple[PowerKind, str]]:
    for update in updates:
        if update.get("destination") not in ("localSettings", "projectSettings"):
            continue
        for rule in update.get("rules", ()):
            yield "allow", spelled(rule["toolName"], rule.get("ruleContent"))
        yield from (("directory", path) for path in update.get("directories", ()))
