"""Settles which agent an opening is for, and refuses the choices that this agent does not have."""

from msgspec.structs import replace

from etabli.protocol.agents import title_of
from etabli.protocol.commands import Opening
from etabli.protocol.drivers import CAPABILITIES, DEFAULT_AGENT, MOVES_TO
from etabli.protocol.modes import check_mode_among
from etabli.protocol.private.abilities import check_opening, lacking
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.setup.agents import Agents


def with_agent(command: Opening[Run], owner: str | None, agents: Agents) -> Opening[Run]:
    """`owner` is the agent of the session to resume, if that is known."""
    if owner and command.agent not in (None, owner):
        raise Refusal(
            "bad_choice", f"the session is one of {title_of(owner)}, and no other agent can resume it"
        )
    agent = agents.to_start(owner or (DEFAULT_AGENT if command.agent is None else command.agent))
    command = replace(command, agent=agent.name)
    if (driver := command.chosen_driver) not in CAPABILITIES:
        raise Refusal("bad_message", f"no driver is named {driver}")
    if (command.terminal or "screen" in CAPABILITIES[driver]) and "move" not in agent.capabilities:
        raise lacking("screen")
    if driver not in (agent.driver, MOVES_TO.get(agent.driver)):
        raise Refusal("bad_message", f"the driver {driver} does not run {agent.title}")
    check_opening(agent.capabilities, command)
    check_mode_among(agent.modes, command.mode)
    return command
