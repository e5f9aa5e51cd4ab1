"""Runs git in a way that takes no lock to read, and starts no hook of the repository's."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

_SECONDS = 50
# A repository's own settings could name a program as its monitor.
_SETTINGS = ("core.fsmonitor=false", "core.hooksPath=/dev/null", "core.quotePath=false")
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}


class GitError(Exception):
    pass


def git(
    folder: Path, *arguments: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None
) -> bytes:
    command = ["git", *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **_VARIABLES, **(variables or {})},
            input=stdin,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git took over {_SECONDS} s") from error
    except (OSError, ValueError) as error:
        raise GitError(f"git cannot be run ({getattr(error, 'strerror', error)})") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().splitlines() or ["git failed"]
        raise GitError(
            next((line for line in said if line.startswith("fatal: ")), said[-1]).removeprefix("fatal: ")
        )
    return done.stdout


def git_line(folder: Path, *arguments: str) -> str:
    return os.fsdecode(git(folder, *arguments)).removesuffix("\n")


def git_entries(folder: Path, *arguments: str) -> list[str]:
    """Of a command that was given `-z`."""
    return os.fsdecode(git(folder, *arguments)).split("\0")[:-1]
