"""The actions of `etabli schedule`."""

import argparse

from etabli.ops.arguments.declaring import (
    ALL_MACHINES,
    ANY_MACHINE,
    Commands,
    add_json_flag,
    add_machine_flag,
)
from etabli.ops.arguments.moments import moment
from etabli.ops.arguments.opening import add_opening_flags


def add_commands(command: Commands) -> None:
    schedule = command("schedule", "", "send a prompt, or start a run, at set times")
    add_machine_flag(schedule)
    actions = Commands(schedule, "ACTION")

    def action(name: str, handler: str, summary: str, *, of_one: bool = True) -> argparse.ArgumentParser:
        subparser = actions(name, handler, summary)
        add_machine_flag(
            subparser, {"add": ANY_MACHINE, "ls": ALL_MACHINES}.get(name, "default: look for it")
        )
        if of_one:
            subparser.add_argument("schedule", metavar="ID")
        return subparser

    add = action("add", "schedules:add", "add one, and print its id", of_one=False)
    add.add_argument("cron", metavar="CRON", help='minute, hour, day, month and weekday, as in "0 3 * * 1-5"')
    add.add_argument("text", metavar="TEXT", help="- reads it from stdin")
    add.add_argument("--tz", metavar="ZONE", help="such as Europe/Paris (default: this machine's)")
    listing = action(
        "ls", "schedule_views:list_schedules", "list them, with the agents' own timers", of_one=False
    )
    show = action("show", "schedule_views:show", "show its text, next times and firings")
    change = action("set", "schedules:change", "change its times, text, cap, run or flags; the rest stays")
    change.add_argument("--cron", metavar="CRON")
    change.add_argument("--tz", metavar="ZONE")
    change.add_argument("--at", type=moment, metavar="TIME", help="for a message that is sent once")
    change.add_argument("--text", metavar="TEXT", help="- reads it from stdin")
    for each in (add, change):
        target = each.add_mutually_exclusive_group(required=each is add).add_argument
        target("--run", metavar="RUN", help="send the text to this run")
        target("--dir", dest="folder", metavar="DIR", help="start a run here each time, with the flags below")
        add_opening_flags(each, of_schedule=True)
    for choice in ("mode", "model", "effort"):
        change.add_argument(
            f"--no-{choice}",
            dest="taken_back",
            action="append_const",
            const=choice,
            default=[],
            help=f"leave the {choice} to the agent's settings again",
        )
    action("pause", "schedules:pause", "keep it from firing")
    resume = action("resume", "schedules:resume", "let it go on")
    resume.add_argument("--trust", action="store_true", help="agree to what the folder has gained since")
    action("fire", "schedules:fire", "fire it now, and print the run's id")
    action("rm", "schedules:remove", "delete it, or cancel a message for later")
    add_json_flag(listing, show)
