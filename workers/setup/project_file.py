"""Reads `.etabli.toml`. Whoever runs one of its commands gets it from consent.py, and not from here."""

import hashlib
import json
import os
import shutil
import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from etabli.protocol.consent import Power
from etabli.protocol.limits import PROJECT_FILE_BYTES
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import decode_text, well_formed
from etabli.workers.git.repository import checkout_root

PROJECT_FILE = ".etabli.toml"
_ID_CHARS = 32

CommandKind = Literal["setup", "teardown", "script"]
_Command = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")]


class _Declared(msgspec.Struct):
    """Other keys are ignored: a repository is shared with people who have a later version."""

    setup: _Command = ""
    teardown: _Command = ""
    scripts: dict[str, _Command] = {}


def declared_commands(folder: Path) -> list[Power]:
    """The commands of the checkout that holds the folder, in order. Each one's `value` is its text."""
    declared = _read(checkout_root(folder) / PROJECT_FILE)
    commands = [
        _as_power("setup", "", declared.setup),
        _as_power("teardown", "", declared.teardown),
        *(_as_power("script", name, command) for name, command in declared.scripts.items()),
    ]
    return [command for command in commands if command.value]


def shell_arguments(command: str) -> list[str]:
    """Not the person's own shell, since a repository's command must mean the same to all who share it."""
    return [shutil.which("bash") or "/bin/sh", "-c", command]


def _as_power(kind: CommandKind, name: str, command: str) -> Power:
    """The id does not depend on the folder, so one consent serves every worktree of a repository."""
    command = command.strip()
    id = hashlib.sha256(json.dumps([PROJECT_FILE, kind, name, command]).encode()).hexdigest()[:_ID_CHARS]
    label = f"Script {name}" if kind == "script" else f"{kind.capitalize()} command"
    return Power(id, kind, PROJECT_FILE, name, command, f"{label}: {command}")


def _read(file: Path) -> _Declared:
    if not os.path.lexists(file):
        return _Declared()
    try:
        if not (file.is_file() and file.resolve().is_relative_to(file.parent.resolve())):
            raise Refusal("bad_project_file", "it is not a file of the repository")
        if file.stat().st_size > PROJECT_FILE_BYTES:
            raise Refusal("bad_project_file", "it is too large")
        return msgspec.convert(tomllib.loads(decode_text(file.read_bytes())), _Declared)
    except OSError as error:
        raise Refusal("bad_project_file", error.strerror) from error
    except UnicodeDecodeError as error:
        raise Refusal("bad_project_file", "it is not in UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise Refusal("bad_project_file", well_formed(str(error))) from error
