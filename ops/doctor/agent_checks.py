"""The other agents that are installed or configured. None is started, so none goes online."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from etabli.protocol.agents import KNOWN_AGENTS
from etabli.protocol.replies.diagnostics import Finding
from etabli.supervisor.setup.agents import Agents

_FIRST_LINE_BYTES = 256


def check_agents(commands: Mapping[str, tuple[str, ...]], variables: Mapping[str, str]) -> Iterator[Finding]:
    """A known agent that is merely not installed is no fault, and gets no line."""
    agents = Agents(commands, variables)
    for name in {**KNOWN_AGENTS, **commands}:
        if not (kind := agents.named(name)).command:
            continue
        if not (program := agents.program_of(kind)):
            if name in commands:
                fact = f"{kind.command[0]} is not a program that the service can run."
                yield Finding(kind.title, fact, f"Correct or remove agents.{name} in config.toml.")
        elif (needed := _interpreter_of(program)) and not shutil.which(
            needed, path=variables.get("PATH", "")
        ):
            fact = f"{program} needs {needed}, which is not on the service's PATH."
            yield Finding(kind.title, fact, "Install it, or add its folder to the service's PATH.")
        elif kind.profile:
            yield Finding(kind.title, f"{program}. If it is not signed in, run `{kind.sign_in}`.")
        else:
            yield Finding(kind.title, f"{program}. It cannot be made to ask before it runs a tool.")


def _interpreter_of(program: str) -> str | None:
    """The program that a script's `#!/usr/bin/env` line names. A service's PATH often lacks it, as when a
    version manager has installed Node."""
    try:
        with Path(program).open("rb") as file:
            words = file.readline(_FIRST_LINE_BYTES).decode(errors="replace").split()
    except OSError:
        return None
    if words[:1] != ["#!/usr/bin/env"]:
        return None
    return next((word for word in words[1:] if not word.startswith("-") and "=" not in word), None)
