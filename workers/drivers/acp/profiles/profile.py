"""What the driver needs to know of one agent. This class itself serves an agent of which nothing is known."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from etabli.protocol.consent import Power
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Grant, Mode

# A tool call, or a choice on a request, as the protocol spells it.
Json = dict[str, Any]


class Start(NamedTuple):
    command: Sequence[str]
    env: Mapping[str, str]


class Setting(NamedTuple):
    """A config option of the session. The option `mode` also stands for the session's mode."""

    option: str
    value: str


class Shape(NamedTuple):
    """A call, in the names of tools and arguments that clients draw."""

    tool: str
    input: Json


class Profile:
    modes: tuple[Mode, ...] = ("default", "acceptEdits")
    # The slash commands that would change what runs unasked.
    barred_commands: frozenset[str] = frozenset()

    def warning(self, folder: Path, env: Mapping[str, str]) -> str:
        """What the agent can do here without asking, for the run to say before its first message."""
        return "Établi cannot make this agent ask. It may run commands and change files with no request."

    def powers(self, folder: Path) -> list[Power]:
        """What the project's own files would make the agent run or allow."""
        return []

    def start(self, command: Sequence[str], env: Mapping[str, str], folder: Path, scratch: Path) -> Start:
        """How to start the agent so that it asks. It may write files in `scratch`, which is the run's."""
        return Start(command, env)

    def settings(self, mode: Mode) -> tuple[Setting, ...]:
        """What to set on a session, in order, for it to be in this mode."""
        return ()

    def mode_after(self, present: Mode, reported: Setting) -> Mode | None:
        """The run's mode once the agent has reported a setting. None if the run has no such mode."""
        if all(each.option != reported.option for each in self.settings(present)):
            return present
        return next((mode for mode in (present, *self.modes) if reported in self.settings(mode)), None)

    def allows_command(self, name: str) -> bool:
        return name.lower() not in self.barred_commands

    def check_prompt(self, text: str) -> None:
        first, *_ = text.split(maxsplit=1) or [""]
        if first.startswith("/") and not self.allows_command(first[1:]):
            raise Refusal("bad_settings", f"{first} would change what the agent may do without asking")

    def shape(self, call: Json) -> Shape | None:
        """For a call that this agent spells in a way of its own."""
        return None

    def result(self, call: Json) -> str | None:
        """For a call whose result this agent spells in a way of its own."""
        return None

    def offers(self, option: Json, call: Json) -> bool:
        """False for a choice that would leave Ask, or grant more than a card can tell."""
        return True

    def grant(self, option: Json, call: Json) -> Grant:
        """What a choice of the kind `allow_always` really allows, and for how long."""
        return Grant("option", str(option.get("name")), "session")
