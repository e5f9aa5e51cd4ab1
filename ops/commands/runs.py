"""open, move and interrupt."""

import sys
from argparse import Namespace

from etabli.ops.client import places
from etabli.ops.client.connection import connect
from etabli.ops.client.opening import opening_fields, refuse_unknown_choices
from etabli.ops.output.alerts import tell_caveats
from etabli.ops.output.terminal import inert, one_line
from etabli.protocol.commands import (
    Interrupt,
    Move,
    Open,
    Show,
)
from etabli.protocol.state import WAKE_UP, RunState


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


async def interrupt(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        await client.call(Interrupt(options.run))
