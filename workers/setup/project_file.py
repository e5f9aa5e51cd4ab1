"""Reads `.etabli.toml`. To run one of its commands, get it from consent.py, which checks the consent."""

import os
import shutil
import tomllib
from pathlib import Path
from typing import Literal

from etabli.protocol.consent import Power, repository_power
from etabli.protocol.limits import PROJECT_FILE_BYTES
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import decode_text, well_formed
from etabli.workers.git.repository import checkout_root

PROJECT_FILE = ".etabli.toml"

CommandKind = Literal["setup", "teardown", "script"]


def declared_commands(folder: Path) -> list[Power]:
    """The commands of the checkout that holds the folder, in order. Each one's `value` is its text."""
    # Other keys are ignored: a repository is shared with people who have a later version.
    declared = _read(checkout_root(folder) / PROJECT_FILE)
    if not isinstance(scripts := declared.get("scripts", {}), dict):
        raise Refusal("bad_project_file", "`scripts` must be a table, written [scripts]")
    commands = [
        _as_power("setup", "", declared.get("setup", "")),
        _as_power("teardown", "", declared.get("teardown", "")),
        *(_as_power("script", name, command) for name, command in scripts.items()),
    ]
    return [command for command in commands if command.value]


def shell_arguments(command: str) -> list[str]:
    """Uses bash and not the person's shell, since the command must mean the same to all who share it."""
    return [shutil.which("bash") or "/bin/sh", "-c", command]


def _as_power(kind: CommandKind, name: str, command: object) -> Power:
    if not isinstance(command, str) or "\0" in command:
        key = f"scripts.{name}" if kind == "script" else kind
        raise Refusal("bad_project_file", f"`{key}` must be one command, in quotes")
    label = f"Script {name}" if kind == "script" else f"{kind.capitalize()} command"
    return repository_power(kind, PROJECT_FILE, name, command.strip(), label)


def _read(file: Path) -> dict[str, object]:
    if not os.path.lexists(file):
        return {}
    try:
        if not (file.is_file() and file.resolve().is_relative_to(file.parent.resolve())):
            raise Refusal("bad_project_file", "it is not a file of the repository")
        if file.stat().st_size > PROJECT_FILE_BYTES:
            raise Refusal("bad_project_file", "it is too large")
        return tomllib.loads(decode_text(file.read_bytes()))
    except OSError as error:
        raise Refusal("bad_project_file", error.strerror) from error
    except UnicodeDecodeError as error:
        raise Refusal("bad_project_file", "it is not in UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise Refusal("bad_project_file", well_formed(str(error))) from error
