"""The commands that talk to a run, look at it, and put it to sleep or wake it."""

import argparse
import contextlib
import functools
import math

from etabli.ops.arguments.declaring import ALL_MACHINES, Commands, add_json_flag, add_machine_flag
from etabli.ops.arguments.limits import add_limit_flags
from etabli.ops.arguments.moments import moment
from etabli.ops.arguments.opening import add_message_flags
from etabli.protocol.modes import EFFORTS, MODES
from etabli.protocol.thread import VERDICTS


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError("must be a number of seconds")


def add_commands(command: Commands) -> None:
    _add_talking(command)
    _add_looking(command)
    _add_choices(command)
    _add_sleep_and_stop(command)


def _add_talking(command: Commands) -> None:
    send = command("send", "send:send", "send a message to a run", run=True)
    add_message_flags(send)
    send.add_argument("--steer", action="store_true", help="during a turn: do not wait for it to end")
    send.add_argument(
        "--at", type=moment, metavar="TIME", help="send it later: ISO 8601, or a delay such as +90s or +2h"
    )
    answer = command("answer", "answer:answer", "answer a request", run=True)
    answer.add_argument("request", metavar="REQUEST")
    answer.add_argument("decision", choices=VERDICTS, nargs="?")
    answer.add_argument("--option", metavar="ID", help="one of the agent's own answers, which `show` lists")
    answer.add_argument("--message", default="", metavar="TEXT", help="with deny: the reason, for the agent")
    answer.add_argument("--answers", metavar="JSON", help="for a question: maps each one to its answer")
    command("interrupt", "runs:interrupt", "interrupt a run's turn", run=True)
    queue = command("queue", "lasting:queue", "let a paused queue go on", run=True)
    queue.add_argument("action", choices=("resume",))
    going_on = command("continue", "lasting:take_up", "take up a turn that was cut, or went wrong")
    which = going_on.add_mutually_exclusive_group(required=True)
    which.add_argument("run", metavar="RUN", nargs="?")
    which.add_argument(
        "--all", action="store_true", help="every run that fell asleep in the middle of a turn"
    )
    add_machine_flag(going_on)


def _add_looking(command: Commands) -> None:
    listing = command("ls", "run_views:list_runs", "list the live runs")
    choice = functools.partial(
        listing.add_mutually_exclusive_group().add_argument,
        action="store_const",
        dest="which",
        default="live",
    )
    choice("--all", const="all", help="every run that is not archived, on every machine")
    choice("--archived", const="archived", help="the archived runs")
    show = command("show", "run_views:show", "show a run, its requests and the end of its thread", run=True)
    add_machine_flag(listing, ALL_MACHINES)
    add_json_flag(listing, show)
    wait = command("wait", "wait:wait", "wait until a run has nothing left to do by itself", run=True)
    wait.add_argument("--timeout", type=_seconds, default=math.inf, metavar="SECONDS")


def _add_choices(command: Commands) -> None:
    setter = command(
        "set", "lasting:set_choices", "change a run's title, mode, model, effort or limits", run=True
    )
    setter.add_argument("--title")
    setter.add_argument("--mode", choices=MODES)
    setter.add_argument("--model")
    setter.add_argument("--effort", choices=(*EFFORTS, "default"))
    add_limit_flags(setter)
    setter.add_argument(
        "--default-after-limit",
        dest="continue_after_limit",
        action="store_const",
        const="default",
        help="leave it to the service's setting whether it goes on after a usage limit",
    )
    move = command("move", "runs:move", "move a run to the terminal or back, and print its new id", run=True)
    move.add_argument("--trust", action="store_true", help="agree to what the folder has gained since")


def _add_sleep_and_stop(command: Commands) -> None:
    command("sleep", "lasting:sleep", "end a run's processes until its next message", run=True)
    wake = command("wake", "lasting:wake", "wake a run that is asleep, was stopped or has failed", run=True)
    wake.add_argument("--trust", action="store_true", help="agree to what the folder has gained since")
    wake.add_argument("--folder", metavar="DIR", help="go on in this folder")
    wake.add_argument("--anew", action="store_true", help="go on in a new session")
    stop = command("stop", "control:stop", "stop a run, and wait until its processes are gone")
    which = stop.add_mutually_exclusive_group(required=True)
    which.add_argument("run", metavar="RUN", nargs="?")
    which.add_argument("--all", action="store_true", help="every run, even with no service running")
    add_machine_flag(stop)
    command("archive", "lasting:archive", "stop a run, and take it off the list", run=True)
    command("unarchive", "lasting:unarchive", "put a run back on the list", run=True)
