"""The commands that reach another machine, through the system's `ssh`."""

import re

from msgspec import Struct

from etabli.protocol.refusals import Refusal

CONNECT_SECONDS = 10
# Where `--install` puts Établi, from the home over there.
INSTALLED_IN = ".local/share/etabli"
INSTALLED_PROGRAM = f"{INSTALLED_IN}/current/bin/etabli"
# The lines that our scripts write on stderr, to say how far they came.
FOUND, NOT_FOUND, NO_PYTHON = "etabli-found", "etabli-not-found", "etabli-no-python"

# Only plain characters, since a ProxyCommand hands the host and the user to a shell. An `ssh://` address
# cannot hold `%`, since ssh would decode it.
_DESTINATION = re.compile(r"(?!-)(?!.*[@/]-)(?:ssh://[\w.@:+\[\]-]+|[\w.@:+%\[\]-]+)")

_OPTIONS = (
    # Nobody is there to answer a question, and a host key is the person's to accept.
    "BatchMode=yes",
    "StrictHostKeyChecking=yes",
    "UpdateHostKeys=no",
    "ServerAliveInterval=15",
    # Turn off what the person's configuration sets for an interactive login: it would open ports, or mix its
    # output with the link's bytes.
    "ClearAllForwardings=yes",
    "PermitLocalCommand=no",
    "RemoteCommand=none",
    # Use the person's shared connection if there is one, but never become its master: their own sessions
    # would then end with our link.
    "ControlMaster=no",
)

_USUAL_FOLDERS = ('"$HOME/.local/bin"', '"$HOME/bin"', "/usr/local/bin", "/opt/homebrew/bin")


class Target(Struct, frozen=True):
    destination: str
    ssh_config: str | None = None
    # The `etabli` over there. None looks for it.
    program: str | None = None


def ssh_command(
    target: Target, script: str, connect_seconds: int = CONNECT_SECONDS, log_level: str = "ERROR"
) -> list[str]:
    """Runs a script in `sh` over there. The login shell, which may be fish or csh, reads it first.

    So that all shells read it alike, it holds no single quote, `!`, double backslash or newline.
    """
    if not _DESTINATION.fullmatch(target.destination):
        raise Refusal("bad_destination", target.destination)
    config = ["-F", target.ssh_config] if target.ssh_config else []
    options = [
        f"-o{each}" for each in (*_OPTIONS, f"ConnectTimeout={connect_seconds}", f"LogLevel={log_level}")
    ]
    return ["ssh", "-T", *config, *options, "--", target.destination, f"exec /bin/sh -c '{script}'"]


def link_command(target: Target, connect_seconds: int = CONNECT_SECONDS, is_asked: bool = False) -> list[str]:
    """Finds Établi over there, and becomes its `connect --stdio`. Only a call that a person has asked for
    starts a service that was stopped."""
    connect = "connect --stdio --start" if is_asked else "connect --stdio"
    use = f'use() {{ [ -f "$1" ] && [ -x "$1" ] && {say(FOUND)} && exec "$1" {connect}; }}'
    if target.program:
        places = [_path(target.program)]
        if "/" not in target.program:
            places = places_of(_text(target.program))
    else:
        places = [f'"$HOME/{INSTALLED_PROGRAM}"', *places_of("etabli")]
    return ssh_command(
        target, "; ".join([use, *(f"use {each}" for each in places), give_up(NOT_FOUND)]), connect_seconds
    )


def places_of(name: str) -> list[str]:
    """Words of `sh` for where a program may be, the quickest to try first."""
    # Only a login or an interactive shell reads the files in which people set their PATH.
    path = '$("${{SHELL:-/bin/sh}}" {} -c "echo; env" </dev/null 2>/dev/null | sed -n "s/^PATH=//p")'
    return [
        f'"$(command -v -- {name})"',
        *(f"{folder}/{name}" for folder in _USUAL_FOLDERS),
        *(f'"$(PATH={path.format(flag)}; command -v -- {name})"' for flag in ("-l", "-i")),
    ]


def say(mark: str) -> str:
    """The `sh` code that prints a mark on stderr. It starts a new line first, since a start-up file may have
    left one unfinished."""
    return f"{{ echo; echo {mark}; }} >&2"


def give_up(mark: str) -> str:
    return f"{say(mark)}; exit 127"


def _path(typed: str) -> str:
    return f'"$HOME"{_text(typed[1:])}' if typed.startswith("~/") else _text(typed)


def _text(text: str) -> str:
    """Quotes the text as one word of `sh`, with no character that any login shell would interpret."""
    if re.fullmatch(r"[\w./][\w./-]*", text, re.ASCII):
        return text
    return '"$(printf "{}")"'.format("".join(f"\\{byte:03o}" for byte in text.encode()))
