"""ls and show."""

import sys
from argparse import Namespace

from etabli.ops.client import holding
from etabli.ops.client.connection import connect
from etabli.ops.client.decoding import convert
from etabli.ops.client.machines import ALL, ask_each
from etabli.ops.output import elsewhere, holdups
from etabli.ops.output.alerts import caveat_lines, warning
from etabli.ops.output.runs import next_steps, outcome_of, state_of
from etabli.ops.output.terminal import add_column, inert, one_line, print_json, print_table, visible
from etabli.ops.output.threads import ending_lines, request_lines, thread_lines
from etabli.ops.output.times import age
from etabli.protocol.commands import (
    ListRuns,
    Show,
)
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.run import Run


async def list_runs(options: Namespace) -> None:
    is_everywhere = options.machine == ALL
    async with connect(machine=None if is_everywhere else options.machine) as client:
        if is_everywhere and options.which == "live":
            found = await ask_each(ALL, lambda each: each.call_json(ListRuns()))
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
