"""The checks and the reading that precede a run. They start no CLI."""

import contextlib
from pathlib import Path

from msgspec.structs import replace

from etabli.protocol.consent import is_covered
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.protocol.state import Alert, Context, RunState
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.live.forking import cut_fork
from etabli.workers.drivers.claude.live.working_folder import real_folders, worktree_ahead
from etabli.workers.drivers.claude.registry import writer_of
from etabli.workers.drivers.claude.sandbox.confinement import checked_bounds
from etabli.workers.drivers.claude.sandbox.litter import tidy
from etabli.workers.drivers.claude.settings.layers import presets
from etabli.workers.drivers.claude.settings.pretrust import mark_trusted
from etabli.workers.drivers.claude.settings.trust import powers_to_agree
from etabli.workers.drivers.claude.tasks import stored_tasks
from etabli.workers.drivers.claude.transcript.gaps import close_gaps
from etabli.workers.drivers.claude.transcript.session import Session
from etabli.workers.run.decision_log import decisions_in
from etabli.workers.run.turn_costs import read_costs, with_costs


def check_may_start(launch: Launch, folder: Path) -> None:
    """Refuses a session that another CLI has open, or a folder that needs consent.

    This is checked at the opening, and again if the CLI starts later, which can be hours later.
    """
    if launch.resume and not launch.fork and (pid := writer_of(launch.resume)):
        raise Refusal("session_elsewhere", pid)
    if not is_covered(powers := powers_to_agree(folder), launch.consent):
        raise Refusal.untrusted(folder, powers)


def restore_memory(launch: Launch) -> Alert | None:
    """Repairs a transcript that has lost rows, so that the model sees all of it. Warns if it cannot.

    A fork's source is left alone while a CLI has it open.
    """
    with contextlib.suppress(Refusal):
        if session := launch.resume:
            may_write = not (launch.fork and writer_of(session))
            if not close_gaps(find_transcript(session), may_write=may_write):
                return Alert("forgotten", "")
    return None


def open_state(launch: Launch, run: Run, *, cli_cuts_forks: bool) -> tuple[Launch, RunState]:
    folder = Path(run.cwd)
    if launch.trust and launch.agreed is None:
        launch = replace(launch, agreed=tuple(power.id for power in powers_to_agree(folder)))
    if run.sandbox:
        run.check_mode(launch.mode)
        # First, since a placeholder that a killed CLI left would pass for a settings file.
        tidy(checked_bounds(run, launch))
    if launch.before:
        check_may_start(launch, folder)  # A refusal must leave no copy behind.
        launch, run = cut_fork(launch, run, cli_can_cut=cli_cuts_forks)
    state = _stored_state(launch.resume, launch, run) if launch.resume else RunState(run=run)
    check_may_start(launch, folder)
    if launch.mark_trusted:
        mark_trusted(folder)
    if run.sandbox and state.run.returns_to:
        raise Refusal("no_sandbox", f"its session would go back to {state.run.returns_to}; resume it there")
    mode = launch.mode or presets(folder).mode
    state.run = replace(state.run, mode="default" if run.sandbox and mode == "auto" else mode)
    return launch, state


def _stored_state(session: str, launch: Launch, run: Run) -> RunState:
    with Session.open(find_transcript(session)) as transcript:
        window = transcript.window(launch.before)
        state = RunState(run=run if run.named else replace(run, title=transcript.title()))
        folders = transcript.last_activity().folders
        if folders.began and run.cwd not in real_folders(folders):
            state.alert = Alert("other_folder", folders.present)
        state.run = replace(state.run, returns_to=None if launch.fork else worktree_ahead(folders, run.cwd))
        if not launch.before and (used := transcript.context_used()):
            state.context = Context(used)
        state.cost = None if launch.fork else transcript.cost()
    if not window.thread:
        raise Refusal("unknown_session", session)
    state.thread, state.earlier = window.thread, window.earlier
    state.decisions = decisions_in(window, run.forked_from or session)
    state.turns = with_costs(window.turns, read_costs(run.forked_from or session))
    state.tasks = [] if launch.fork else stored_tasks(session)
    return state
