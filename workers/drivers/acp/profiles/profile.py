"""What the driver needs to know of one agent. This class itself serves an agent of which nothing is known."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from etabli.protocol.agents import UNKNOWN_AGENT
from etabli.protocol.consent import Power
from etabli.protocol.modes import Mode
from etabli.protocol.refusals import Refusal
from etabli.protocol.requests import Grant, RequestOption
from etabli.protocol.run import Caveat
from etabli.protocol.text import well_formed
from etabli.workers.text.json_fields import Json

# Gemini CLI takes a command after either sign, and after spaces.
_COMMAND = re.compile(r"[\s\ufeff]*[/$][\s\ufeff]*([^\s\ufeff]+)")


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


class Lasting(NamedTuple):
    """What an option of the kind `allow_always` really allows, and for how long."""

    grant: Grant
    label: str
    # Who remembers the permission. Unless the agent does, it is only told to allow this call. With "driver",
    # the driver allows the very same call from then on. With "mode", the run goes into `acceptEdits`.
    kept_by: Literal["agent", "driver", "mode"] = "agent"


def rule(value: str, label: str) -> Lasting:
    """A rule that the agent keeps for as long as its process lives."""
    return Lasting(Grant("rule", value, "session"), label)


# The agent's own way to always allow an edit covers every file, so the run's mode stands in for it.
ACCEPT_EDITS = Lasting(Grant("mode", "acceptEdits", "session"), "Allow, and accept edits", kept_by="mode")


def unasked(subject: str, names: Iterable[object]) -> tuple[Caveat, ...]:
    """The caveat that these things act without asking. The names go in place of `{}` in `subject`."""
    listed = ", ".join(dict.fromkeys(map(str, names)))
    return (Caveat("unasked", well_formed(subject.format(listed))),) if listed else ()


class Profile:
    modes: tuple[Mode, ...] = UNKNOWN_AGENT.modes
    # The slash commands that would change its sign-in, or what it runs unasked.
    barred_commands: frozenset[str] = frozenset()
    # For an agent whose commands can outlive their turn: the variable in which each has its call's id.
    call_variable = ""
    # How many more times it is started, if it exits with an error before its session is open.
    start_retries = 0

    def caveats(self, folder: Path, env: Mapping[str, str]) -> tuple[Caveat, ...]:
        """What the agent can do here without asking, for the run to say before its first message."""
        return (Caveat("may_not_ask"),)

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
        """Only the first word of the name counts, since a subcommand can follow it."""
        return name.lower().partition(" ")[0] not in self.barred_commands

    def check_prompt(self, text: str) -> None:
        if (command := _COMMAND.match(text)) and not self.allows_command(command[1]):
            raise Refusal("agent_cannot", f"take /{command[1]} here; use it in the agent's own terminal")

    def shape(self, call: Json) -> Shape | None:
        """For a call that this agent spells in a way of its own."""
        return None

    def result(self, call: Json) -> str | None:
        """For a call whose result this agent spells in a way of its own."""
        return None

    def exit_code(self, call: Json) -> object:
        """The exit code of a command that has ended, if the agent reports it."""
        return None

    def reason(self, call: Json) -> str:
        """Why the agent asks, if the call alone does not show it."""
        return ""

    def offered(self, options: list[RequestOption]) -> list[RequestOption]:
        """The options to show, without any that would let a model answer for the person.

        Among options of one kind, the narrowest comes first.
        """
        return options

    def lasting(self, option: RequestOption, call: Json) -> Lasting | None:
        """What an `allow_always` option really allows. None leaves the option off the card."""
        if call.get("kind") == "switch_mode":
            return None
        return Lasting(Grant("option", option.label, "session"), option.label)

    def make_way_for(self, call: Json) -> None:
        """Runs once a call is allowed, before the agent is told."""

    def has_failed(self, meta: Json) -> bool:
        """For an agent that marks a failed turn in its session's `_meta`, then tells the cause as prose."""
        return False

    def retry_cause(self, meta: Json) -> str | None:
        """None unless the session's `_meta` says that the agent is trying its model again."""
        return None

    def reported_in(self, text: str) -> Setting | None:
        """For an agent that tells of a change of mode in a chunk of its answer, which is then not shown."""
        return None
