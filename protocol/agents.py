"""The agents that Établi knows by name. Établi never installs one or signs in to one: it only says how to."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from msgspec import Struct

from etabli.protocol.drivers import CAPABILITIES, DEFAULT_AGENT, DEFAULT_TITLE, MOVES_TO, Capability
from etabli.protocol.modes import MODES, Mode
from etabli.protocol.run import Caveat


class AgentKind(Struct, frozen=True, kw_only=True):
    """What is known of an agent before it has started."""

    name: str
    title: str
    driver: str = "acp"
    # Empty for the agent that comes with Établi.
    command: tuple[str, ...] = ()
    # The name of the known agent that it behaves like. With None, Établi cannot make it ask before it runs a
    # tool.
    profile: str | None = None
    # Its package on npm, and the command with which a person signs in.
    package: str = ""
    sign_in: str = ""
    modes: tuple[Mode, ...] = ("default", "acceptEdits")
    # The capabilities of its driver that this agent lacks. ACP itself has no way to stop a background
    # command, so an agent lacks that by default.
    lacks: tuple[Capability, ...] = ("stop_command",)

    @property
    def install(self) -> str:
        return f"npm install -g {self.package}" if self.package else ""

    @property
    def capabilities(self) -> tuple[Capability, ...]:
        return tuple(each for each in CAPABILITIES[self.driver] if each not in self.lacks)

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        return () if self.profile else (Caveat("may_not_ask"),)


_KNOWN = (
    AgentKind(
        name=DEFAULT_AGENT,
        title=DEFAULT_TITLE,
        driver="claude-sdk",
        profile=DEFAULT_AGENT,
        sign_in="claude auth login",
        modes=MODES,
        lacks=(),
    ),
    AgentKind(
        name="codex",
        title="Codex",
        command=("codex-acp",),
        profile="codex",
        package="@agentclientprotocol/codex-acp",
        sign_in="npx @openai/codex login",
        lacks=(),
        modes=("default", "acceptEdits", "plan"),
    ),
    AgentKind(
        name="opencode",
        title="OpenCode",
        command=("opencode", "acp"),
        profile="opencode",
        package="opencode-ai",
        sign_in="opencode auth login",
        lacks=("extra_folders", "stop_command"),
        modes=("default", "acceptEdits", "plan"),
    ),
    AgentKind(
        name="gemini",
        title="Gemini CLI",
        command=("gemini", "--acp"),
        profile="gemini",
        package="@google/gemini-cli",
        sign_in="gemini",
        lacks=("effort", "extra_folders", "stop_command"),
        modes=("default", "acceptEdits", "plan"),
    ),
)
KNOWN_AGENTS = {agent.name: agent for agent in _KNOWN}
# What is assumed of an agent that is not in that list.
UNKNOWN_AGENT = AgentKind(name="", title="")

_PACKAGE_RUNNERS = ("npx", "bunx", "pnpx")


def driver_of(agent: str | None, *, terminal: bool) -> str:
    """With `terminal`, the agent's driver for a terminal, if it has one. Otherwise its usual driver."""
    usual = KNOWN_AGENTS.get(DEFAULT_AGENT if agent is None else agent, UNKNOWN_AGENT).driver
    return MOVES_TO.get(usual, usual) if terminal else usual


def title_of(agent: str) -> str:
    return KNOWN_AGENTS[agent].title if agent in KNOWN_AGENTS else agent


def short_title_of(agent: str) -> str:
    """For a sentence, as in "Claude is waiting for you"."""
    return title_of(agent).partition(" ")[0]


def agent_run_by(command: Sequence[str]) -> AgentKind | None:
    """The known agent that a command starts. An argument such as `--model gemini` does not count."""
    program = PurePath(command[0]).name
    if program in _PACKAGE_RUNNERS:
        package = next((word for word in command[1:] if word not in ("-y", "--yes")), "")
        unpinned = re.sub(r"(?<=.)@[\w.^~-]+$", "", package)
        return next((each for each in _KNOWN if each.package and each.package == unpinned), None)
    return next((each for each in _KNOWN if each.command[:1] == (program,)), None)
