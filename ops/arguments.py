"""The command line. docs/reference/command-line.md describes it."""

import argparse
import contextlib
import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, get_args

from etabli.ops.group_flags import add_agents_flag, add_group_commands
from etabli.ops.limit_flags import BUDGET_HELP, add_limit_flags
from etabli.ops.moments import moment
from etabli.ops.version import VERSION
from etabli.protocol.limits import DIFF_LINES, PAGE_ENTRIES, USAGE_DAYS
from etabli.protocol.replies.changes import Scope
from etabli.protocol.state import EFFORTS, MODES

_ANY_MACHINE = "on this other machine; `any` picks one that has DIR's repository, and room"
_DECISIONS = ("allow", "always", "deny")
_ALL_MACHINES = "those of this other machine, or of `all`"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see `{self.prog} --help`.\n")


def _count_up_to(most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {most:,}")
        return int(text)

    return count


def _add_service_flags(parser: argparse.ArgumentParser) -> None:
    # A flag that is not given stays out of the options, so that config.toml can set it.
    flag = functools.partial(parser.add_argument, default=argparse.SUPPRESS)
    flag("--host", help="the address to listen on (default: 127.0.0.1)")
    flag("--port", type=int, help="0 picks a free one (default: 7411, and 7412 for the demo)")
    flag("--no-browser", action="store_true", help="do not open the page")
    flag("--max-sessions", type=int, metavar="N", help="awake runs at once (default: 6)")
    flag(
        "--idle-timeout",
        type=float,
        metavar="SECONDS",
        help="before an unused run falls asleep (default: 1800)",
    )
    flag("--request-timeout", type=float, metavar="SECONDS", help="before a request is denied (default: 900)")
    flag("--continue-after-limit", action="store_true", help="let runs go on once a usage limit has reset")
    flag("--cli-path", metavar="FILE", help="a Claude Code to run in place of the one that the SDK ships")
    flag("--public-url", metavar="URL", help="the address that other devices use, sub-path included")
    flag("--preview-port", type=int, metavar="PORT", help="the first of ten for previews (default: 7421)")
    flag("--preview-url", metavar="URL", help="where other devices reach previews, with {port} in it")
    flag("--tls-cert", metavar="FILE", help="a PEM certificate, to serve https")
    flag("--tls-key", metavar="FILE", help="its key, unless the same file holds it")
    flag("--notify-command", metavar="COMMAND", help="run with each notification as JSON on its stdin")
    flag("--notify-details", action="store_true", help="give it the folder and the request too")


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError("must be a number of seconds")


def _variable(text: str) -> tuple[str, str]:
    name, is_set, value = text.partition("=")
    if not (name and is_set):
        raise argparse.ArgumentTypeError("must be NAME=VALUE")
    return name, value


def _add_opening_flags(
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
    opener.add_argument("--terminal", action="store_true", help="run Claude Code's own interface")
    # The service refuses it for a schedule, and says why.
    opener.add_argument(
        "--worktree",
        metavar="BRANCH",
        help=argparse.SUPPRESS if of_schedule else "work in a new git worktree, on this branch",
    )
    opener.add_argument(
        "--new-worktree", action="store_true", help="work in a new git worktree, on a branch named for you"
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


def _add_message_flags(send: argparse.ArgumentParser) -> None:
    send.add_argument("text", metavar="TEXT", help="- reads it from stdin")
    send.add_argument("--image", metavar="FILE", action="append", default=[], help="can be repeated")
    send.add_argument(
        "--file", metavar="FILE", action="append", default=[], help="attach it; can be repeated"
    )
    send.add_argument("--wait", action="store_true", help="stream the answer until its turn ends")


def _add_shell_flags(shell: argparse.ArgumentParser) -> None:
    choice = shell.add_mutually_exclusive_group().add_argument
    choice("--new", action="store_true", help="open another, even if the run has one")
    choice("--id", metavar="SHELL", help="use this one")
    choice("--command", metavar="TEXT", help="run only this")
    choice("--script", metavar="NAME", help="run this script of .etabli.toml")
    choice("--close", metavar="SHELL", help="end one, with all that runs in it")
    choice("--list", action="store_true", help="list the run's shells")
    shell.add_argument("--tell", action="store_true", help="with --command: send its output to the agent")
    shell.add_argument("--json", action="store_true", help="list them, for programs")


def _add_branch_commands(command: Callable[..., argparse.ArgumentParser]) -> None:
    branch = command("branch", "standing:branch", "show a run's branch, conflicts and pull request", run=True)
    commit = command("commit", "branches:commit", "commit files, or all that are not staged", run=True)
    commit.add_argument("-m", "--message", required=True, metavar="TEXT", help="- reads it from stdin")
    commit.add_argument("paths", metavar="PATH", nargs="*", default=[], help="from the repository's root")
    commit.add_argument("--staged", action="store_true", help="also take staged files, as they are now")
    command("update", "branches:update", "merge a run's base into its branch", run=True)
    merge = command("merge", "branches:merge", "merge a run's commits into its base", run=True)
    merge.add_argument("--squash", action="store_true", help="as one commit")
    command("push", "branches:push", "push a run's branch", run=True)
    request = command(
        "pr", "branches:pull_request", "push, open a pull request, and print its address", run=True
    )
    request.add_argument("--draft", action="store_true", help="open it as a draft")
    for each in (merge, request):
        each.add_argument("-m", "--message", default="", metavar="TEXT", help="default: from the commits")
    finish = command("finish", "branches:finish", "archive a run, and remove its worktree", run=True)
    finish.add_argument("--force", action="store_true", help="stop the agent, and lose what is not committed")
    finish.add_argument("--no-teardown", action="store_true", help="do not run the teardown of .etabli.toml")
    job = command("job", "branches:job", "follow a run's latest commit, merge, push or finish", run=True)
    job.add_argument("--stop", action="store_true", help="stop it instead")
    disk = command("disk", "standing:disk", "show the disk that each worktree takes")
    _add_machine_flag(disk)
    for each in (branch, disk):
        each.add_argument("--json", action="store_true", help="for programs")


def _add_command(
    group: "argparse._SubParsersAction[Any]", name: str, handler: str, summary: str
) -> argparse.ArgumentParser:
    subparser: argparse.ArgumentParser = group.add_parser(name, help=summary, description=summary)
    subparser.set_defaults(handler=handler)
    return subparser


def _add_machine_flag(parser: argparse.ArgumentParser, help: str = "on this other machine") -> None:
    # With no default of its own, an action leaves alone the flag that came before it.
    parser.add_argument("--machine", metavar="NAME", default=argparse.SUPPRESS, help=help)


def _add_machine_commands(machine: argparse.ArgumentParser) -> None:
    actions = machine.add_subparsers(metavar="ACTION", required=True)

    def action(name: str, handler: str, summary: str, *, of_one: bool = True) -> argparse.ArgumentParser:
        subparser = _add_command(actions, name, f"machines:{handler}", summary)
        if of_one:
            subparser.add_argument("name", metavar="NAME")
        return subparser

    add = action("add", "add", "add one, and return once it is connected")
    add.add_argument("destination", metavar="DESTINATION", help="as `ssh` takes it, such as me@desk")
    add.add_argument("--ssh-config", metavar="FILE", help="in place of ~/.ssh/config")
    add.add_argument("--program", metavar="PATH", help="the `etabli` over there (default: look for it)")
    add.add_argument("--install", action="store_true", help="install this version there if it has none")
    listing = action("ls", "list_machines", "list them, and say what is wrong with any", of_one=False)
    action("rm", "remove", "forget it; its runs go on")
    action("reconnect", "reconnect", "try it again at once")
    action("upgrade", "upgrade", "install this version there, keeping its runs")
    held = action("held", "held", "list the messages and answers that were not delivered", of_one=False)
    held.add_argument("--dismiss", metavar="ID", help="forget this one")
    for each in (listing, held):
        each.add_argument("--json", action="store_true", help="for programs")


def _add_schedule_commands(schedule: argparse.ArgumentParser) -> None:
    _add_machine_flag(schedule)
    actions = schedule.add_subparsers(metavar="ACTION", required=True)

    def action(name: str, handler: str, summary: str, *, of_one: bool = True) -> argparse.ArgumentParser:
        subparser = _add_command(actions, name, handler, summary)
        _add_machine_flag(
            subparser, {"add": _ANY_MACHINE, "ls": _ALL_MACHINES}.get(name, "default: look for it")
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
        _add_opening_flags(each, of_schedule=True)
    action("pause", "schedules:pause", "keep it from firing")
    resume = action("resume", "schedules:resume", "let it go on")
    resume.add_argument("--trust", action="store_true", help="agree to what the folder has gained since")
    action("fire", "schedules:fire", "fire it now, and print the run's id")
    action("rm", "schedules:remove", "delete it, or cancel a message for later")
    for each in (listing, show):
        each.add_argument("--json", action="store_true", help="for programs")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="etabli", description="Drive Claude Code and other coding agents from any browser tab."
    )
    parser.add_argument("--version", action="version", version=f"etabli {VERSION}", help="print the version")
    parser.set_defaults(machine=None)
    subparsers = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, handler: str, summary: str, *, run: bool = False) -> argparse.ArgumentParser:
        subparser = _add_command(subparsers, name, handler, summary)
        if run:
            subparser.add_argument("run", metavar="RUN")
        return subparser

    _add_service_flags(command("serve", "serve:serve", "run the service (the default command)"))
    _add_service_flags(command("demo", "demo:demo", "run it on a scripted model, with no account"))
    connect = command("connect", "connect:connect", "serve a hub, which runs this through ssh")
    connect.add_argument("--stdio", action="store_true", required=True, help="on standard input and output")
    connect.add_argument("--start", action="store_true", help="start the service even if it was stopped")
    command("url", "control:url", "print the sign-in address")

    pair = command("pair", "devices:pair", "show a QR code that signs one device in")
    devices = command("devices", "devices:list_devices", "list the paired devices")
    revoke = command("revoke", "devices:revoke", "sign a paired device out, at once")
    revoke.add_argument("device", metavar="DEVICE")

    agents = command("agents", "agents:list_agents", "list the agents, and say how to install the others")

    opener = command("open", "runs:open_run", "open a run in a folder, and print its id")
    opener.add_argument("folder", metavar="DIR")
    _add_opening_flags(opener)
    starter = command("run", "send:start", "open a run and send it a message, making room or waiting for it")
    starter.add_argument("folder", metavar="DIR")
    _add_opening_flags(starter, takes_several=True)
    _add_message_flags(starter)

    command(
        "attach", "attach:attach", "use a terminal run from this shell; Ctrl-] leaves it running", run=True
    )
    _add_shell_flags(
        command("shell", "shells:shell", "use a shell in a run's folder; Ctrl-] leaves it running", run=True)
    )
    preview = command("preview", "shells:preview", "list a run's ports, or print a link to one", run=True)
    preview.add_argument("port", metavar="PORT", type=_count_up_to(65535), nargs="?")
    preview.add_argument("--json", action="store_true", help="for programs")
    move = command("move", "runs:move", "move a run to the terminal or back, and print its new id", run=True)
    move.add_argument("--trust", action="store_true", help="agree to what the folder has gained since")

    setup = command("setup", "setup:setup", "follow a worktree's setup, or go on after it failed", run=True)
    setup.add_argument(
        "choice",
        nargs="?",
        choices=("retry", "skip", "mend"),
        help="run it again, go on without it, or ask the agent to mend it",
    )
    files = command("files", "files:files", "list a folder of a run, or print one of its files", run=True)
    files.add_argument("path", metavar="PATH", nargs="?", default="", help="from the run's folder")
    files.add_argument("--json", action="store_true", help="for programs")
    command("trust", "setup:trust", "agree to the commands of a run's .etabli.toml, and print them", run=True)

    changes = command("changes", "changes:changes", "list a run's changes, or show one file's", run=True)
    changes.add_argument("path", nargs="?", metavar="PATH", help="from the repository's root")
    changes.add_argument("--json", action="store_true", help="for programs")
    revert = command("revert", "changes:revert", "take back the change to a file", run=True)
    revert.add_argument("path", metavar="PATH", help="from the repository's root")
    revert.add_argument("--hunk", type=_count_up_to(DIFF_LINES), metavar="N", help="only this one")
    for scoped in (changes, revert):
        scoped.add_argument("--scope", choices=get_args(Scope), default="run", help="default: run")
        scoped.add_argument("--ignore-whitespace", action="store_true", help="as `git diff -w` does")
    undo = command("undo", "changes:undo", "undo a revert or a restore", run=True)
    undo.add_argument("id", nargs="?", metavar="ID", help="default: the latest")
    undo.add_argument("--force", action="store_true", help="overwrite later edits of the same lines")
    undo.add_argument("--list", action="store_true", help="only list what can be undone")
    undo.add_argument("--json", action="store_true", help="only list it, for programs")

    worktrees = command("worktree", "worktrees:worktree", "list a repository's worktrees, or remove one")
    worktrees.add_argument("action", choices=("list", "remove"))
    worktrees.add_argument("folder", metavar="DIR")
    worktrees.add_argument("--force", action="store_true", help="with remove: discard what is not committed")

    _add_branch_commands(command)
    add_group_commands(command)

    send = command("send", "send:send", "send a message to a run", run=True)
    _add_message_flags(send)
    send.add_argument("--steer", action="store_true", help="during a turn: do not wait for it to end")
    send.add_argument(
        "--at", type=moment, metavar="TIME", help="send it later: ISO 8601, or a delay such as +90s or +2h"
    )
    _add_schedule_commands(command("schedule", "", "send a prompt, or start a run, at set times"))

    _add_machine_commands(command("machine", "", "use other machines, over ssh"))

    queue = command("queue", "lasting:queue", "let a paused queue go on", run=True)
    queue.add_argument("action", choices=("resume",))
    wait = command("wait", "lasting:wait", "wait until a run has nothing left to do by itself", run=True)
    wait.add_argument("--timeout", type=_seconds, default=math.inf, metavar="SECONDS")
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

    command("sleep", "lasting:sleep", "end a run's processes until its next message", run=True)
    wake = command("wake", "lasting:wake", "wake a run that is asleep, was stopped or has failed", run=True)
    wake.add_argument("--trust", action="store_true", help="agree to what the folder has gained since")
    wake.add_argument("--folder", metavar="DIR", help="go on in this folder")
    wake.add_argument("--anew", action="store_true", help="go on in a new session")
    going_on = command("continue", "lasting:take_up", "take up a turn that was cut, or went wrong")
    which = going_on.add_mutually_exclusive_group(required=True)
    which.add_argument("run", metavar="RUN", nargs="?")
    which.add_argument(
        "--all", action="store_true", help="every run that fell asleep in the middle of a turn"
    )
    command("archive", "lasting:archive", "stop a run, and take it off the list", run=True)
    command("unarchive", "lasting:unarchive", "put a run back on the list", run=True)

    listing = command("ls", "runs:list_runs", "list the live runs")
    choice = functools.partial(
        listing.add_mutually_exclusive_group().add_argument,
        action="store_const",
        dest="which",
        default="live",
    )
    choice("--all", const="all", help="every run that is not archived, on every machine")
    choice("--archived", const="archived", help="the archived runs")
    show = command("show", "runs:show", "show a run, its requests and the end of its thread", run=True)

    answer = command("answer", "runs:answer", "answer a request", run=True)
    answer.add_argument("request", metavar="REQUEST")
    answer.add_argument("decision", choices=_DECISIONS, nargs="?")
    answer.add_argument("--option", metavar="ID", help="one of the agent's own answers, which `show` lists")
    answer.add_argument("--message", default="", metavar="TEXT", help="with deny: the reason, for the agent")
    answer.add_argument("--answers", metavar="JSON", help="for a question: maps each one to its answer")

    command("interrupt", "runs:interrupt", "interrupt a run's turn", run=True)

    stop = command("stop", "control:stop", "stop a run, and wait until its processes are gone")
    which = stop.add_mutually_exclusive_group(required=True)
    which.add_argument("run", metavar="RUN", nargs="?")
    which.add_argument("--all", action="store_true", help="every run, even with no service running")

    replay = command("replay", "replay:replay", "print a stored session")
    replay.add_argument("source", metavar="SESSION|FILE")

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
        type=_count_up_to(PAGE_ENTRIES),
        default=100,
        metavar="N",
        help="matches at most (default: 100)",
    )
    usage = command(
        "usage", "history:usage", "add up the tokens and the estimated cost of all stored sessions"
    )
    usage.add_argument(
        "--days", type=_count_up_to(USAGE_DAYS), metavar="N", help="only the last N days, today included"
    )

    command("reload", "control:reload", "restart the service on the installed code, keeping its runs")
    doctor = command("doctor", "doctor:doctor", "check the set-up, and say how to mend each fault")
    doctor.add_argument("--cli-path", metavar="FILE", help="the Claude Code to check, as given to serve")
    service = command("service", "service:service", "run Établi under systemd or launchd")
    service.add_argument("action", choices=("install", "uninstall", "status"))

    replay_forms = replay.add_mutually_exclusive_group()
    replay_forms.add_argument("--markdown", action="store_true", help="as a document")

    for each in (opener, starter):
        _add_machine_flag(each, _ANY_MACHINE)
    for each in (agents, listing, search, usage):
        _add_machine_flag(each, _ALL_MACHINES)
    for each in (going_on, stop, worktrees, replay, doctor):
        _add_machine_flag(each)
    for subparser in (pair, devices, agents, listing, show, worktrees, replay_forms, search, usage, doctor):
        subparser.add_argument("--json", action="store_true", help="for programs")
    return parser


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    # argparse closes a list of paths at the first flag, so it leaves over those that follow `--message`.
    dashes = rest.index("--") if "--" in rest else len(rest)
    if "paths" in options and not any(each.startswith("-") for each in rest[:dashes]):
        options.paths = [*options.paths, *rest[:dashes], *rest[dashes + 1 :]]
    elif "decision" in options and options.decision is None and len(rest) == 1 and rest[0] in _DECISIONS:
        options.decision = rest[0]  # The same, for a decision that follows a flag.
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if "decision" in options and options.decision is None and options.option is None:
        parser.error("answer needs a decision (allow, always or deny), or --option")
    return options
