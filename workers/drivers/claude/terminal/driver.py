"""Runs Claude Code's own interface in a terminal, which people's keyboards and our commands share."""

import contextlib
import functools
import sys

import psutil
import trio

from etabli.protocol import commands
from etabli.protocol.handlers import Result, handles
from etabli.protocol.limits import STOP_SECONDS
from etabli.protocol.modes import Mode
from etabli.protocol.private.pipe import Attachment, Call
from etabli.protocol.private.queueing import TYPED
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.runs import Answered, TerminalOutput
from etabli.protocol.run import FailureReason, StopStep
from etabli.protocol.state import Alert, Queued
from etabli.workers.drivers.claude.live.driver import ClaudeDriver, how_it_exited
from etabli.workers.drivers.claude.live.environment import background_timeouts
from etabli.workers.drivers.claude.terminal import prompt_box
from etabli.workers.drivers.claude.terminal.cards import Cards
from etabli.workers.drivers.claude.terminal.command import cli_command, cli_environment, write_run_file
from etabli.workers.drivers.claude.terminal.console import Console
from etabli.workers.drivers.claude.terminal.escape import Escape
from etabli.workers.drivers.claude.terminal.hook import Hook
from etabli.workers.drivers.claude.terminal.rewinds import Rewinds
from etabli.workers.drivers.claude.terminal.status import RegistryStatus
from etabli.workers.drivers.claude.terminal.translator import TerminalTranslator
from etabli.workers.drivers.claude.terminal.typed.drafts import VAST, Drafts
from etabli.workers.drivers.claude.terminal.typed.keyboard_queue import left_in_queue
from etabli.workers.drivers.claude.terminal.typed.pastes import Pastes
from etabli.workers.drivers.claude.terminal.watcher import CliWatcher
from etabli.workers.drivers.exits import step_that_ended
from etabli.workers.run.driver import Host
from etabli.workers.state.events import AlertCleared, AlertRaised, EndBegan, PromptQueued, RunUpdated

_LOOK_SECONDS = 0.1
# Whatever the CLI does shows on its screen. Once that is still, it is looked at only this often.
_RESTING_SECONDS = 10
# A message waits for a pause in a person's typing.
_TYPING_SECONDS = 1
# The part of a stop's time that our last keys may take. The rest is for the CLI to exit.
_LAST_KEYS_SECONDS = 3
_TAKING_BACK_SECONDS = 1.5
_LAST_READING_SECONDS = 0.5


class TerminalDriver(ClaudeDriver):
    _cuts_forks = False

    def __init__(self, host: Host) -> None:
        translator = self.translator = TerminalTranslator(
            host.live.state, background_timeouts(host.launch.variables)
        )
        super().__init__(host, translator)
        self._console = Console()
        self._status = RegistryStatus()
        self._watcher = CliWatcher(self.live, translator, self._status, self._follower)
        self._cards = Cards(host, translator, self._console, self._status)
        self._escape = Escape(self.live, translator, self._console, self._status)
        self._pastes = Pastes()
        self._drafts = Drafts(self._console, self._pastes)
        self._rewinds = Rewinds(self._console, self._pastes, translator, self._follower, self.live)
        self._process: trio.Process | None = None
        self._starting = True
        self._mode_seen = False
        self._began_at = self.live.clock()

    @handles(commands.ReadTerminal)
    async def read_terminal(self, command: commands.ReadTerminal) -> TerminalOutput:
        output = await self._console.read(command.offset, command.about)
        if (output.columns, output.rows) == VAST:
            raise Refusal("run_ended", command.run)
        return output

    @handles(commands.WriteTerminal)
    def write_terminal(self, command: commands.WriteTerminal, call: Call) -> None:
        # The key may stash a draft that came since the last look.
        self._drafts.note(view := self._console.view())
        self._rewinds.note_keys(view, command.text)
        self._pastes.note_keys(command.text, trio.current_time())
        self._console.take_keys(command.text)
        self._cards.key_pressed(call.device)

    @handles(commands.ResizeTerminal)
    def resize_terminal(self, command: commands.ResizeTerminal) -> None:
        self._console.resize(command.columns, command.rows)

    def answer(self, answer: commands.Answer, device: str) -> Result[Answered]:
        return self._cards.answer(answer, device)

    async def interrupt(self, turn: str | None) -> None:
        if not self.state.requests:
            with trio.move_on_after(prompt_box.REACTION_SECONDS):
                await self._until_turn_began()
        async with self.input_lock:
            if turn:
                await self._escape.until_last_took_effect()
            if not self.state.is_over(turn):
                await self._escape.interrupt()

    async def set_mode(self, mode: Mode) -> None:
        # The prompt box shows a moment before the registry has a status.
        with trio.move_on_after(prompt_box.REACTION_SECONDS):
            await self.live.until(lambda: self._status.entry.status or self.state.requests)
        async with self.input_lock:
            self._status.refresh()
            if not self._status.is_free:
                # Shift+Tab cycles through the other modes on the way, and a tool could run unasked in one.
                raise Refusal(
                    "mode_refused", "a terminal's mode changes between turns, or with its own Shift+Tab"
                )
            try:
                await prompt_box.cycle_to_mode(self._console, mode)
            finally:
                self._note_mode()

    def _awaits_setup(self) -> bool:
        setup = self.state.run.setup
        return bool(setup and setup.holds_messages and setup.status != "mending")

    async def _drive_cli(self, nursery: trio.Nursery) -> None:
        # The CLI starts only after the setup, or a typed prompt could reach it before the worktree is ready.
        await self.live.until(lambda: self.live.end or not self._awaits_setup())
        run = self.state.run
        try:
            if self._awaits_setup():
                return
            await self._prepare_cli()
            self._watcher.before_start(self.host.launch.new_session)
            hook = Hook(self._cards.decide, self._cards.elicit, self.host.before_tool)
            command = cli_command(
                run,
                self.host.launch,
                hook.settings(),
                self.host.folder,
            )
            environment = cli_environment(run, self.host.launch)
            process = self._process = await self._console.pty.start(command, run.cwd, environment)
        except (Refusal, OSError, ValueError) as error:
            self.live.apply(EndBegan("cli_not_started", str(error)))
            return
        finally:
            self._starting = False
        self._status.pid = process.pid
        self.live.apply(RunUpdated(cli_pid=process.pid))
        nursery.start_soon(self._console.pty.serve)
        nursery.start_soon(hook.serve)
        nursery.start_soon(self._follow, nursery)
        nursery.start_soon(self._rewinds.watch_menu)
        nursery.start_soon(self._forbid_modes)
        self._exited(await process.wait())

    def _exited(self, code: int) -> None:
        last_screen = self._console.view()
        self._drafts.note(last_screen)
        # The CLI exits with 1 when the keyboard refuses its trust.
        refused = (
            code == 1
            and not self._status.is_registered
            and self._console.chose_at > trio.current_time() - STOP_SECONDS
        )
        if code == 0 or refused:
            self.live.apply(EndBegan("exited"))
        elif self.live.end is None:
            print(last_screen.text.strip(), file=sys.stderr, flush=True)
            reason: FailureReason = "cli_died" if self._status.is_registered else "cli_not_started"
            self.live.apply(EndBegan(reason, how_it_exited(code) or ""))

    @property
    def _has_exited(self) -> bool:
        return self.live.end is not None and self.live.end.reason == "exited"

    async def stop(self) -> StopStep | None:
        await self.live.until(lambda: not self._starting)
        if self._process is None:
            return None
        ending_at, thread = self.live.clock(), {item.id for item in self.state.thread}
        step = await self._end_process(self._process)
        await self._keep_what_was_typed(ending_at, thread)
        return step

    async def _end_process(self, process: trio.Process) -> StopStep | None:
        if process.returncode is not None and self._has_exited:
            return None
        if self.state.run.stopping:
            with trio.move_on_after(STOP_SECONDS):
                with trio.move_on_after(_LAST_KEYS_SECONDS), contextlib.suppress(Refusal):
                    await self._press_last_keys()
                process.terminate()
                return step_that_ended("terminate", await process.wait())
        process.kill()
        await process.wait()
        return "kill" if self.state.run.stopping else None

    async def _press_last_keys(self) -> None:
        if trio.current_time() - self._console.typed_at < _TYPING_SECONDS:
            await self._console.steady(lambda view: view.box, prompt_box.PASTE_SECONDS)
        await self._rewinds.settled()
        # Esc is pressed first, since it makes the CLI store its partial answer.
        self._status.refresh()
        if self._status.entry.status == "busy":
            await self._escape.interrupt()
            # The registry says idle before the screen shows that Esc has put the prompt back in the box.
            with trio.move_on_after(_TAKING_BACK_SECONDS):
                await self.live.until(lambda: not self.translator.unanswered_prompt())
        async with self.input_lock:
            await self._drafts.read_whole()

    async def _keep_what_was_typed(self, ending_at: float, thread_before: set[str]) -> None:
        queued: list[str] = []
        with trio.move_on_after(_LAST_READING_SECONDS), contextlib.suppress(Refusal):
            await self._follower.catch_up()
            if path := self._follower.path:
                read = functools.partial(left_in_queue, path, self._began_at, ending_at)
                queued = await trio.to_thread.run_sync(read, abandon_on_cancel=True)
        self._rewinds.mark_again()
        # Our Esc makes the CLI start on what was queued, which it may or may not store before it exits.
        stored = {item.text for item in self.state.thread if item.id not in thread_before}
        drafts = self._drafts.texts(exited=self._has_exited)
        # One of our own messages can be in the box, and is offered back already.
        ours = {"".join(each.text.split()) for each in (*self.state.queue, self.live.started) if each}
        for number, text in enumerate([text for text in queued if text not in stored] + drafts):
            if "".join(text.split()) not in ours:
                self.live.apply(PromptQueued(Queued(f"{TYPED}{number}", text, text.count("[Image #"))))

    async def _follow(self, nursery: trio.Nursery) -> None:
        console, active_at = self._console, trio.current_time()
        while True:
            seen = console.printed, console.typed_at, len(self.state.queue)
            try:
                await self._watcher.look()
            except Refusal as refusal:
                cause = (
                    f"It went to a session that another Claude Code (pid {refusal.problem.subject}) has open"
                )
                return self.live.apply(EndBegan("cli_died", cause))
            # The drafts and the rewinds get the same view, so that a prompt which Esc takes out of the
            # transcript is already known as a draft.
            view = console.view()
            self._drafts.note(view)
            if self._status.is_free:
                await self._rewinds.follow_early_escape(view)
            self._cards.look(nursery)
            self._note_mode()
            if self._cards.start_abandoned:
                self.live.apply(EndBegan("idle"))
            if not self.state.next_prompt:
                self.live.apply([AlertCleared("box_taken"), AlertCleared("images_unwritten")])
            # Other tasks wait on the registry's status and on the screen too.
            self.live.wake()
            await trio.sleep(_LOOK_SECONDS)
            if seen != (console.printed, console.typed_at, len(self.state.queue)):
                active_at = trio.current_time()
            is_busy = self.state.run.state == "working" or self._cards.is_undecided
            if not is_busy and trio.current_time() - active_at > RegistryStatus.STALEST_SECONDS:
                with trio.move_on_after(_RESTING_SECONDS):
                    await console.activity.next()
                    active_at = trio.current_time()
            self._note_freeze()

    def _note_mode(self) -> None:
        if mode := self._console.view().mode:
            self.live.apply(self.translator.mode_is(mode, at_start=not self._mode_seen))
            self._mode_seen = True

    def _note_freeze(self) -> None:
        with contextlib.suppress(psutil.Error):
            is_frozen = psutil.Process(self._status.pid).status() == psutil.STATUS_STOPPED
            self.live.apply(RunUpdated(trouble="cli_hung" if is_frozen else None))

    async def _forbid_modes(self) -> None:
        """Puts the CLI back in the default mode when a hook has set one that lets tools run unseen."""
        while True:
            await self.live.until(lambda: self.translator.mode_forbidden and self._console.view().mode)
            async with self.input_lock:
                with contextlib.suppress(Refusal):
                    await prompt_box.cycle_to_mode(self._console, "default")
                self._note_mode()
            await trio.sleep(_LOOK_SECONDS)

    def is_ready(self) -> bool:
        self._status.refresh()
        view = self._console.view()
        # The box is taken if we cannot clear it: the stash holds one draft only, and never a lone `!`.
        is_taken = view.box == "!" or (bool(view.box) and view.has_stash)
        is_taken |= view.box is None and self._status.is_free and not self.state.requests
        self.live.apply(AlertRaised(Alert("box_taken", "")) if is_taken else AlertCleared("box_taken"))
        has_paused = trio.current_time() - self._console.typed_at > _TYPING_SECONDS
        return self._status.is_free and view.box is not None and has_paused and not is_taken

    async def send(self, prompt: Queued, images: tuple[Attachment, ...]) -> bool:
        def entered() -> None:
            if self.live.end:
                raise Refusal("run_ended", self.state.run.run)
            self._watcher.prompt_entered(prompt)

        try:
            files = [
                write_run_file(
                    self.host.folder.driver_files / f"{index}.{image.media_type.removeprefix('image/')}",
                    image.data,
                )
                for index, image in enumerate(images)
            ]
            await prompt_box.enter_message(self._console, prompt.text, files, entered)
        except (Refusal, OSError) as error:
            if isinstance(error, OSError):
                self.live.apply(AlertRaised(Alert("images_unwritten", error.strerror or str(error))))
            return False
        finally:
            self._console.activity.wake()
        return True
