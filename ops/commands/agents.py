"""agents."""

import sys
from argparse import Namespace

from etabli.ops.client.decoding import convert
from etabli.ops.client.machines import ALL, ask_each, stamp
from etabli.ops.output.terminal import add_column, inert, print_json, print_table
from etabli.protocol.commands import ListAgents
from etabli.protocol.replies.agents import AgentOffer
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.settings import load_agents


def _tell_if_misconfigured() -> None:
    try:
        load_agents(Home.find().config_file)
    except SetupError as error:
        print(inert(f"{error} Until it is mended, changes to it do not count."), file=sys.stderr)


def _remark(agent: AgentOffer) -> str:
    if not agent.available:
        return f"to install: {agent.install}" if agent.install else f"config.toml names {agent.program}"
    if any(each.code == "may_not_ask" for each in agent.caveats):
        return "cannot be made to ask before it runs a tool"
    return agent.sign_in and f"to sign in: {agent.sign_in}"


async def list_agents(options: Namespace) -> None:
    found = await ask_each(options.machine, lambda client: client.call_json(ListAgents()))
    listed = [each | stamp(options.machine, machine) for machine, its in found.items() for each in its]
    if options.machine in (None, ALL):
        _tell_if_misconfigured()
    if options.json:
        print_json(listed)
        return
    table = [["AGENT", "TITLE", "INSTALLED", "MODES", "NOTE"]]
    table += (
        [each.name, each.title, "yes" if each.available else "no", ", ".join(each.modes), _remark(each)]
        for each in convert(listed, list[AgentOffer])
    )
    if options.machine == ALL:
        add_column(table, 0, "MACHINE", (each["machine"] or "-" for each in listed))
    print_table(table)
