"""The commands that open a run, and the flags of an opening, which a schedule takes too."""

import argparse
import functools

from etabli.ops.arguments.declaring import (
    ALL_MACHINES,
    ANY_MACHINE,
    Commands,
    add_json_flag,
    add_machine_flag,
)
from etabli.ops.arguments.groups import add_agents_flag
from etabli.ops.arguments.limits import BUDGET_HELP, add_limit_flags
from etabli.protocol.modes import EFFORTS, MODES


def _variable(text: str) -> tuple[str, str]:
    name, is_set, value = text.partition("=")
    if not (name and is_set):
        raise argparse.ArgumentTypeError("must be NAME=VALUE")
    return name, value


def add_opening_flags(
    opener: argparse.ArgumentParser, *, of_schedule: bool = False, takes_several: bool = False
) -> None:
    agent_help = "one of `etabli agents` (default: claude, or the resumed session's)"
    if takes_several:
        add_agents_flag(opener, agent_help)
    else:
        opener.add_argument("--agent", metavar="NAME", help=agent_help)
    opener.add_argument("--resume", metavar="SESSION", help="go on with a session, in place")
    opener.add_argument("--fork", action="store_true", help="with --resume: go on in a copy of it")
    opener.add_argument("--before", metavar="PROMPT", help="with --fork: copy only what precedes this item")
    opener.add_argument("--mode", choices=MODES, help="default: the one in the agent's settings")
    opener.add_argument("--model", help="default: the one in the agent's settings")
    opener.add_argument(
        "--trust",
        action="store_true",
        help="agree to what the folder changes or runs (remembered with --terminal or --worktree)",
    )
    # `schedule set` keeps the flags that are not given, so it needs `--no-…` to take one back.
    switch = argparse.BooleanOptionalAction if of_schedule else "store_true"
    opener.add_argument("--terminal", action=switch, help="run Claude Code's own interface")
    # A schedule cannot take it. It is still parsed, so that the service's refusal can say why.
    opener.add_argument(
        "--worktree",
        metavar="BRANCH",
        help=argparse.SUPPRESS if of_schedule else "work in a new git worktree, on this branch",
    )
    opener.add_argument(
        "--new-worktree", action=switch, help="work in a new git worktree, on a branch named for you"
    )
    opener.add_argument(
        "--base", metavar="REF", help="where a new worktree starts (default: what DIR has checked out)"
    )
    opener.add_argument("--effort", choices=EFFORTS, help="default: the one in the agent's settings")
    opener.add_argument(
        "--sandbox",
        action=argparse.BooleanOptionalAction,
        help="confine the agent's tools to its folders (default: no, or as the resumed session was)",
    )
    add_limit_flags(opener, "pause once all its firings have spent this much" if of_schedule else BUDGET_HELP)
    repeated = functools.partial(opener.add_argument, action="append", default=[])
    repeated("--add-dir", metavar="DIR", help="another folder to work in; can be repeated")
    repeated("--env", type=_variable, metavar="NAME=VALUE", help="a variable for the agent; can be repeated")


def add_message_flags(send: argparse.ArgumentParser) -> None:
    send.add_argument("text", metavar="TEXT", help="- reads it from stdin")
    send.add_argument("--image", metavar="FILE", action="append", default=[], help="can be repeated")
    send.add_argument(
        "--file", metavar="FILE", action="append", default=[], help="attach it; can be repeated"
    )
    send.add_argument("--wait", action="store_true", help="stream the answer until its turn ends")


def add_commands(command: Commands) -> None:
    agents = command("agents", "agents:list_agents", "list the agents, and say how to install the others")

    opener = command("open", "runs:open_run", "open a run in a folder, and print its id")
    opener.add_argument("folder", metavar="DIR")
    add_opening_flags(opener)
    starter = command("run", "send:start", "open a run and send it a message, making room or waiting for it")
    starter.add_argument("folder", metavar="DIR")
    add_opening_flags(starter, takes_several=True)
    add_message_flags(starter)
    for each in (opener, starter):
        add_machine_flag(each, ANY_MACHINE)
    add_machine_flag(agents, ALL_MACHINES)
    add_json_flag(agents)
