"""The commands on stored sessions."""

from etabli.ops.arguments.declaring import (
    ALL_MACHINES,
    Commands,
    add_json_flag,
    add_machine_flag,
    count_up_to,
)
from etabli.protocol.limits import PAGE_ENTRIES, USAGE_DAYS


def add_commands(command: Commands) -> None:
    replay = command("replay", "replay:replay", "print a stored session")
    replay.add_argument("source", metavar="SESSION|FILE")
    replay_forms = replay.add_mutually_exclusive_group()
    replay_forms.add_argument("--markdown", action="store_true", help="as a document")
    add_machine_flag(replay)

    search = command("search", "history:search", "find text in all stored sessions")
    search.add_argument(
        "text",
        metavar="TEXT",
        nargs="+",
        help='words, or "a phrase" in quotes; after --, it can start with a dash',
    )
    search.add_argument("--project", metavar="DIR", help="only the sessions of this folder")
    search.add_argument(
        "--limit",
        type=count_up_to(PAGE_ENTRIES),
        default=100,
        metavar="N",
        help="matches at most (default: 100)",
    )
    usage = command(
        "usage", "history:usage", "add up the tokens and the estimated cost of all stored sessions"
    )
    usage.add_argument(
        "--days", type=count_up_to(USAGE_DAYS), metavar="N", help="only the last N days, today included"
    )
    for each in (search, usage):
        add_machine_flag(each, ALL_MACHINES)
    add_json_flag(replay_forms, search, usage)
