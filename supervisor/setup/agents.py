"""The agents of a service: the known ones, with any command that config.toml gives them, then those that
config.toml adds."""

import shutil
from collections.abc import Mapping

from msgspec.structs import replace

from etabli.protocol.agents import KNOWN_AGENTS, UNKNOWN_AGENT, AgentKind, agent_run_by
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.agents import AgentOffer


class Agents:
    def __init__(
        self,
        commands: Mapping[str, tuple[str, ...]],
        variables: Mapping[str, str],
        *,
        only_default: bool = False,
        config_fault: str = "",
    ) -> None:
        self._config_fault = config_fault
        self._kinds = KNOWN_AGENTS | {name: _configured(name, command) for name, command in commands.items()}
        if only_default:
            self._kinds = {DEFAULT_AGENT: KNOWN_AGENTS[DEFAULT_AGENT]}
        # Drop the relative entries of PATH. They would resolve in a project's folder, which must not choose
        # the program.
        self._path = ":".join(each for each in variables.get("PATH", "").split(":") if each.startswith("/"))

    def offers(self) -> list[AgentOffer]:
        return [self._offer(kind) for kind in self._kinds.values()]

    def named(self, name: str) -> AgentKind:
        if name not in self._kinds:
            raise self._broken_config() or Refusal("unknown_agent", name)
        return self._kinds[name]

    def to_start(self, name: str) -> AgentKind:
        """The agent with the absolute path of its program, so that a run's own PATH or folder cannot change
        it."""
        kind = self.named(name)
        if not kind.command:
            return kind
        if program := self.program_of(kind):
            return replace(kind, command=(program, *kind.command[1:]))
        raise self._broken_config() or Refusal("agent_missing", why_missing(kind))

    def _broken_config(self) -> Refusal | None:
        """If config.toml cannot be read, that is the likely reason why an agent is not found,
        so report it."""
        return Refusal("agent_missing", self._config_fault.removesuffix(".")) if self._config_fault else None

    def program_of(self, kind: AgentKind) -> str | None:
        return shutil.which(kind.command[0], path=self._path)

    def _offer(self, kind: AgentKind) -> AgentOffer:
        return AgentOffer(
            name=kind.name,
            title=kind.title,
            available=not kind.command or bool(self.program_of(kind)),
            program=kind.command[0] if kind.command else "",
            # Installing it would not mend a wrong command in config.toml.
            install=kind.install if kind == KNOWN_AGENTS.get(kind.name) else "",
            sign_in=kind.sign_in,
            driver=kind.driver,
            capabilities=kind.capabilities,
            modes=kind.modes,
            caveats=kind.caveats,
        )


def why_missing(kind: AgentKind) -> str:
    program = kind.command[0]
    if kind == KNOWN_AGENTS.get(kind.name):
        return f"{program} is not on the service's PATH; `{kind.install}` installs it"
    return f"{program} is not a program that the service can run; correct agents.{kind.name} in config.toml"


def _configured(name: str, command: tuple[str, ...]) -> AgentKind:
    if known := KNOWN_AGENTS.get(name):
        return replace(known, command=command)
    return replace(agent_run_by(command) or UNKNOWN_AGENT, name=name, title=name, command=command)
