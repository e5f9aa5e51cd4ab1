"""open, move, ls, show, answer and interrupt."""

import sys
from argparse import Namespace
from typing import Any

import msgspec

from etabli.ops.arguments.limits import limit_choices
from etabli.ops.client import holding, places
from etabli.ops.client.connection import Client, OutOfReach, TooOld, connect, rejoining
from etabli.ops.client.decoding import convert
from etabli.ops.errors import CommandError
from etabli.ops.output import elsewhere, holdups
from etabli.ops.output.alerts import caveat_lines, tell_caveats, warning
from etabli.ops.output.runs import next_steps, outcome_of, state_of
from etabli.ops.output.terminal import add_column, inert, one_line, print_json, print_table, visible
from etabli.ops.output.threads import ending_lines, request_lines, thread_lines
from etabli.ops.output.times import age
from etabli.protocol.commands import (
    Answer,
    Answers,
    HoldAnswer,
    Interrupt,
    ListRuns,
    Move,
    Open,
    Opening,
    Show,
)
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.private.pipe import first_id
from etabli.protocol.state import WAKE_UP, Run, RunState
from etabli.protocol.thread import Verdict

# Those of the first release, whose welcome lists none.
_FIRST_CHOICES = ("folder", "resume", "fork", "mode", "model", "trust", "terminal", "worktree", "before")


def opening_fields(options: Namespace) -> dict[str, Any]:
    """Its folders are as they were typed, until `places.in_place` knows the machine."""
    if options.fork and options.resume is None:
        raise CommandError("--fork needs the session to copy, given with --resume.")
    if options.before and not options.fork:
        raise CommandError("--before goes with --resume and --fork.")
    if options.worktree is not None and options.new_worktree:
        raise CommandError("--worktree names the branch and --new-worktree chooses it; give only one.")
    if options.base is not None and options.worktree is None and not options.new_worktree:
        raise CommandError("--base goes with --worktree or --new-worktree.")
    # Most flags have the name of the command's field.
    flags = {name: value for name, value in vars(options).items() if name in Open.__struct_fields__}
    return (
        flags
        | limit_choices(options)
        | {
            "extra_folders": tuple(options.add_dir),
            "variables": dict(options.env),
        }
    )


def refuse_unknown_choices(client: Client, opening: Opening[Any]) -> None:
    """A service that was not reloaded since an upgrade would ignore them, and open with no sandbox or cap."""
    known = client.welcome.choices or _FIRST_CHOICES
    for name in msgspec.to_builtins(opening):
        if name in Open.__struct_fields__ and name not in known:
            if client.machine:
                raise TooOld(client.machine, f"would ignore {flag_of(name)}")
            raise CommandError(
                f"The service is older than this command, and would ignore {flag_of(name)}; "
                "run `etabli reload` first."
            )


def flag_of(choice: str) -> str:
    return {"extra_folders": "--add-dir", "variables": "--env"}.get(choice) or f"--{choice.replace('_', '-')}"


async def open_run(options: Namespace) -> None:
    machine, fields = await places.in_place(opening_fields(options), options.machine, needs_free_place=True)
    command = Open(**fields)
    async with connect(machine=machine) as client:
        refuse_unknown_choices(client, command)
        run = await client.call(command)
        tell_caveats(run)
        if options.resume:
            _tell_surprises(command.folder, options, await client.call(Show(run.run)))
    print(run.run)


def _tell_surprises(folder: str, options: Namespace, state: RunState) -> None:
    run, alert, has_screen = state.run, state.alert, "screen" in state.run.capabilities
    if has_screen != options.terminal:
        kind = "a terminal run" if has_screen else "an ordinary run"
        surprise = f"The session is already live as {kind}; `etabli move {run.run}` changes that."
    elif (run.cwd != folder and not run.worktree) or options.mode not in (None, run.mode):
        surprise = f"The session is already live in {run.cwd}, in the mode {run.mode}, and stays so."
    elif alert and alert.code == "other_folder":
        surprise = f"The session began in {alert.subject}, and now goes on in {run.cwd}."
    else:
        return
    print(one_line(surprise), file=sys.stderr)


async def move(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        timers = (await client.call(Show(options.run))).timers
        moved = await client.call(Move(options.run, trust=options.trust))
        print(moved.run)
        if moved.queue_paused:
            print(f"Its queue came along, paused: etabli queue {moved.run} resume", file=sys.stderr)
        for timer in timers:
            fate = (
                "is dropped" if timer.id == WAKE_UP else "is on hold until Claude Code starts in the new run"
            )
            print(inert(f"The agent's timer {fate}: {timer.prompt}"), file=sys.stderr)
        if (await client.call(Show(options.run))).queue:
            print(f"The old run keeps text that was never sent: etabli show {options.run}", file=sys.stderr)


async def list_runs(options: Namespace) -> None:
    is_everywhere = options.machine == places.ALL
    async with connect(machine=None if is_everywhere else options.machine) as client:
        if is_everywhere and options.which == "live":
            found = await places.ask_each(places.ALL, lambda each: each.call_json(ListRuns()))
            listed = [run | {"machine": machine} for machine, its in found.items() for run in its]
        else:
            listed = await client.call_json(ListRuns(options.which))
        machines = [] if options.which == "live" or client.machine else await client.machines()
    lost = {each.name: client.welcome.now - each.since for each in machines if each.state != "connected"}
    if lost and options.which == "archived":
        print(f"Left out, since out of reach: {', '.join(lost)}.", file=sys.stderr)
    if options.json:
        print_json(listed)
        return
    _print_runs(convert(listed, list[Run]), options.which, lost, client.welcome.now)
    if options.which == "live":
        elsewhere.tell_if_left_out(options)


def _print_runs(runs: list[Run], which: str, lost: dict[str, float], now: float) -> None:
    """`lost` says for how long each machine has been out of reach."""
    if not runs:
        print({"live": "No live runs.", "all": "No runs.", "archived": "No archived runs."}[which])
        return
    rows = [
        [
            run.run,
            state_of(run) + (f", out of reach for {age(lost[run.machine])}" if run.machine in lost else ""),
            outcome_of(run),
            run.mode,
            age(now - (run.opened_at if which == "live" else run.active_at)),
            one_line(run.returns_to or run.cwd),
            inert(run.title[:60]),
        ]
        for run in runs
    ]
    table = [["RUN", "STATE", "OUTCOME", "MODE", "AGE", "FOLDER", "TITLE"], *rows]
    if any(run.machine for run in runs):
        add_column(table, 5, "MACHINE", (run.machine or "-" for run in runs))
    if any(run.agent != DEFAULT_AGENT for run in runs):
        add_column(table, 5, "AGENT", (run.agent for run in runs))
    # Scripts may count on the columns of a plain `ls`.
    print_table([row[:2] + row[3:] for row in table] if which == "live" else table)


async def show(options: Namespace) -> None:
    async with connect() as hub, hub.through(await hub.machine_of(options.run)) as client:
        if options.json:
            fields = await client.call_json(Show(options.run))
            print_json(fields.pop("run") | fields | {"machine": client.machine})
            return
        state = await client.call(Show(options.run))
        run = state.run
        live = await client.call(ListRuns()) if run.waits_since else None
        held = await holding.held_for(hub, run.run) if client.machine else []
    lines = [f"{run.run}  {state_of(run)}  {run.mode}  {visible(run.cwd)}"]
    if client.machine:
        lines.append(f"On {client.machine}")
    if run.agent != DEFAULT_AGENT:
        lines.append(inert(f"Agent: {run.agent_title}"))
    lines += caveat_lines(run)
    if run.sandbox:
        lines.append("Sandboxed")
    if run.session:
        lines.append(f"Session {run.session}")
    if run.budget is not None:
        lines.append(inert(f"Spending cap: {holdups.spending(run)}"))
    lines += thread_lines(state.thread, state.decisions)
    lines.append("")
    for command in state.background:
        silence = f", silent for {age(command.silent_for)}" if command.silent_for else ""
        code = "" if command.exit_code is None else f" with code {command.exit_code}"
        lines.append(f"Background, {command.status}{code}{silence}: {inert(command.command)}")
    for timer in state.timers:
        when = timer.schedule or f"in {age((timer.fires_at or 0) - client.welcome.now)}"
        lines.append(inert(f"Timer, {when}: {timer.prompt}"))
    if alert := warning(state.alert):
        lines.append(alert)
    label = "Never sent" if run.is_stopped else "Queued"
    lines += (f"{label}: {inert(prompt.text)}" for prompt in state.queue)
    lines += map(holding.line, held)
    for request in state.requests:
        lines += request_lines(run.run, request)
    if run.ending:
        lines += ending_lines(run.ending)
    if live is not None:
        lines.append(holdups.for_place(live))
    lines += next_steps(run)
    print("\n".join(lines).rstrip())


async def answer(options: Namespace) -> None:
    decision = options.decision or await _decision_of_option(options)
    if options.message and decision != "deny":
        raise CommandError("--message goes with deny alone; `etabli send` says anything else.")
    try:
        answers = options.answers and msgspec.json.decode(options.answers, type=Answers)
    except msgspec.DecodeError as error:
        raise CommandError(f"--answers must be a JSON object of questions and answers: {error}.") from error
    command = Answer(
        options.run, options.request, decision, options.message, answers or None, option=options.option
    )

    async def deliver(hub: Client) -> None:
        try:
            async with hub.through(await hub.machine_of(options.run)) as client:
                await _give(client, command)
        except OutOfReach as lost:
            held = await hub.call(HoldAnswer.of(lost.machine, command))
            if (held.decision, held.text) != (command.decision, command.message):
                raise CommandError(
                    f"Nothing was kept: another answer to that request, {held.decision}, came first; "
                    f"`etabli machine held --dismiss {held.id}` takes it back."
                ) from lost
            holding.tell_held("answer", lost.machine)

    await rejoining(deliver)


async def _decision_of_option(options: Namespace) -> Verdict:
    try:
        async with connect(run=options.run) as client:
            requests = (await client.call(Show(options.run))).requests
    except OutOfReach as lost:
        raise CommandError(f"{lost.machine} is out of reach; give the option's decision too.") from lost
    named = (each for each in requests if first_id(each.id) == first_id(options.request))
    offered = (option for request in named for option in request.options if option.id == options.option)
    # With no such option, the run says why: it has none of that name, or the request is settled.
    return next((option.decision for option in offered), "deny")


async def _give(client: Client, answer: Answer) -> None:
    if (await client.call(answer)).accepted:
        return
    for request in (await client.call(Show(answer.run))).requests:
        if request.id != answer.request and first_id(request.id) == first_id(answer.request):
            raise CommandError(
                f"Nothing was allowed, because the file has changed. "
                f"The request waits as {request.id}; see `etabli show {answer.run}`."
            )
    print("That request was already settled.", file=sys.stderr)


async def interrupt(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        await client.call(Interrupt(options.run))
