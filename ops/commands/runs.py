"""open, move, ls, show, answer and interrupt."""

import sys
from argparse import Namespace
from pathlib import Path

import msgspec

from etabli.ops import printing
from etabli.ops.client.connection import connect
from etabli.ops.errors import CommandError
from etabli.protocol.commands import Answer, Answers, Interrupt, ListRuns, Move, Open, Show
from etabli.protocol.private.pipe import first_id
from etabli.protocol.state import WAKE_UP, RunState
from etabli.supervisor.folders.pasted import resolve_folder


async def open_run(options: Namespace) -> None:
    if options.fork and options.resume is None:
        raise CommandError("--fork needs the session to copy, given with --resume.")
    if options.before and not options.fork:
        raise CommandError("--before goes with --resume and --fork.")
    # Resolved here, since the service does not know this command's working folder.
    folder = str(resolve_folder(options.folder, Path(), Path.home()))
    # Each flag has the name of the command's field.
    flags = {name: value for name, value in vars(options).items() if name in Open.__struct_fields__}
    async with connect() as client:
        run = await client.call(msgspec.structs.replace(Open(**flags), folder=folder))
        if options.resume:
            _tell_surprises(folder, options, await client.call(Show(run.run)))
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
    print(printing.visible(surprise, one_line=True), file=sys.stderr)


async def move(options: Namespace) -> None:
    async with connect() as client:
        timers = (await client.call(Show(options.run))).timers
        print((await client.call(Move(options.run, trust=options.trust))).run)
        for timer in timers:
            fate = (
                "is dropped" if timer.id == WAKE_UP else "is on hold until Claude Code starts in the new run"
            )
            print(printing.inert(f"The agent's timer {fate}: {timer.prompt}"), file=sys.stderr)
        if (await client.call(Show(options.run))).queue:
            print(f"The old run keeps text that was never sent: etabli show {options.run}", file=sys.stderr)


async def list_runs(options: Namespace) -> None:
    async with connect() as client:
        if options.json:
            printing.print_json(await client.call_json(ListRuns()))
            return
        runs = await client.call(ListRuns())
    if runs:
        rows = [
            [
                run.run,
                printing.state_of(run),
                run.mode,
                printing.age(client.welcome.now - run.opened_at),
                printing.visible(run.returns_to or run.cwd, one_line=True),
                printing.inert(run.title[:60]),
            ]
            for run in runs
        ]
        printing.print_table([["RUN", "STATE", "MODE", "AGE", "FOLDER", "TITLE"], *rows])
    else:
        print("No live runs.")


async def show(options: Namespace) -> None:
    async with connect() as client:
        if options.json:
            fields = await client.call_json(Show(options.run))
            printing.print_json(fields.pop("run") | fields)
            return
        state = await client.call(Show(options.run))
    run = state.run
    lines = [f"{run.run}  {printing.state_of(run)}  {run.mode}  {printing.visible(run.cwd)}"]
    if run.session:
        lines.append(f"Session {run.session}")
    lines += printing.thread_lines(state.thread, state.decisions)
    lines.append("")
    for command in state.background:
        silence = f", silent for {printing.age(command.silent_for)}" if command.silent_for else ""
        code = "" if command.exit_code is None else f" with code {command.exit_code}"
        lines.append(f"Background, {command.status}{code}{silence}: {printing.inert(command.command)}")
    for timer in state.timers:
        when = timer.schedule or f"in {printing.age((timer.fires_at or 0) - client.welcome.now)}"
        lines.append(printing.inert(f"Timer, {when}: {timer.prompt}"))
    if warning := printing.warning(state.alert):
        lines.append(warning)
    label = "Never sent" if run.ending else "Queued"
    lines += (f"{label}: {printing.inert(prompt.text)}" for prompt in state.queue)
    for request in state.requests:
        lines += printing.request_lines(run.run, request)
    if run.ending:
        lines += printing.ending_lines(run.ending)
    print("\n".join(lines).rstrip())


async def answer(options: Namespace) -> None:
    if options.message and options.decision != "deny":
        raise CommandError("--message goes with deny alone; `etabli send` says anything else.")
    try:
        answers = options.answers and msgspec.json.decode(options.answers, type=Answers)
    except msgspec.DecodeError as error:
        raise CommandError(f"--answers must be a JSON object of questions and answers: {error}.") from error
    command = Answer(options.run, options.request, options.decision, options.message, answers or None)
    async with connect() as client:
        if (await client.call(command)).accepted:
            return
        for request in (await client.call(Show(options.run))).requests:
            if request.id != options.request and first_id(request.id) == first_id(options.request):
                raise CommandError(
                    f"Nothing was allowed, because the file has changed. "
                    f"The request waits as {request.id}; see `etabli show {options.run}`."
                )
    print("That request was already settled.", file=sys.stderr)


async def interrupt(options: Namespace) -> None:
    async with connect() as client:
        await client.call(Interrupt(options.run))
