"""A terminal run: the CLI's own interface on one side, keyboards and commands on the other."""

import contextlib
import functools
import sys
from collections.abc import Callable
from pathlib import Path

import psutil
import trio

from etabli.protocol import commands
from etabli.protocol.limits import STOP_SECONDS
from etabli.protocol.private.pipe import Attachment
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import RewindPreview
from etabli.protocol.replies.runs import TerminalOutput
from etabli.protocol.state import Alert, Mode, Queued, RunState, StopStep
from etabli.workers.drivers.claude.live.environment import background_timeouts
from etabli.workers.drivers.claude.settings.layers import hooks_are_disabled
from etabli.workers.drivers.claude.terminal import prompt_box
from etabli.workers.drivers.claude.terminal.cards import Cards
from etabli.workers.drivers.claude.terminal.command import cli_command, cli_environment, write_run_file
from etabli.workers.drivers.claude.terminal.console import Console
from etabli.workers.drivers.claude.terminal.elicitations import elicit
from etabli.workers.drivers.claude.terminal.escape import Escape
from etabli.workers.drivers.claude.terminal.hook import Hook
from etabli.workers.drivers.claude.terminal.rewinds import Rewinds
from etabli.workers.drivers.claude.terminal.status import Status
from etabli.workers.drivers.claude.terminal.translator import TerminalTranslator
from etabli.workers.drivers.claude.terminal.typed.drafts import VAST, Drafts
from etabli.workers.drivers.claude.terminal.typed.keyboard_queue import left_in_queue
from etabli.workers.drivers.claude.terminal.typed.pastes import Pastes
from etabli.workers.drivers.claude.terminal.watch import Watch
from etabli.workers.run.live import Command, LiveRun, Outcome, how_it_exited, step_that_ended
from etabli.workers.state.events import AlertCleared, AlertRaised, PromptQueued, RunUpdated

_LOOK_SECONDS = 0.1
# Whatever the CLI does shows on its screen. Once that is still, it is looked at only this often.
_RESTING_SECONDS = 10
# A message waits for a pause in a person's typing.
_TYPING_SECONDS = 1
# Of the time that a stop has. The rest is for the CLI to exit.
_LAST_KEYS_SECONDS = 3
_LAST_READING_SECONDS = 0.5


class TerminalRun(LiveRun[TerminalTranslator]):
    def __init__(
        self,
        state: RunState,
        launch: Launch,
        folder: Path,
        before_cli: Callable[[], None],
        clock: Callable[[], float],
    ) -> None:
        translator = TerminalTranslator(state, background_timeouts())
        super().__init__(translator, launch, before_cli, clock)
        self._folder = folder
        self._console = Console()
        self._status = Status()
        self._watch = Watch(self.live, translator, self._status, self._follower)
        has_hook = not hooks_are_disabled(Path(state.run.cwd))
        self._cards = Cards(self._console, self._status, translator, self.requests, self.live, has_hook)
        self._escape = Escape(self._console, self._status, translator, self.live)
        self._pastes = Pastes()
        self._drafts = Drafts(self._console, self._pastes)
        self._rewinds = Rewinds(self._console, self._pastes, translator, self._follower, self.live)
        self._process: trio.Process | None = None
        self._starting = True
        self._mode_seen = False
        self._at_box = trio.Lock()

    def _obey(self, command: Command, device: str) -> Outcome:
        match command:
            case commands.ReadTerminal():
                return functools.partial(self._read, command.offset)
            case commands.WriteTerminal():
                # The key may stash a draft that came since the last look.
                self._drafts.note(view := self._console.view())
                self._rewinds.note_keys(view, command.text)
                self._pastes.note_keys(command.text, trio.current_time())
                self._console.take_keys(command.text)
                self._cards.key_pressed(device)
            case commands.ResizeTerminal():
                self._console.resize(command.columns, command.rows)
            case commands.Answer():
                return self._answered if self._cards.answer(command, device) else {"accepted": False}
            case commands.Interrupt():
                return functools.partial(self._interrupt, command)
            case commands.SetMode():
                return functools.partial(self._set_mode, command.mode)
            case commands.PreviewRewind():
                return RewindPreview(obstacle="terminal")
            case commands.ListCommands() | commands.ListServers():
                return []
            case _:
                raise Refusal("only_in_terminal", self._state.run.run)
        return None

    async def _read(self, offset: int | None) -> TerminalOutput:
        output = await self._console.read(offset)
        if (output.columns, output.rows) == VAST:
            raise Refusal("run_ended", self._state.run.run)
        return output

    async def _answered(self) -> object:
        return {"accepted": await self._cards.outcome()}

    async def _interrupt(self, command: commands.Interrupt) -> None:
        if not self._state.requests:
            with trio.move_on_after(prompt_box.REACTION_SECONDS):
                await self._until_turn_began()
        async with self._at_box:
            if command.turn:
                await self._escape.until_last_took_effect()
            if not self._is_too_late(command):
                await self._escape.interrupt()

    async def _set_mode(self, mode: Mode) -> object:
        # The prompt box shows a moment before the registry has a status.
        with trio.move_on_after(prompt_box.REACTION_SECONDS):
            await self.live.until(lambda: self._status.entry.get("status") or self._state.requests)
        async with self._at_box:
            self._status.refresh()
            if not self._status.is_free:
                # The way to one mode leads through others, in which a tool could run unasked.
                raise Refusal(
                    "mode_refused", "a terminal's mode changes between turns, or with its own Shift+Tab"
                )
            try:
                await prompt_box.cycle_to_mode(self._console, mode)
            finally:
                self._note_mode()
        self.live.apply(AlertCleared("mode_refused"))
        return {"mode": self._state.run.mode}

    async def _drive_cli(self) -> None:
        run = self._state.run
        try:
            await self._prepare_cli()
            self._watch.before_start(self._launch.new_session)
            hook = Hook(self._cards.decide, functools.partial(elicit, self._console, self.requests))
            command = cli_command(
                run, self._launch, hook.settings(self._launch.request_timeout), self._folder
            )
            process = self._process = await self._console.pty.start(command, run.cwd, cli_environment(run))
        except (Refusal, OSError, ValueError) as error:
            self._fail("cli_not_started", str(error))
            return
        finally:
            self._starting = False
        self._status.pid = process.pid
        self.live.apply(RunUpdated(cli_pid=process.pid))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._console.pty.serve)
            nursery.start_soon(hook.serve)
            nursery.start_soon(self._follow, nursery)
            nursery.start_soon(self._rewinds.watch_menu)
            nursery.start_soon(self._enter_prompts)
            nursery.start_soon(self._forbid_modes)
            nursery.start_soon(self._outputs.watch, process.pid)
            self._exited(await process.wait())

    def _exited(self, code: int) -> None:
        last_screen = self._console.view()
        self._drafts.note(last_screen)
        # The CLI exits with 1 when the keyboard refuses its trust.
        refused = (
            code == 1
            and not self._status.entry
            and self._console.chose_at > trio.current_time() - STOP_SECONDS
        )
        if code == 0 or refused:
            self.stop("exited")
        elif self.live.end is None:
            print(last_screen.text.strip(), file=sys.stderr, flush=True)
            self._fail("cli_died" if self._status.entry else "cli_not_started", how_it_exited(code) or "")

    @property
    def _has_exited(self) -> bool:
        return self.live.end is not None and self.live.end.reason == "exited"

    async def _end_cli(self) -> StopStep | None:
        await self.live.until(lambda: not self._starting)
        if self._process is None:
            return None
        ending_at, thread = self.live.clock(), {item.id for item in self._state.thread}
        step = await self._end_process(self._process)
        await self._keep_what_was_typed(ending_at, thread)
        return step

    async def _end_process(self, process: trio.Process) -> StopStep | None:
        if process.returncode is not None and self._has_exited:
            return None
        if self._state.run.stopping:
            with trio.move_on_after(STOP_SECONDS):
                with trio.move_on_after(_LAST_KEYS_SECONDS), contextlib.suppress(Refusal):
                    await self._press_last_keys()
                process.terminate()
                return step_that_ended("terminate", await process.wait())
        process.kill()
        await process.wait()
        return "kill" if self._state.run.stopping else None

    async def _press_last_keys(self) -> None:
        if trio.current_time() - self._console.typed_at < _TYPING_SECONDS:
            await self._console.steady(lambda view: view.box, prompt_box.PASTE_SECONDS)
        await self._rewinds.settled()
        # Esc keeps a partial answer.
        if self._status.entry.get("status") == "busy":
            await self._escape.interrupt()
        async with self._at_box:
            await self._drafts.read_whole()

    async def _keep_what_was_typed(self, ending_at: float, thread_before: set[str]) -> None:
        queued: list[str] = []
        with trio.move_on_after(_LAST_READING_SECONDS), contextlib.suppress(Refusal):
            await self._follower.catch_up()
            if path := self._follower.path:
                read = functools.partial(left_in_queue, path, self._state.run.opened_at, ending_at)
                queued = await trio.to_thread.run_sync(read, abandon_on_cancel=True)
        self._rewinds.mark_again()
        # Our Esc starts what was queued, and the CLI may or may not have stored it before it left.
        stored = {item.text for item in self._state.thread if item.id not in thread_before}
        drafts = self._drafts.texts(exited=self._has_exited)
        # One of our own messages can be in the box, and is offered back already.
        ours = {"".join(each.text.split()) for each in (*self._state.queue, self.live.started) if each}
        for number, text in enumerate([text for text in queued if text not in stored] + drafts):
            if "".join(text.split()) not in ours:
                self.live.apply(PromptQueued(Queued(f"draft-{number}", text, text.count("[Image #"))))

    async def _follow(self, nursery: trio.Nursery) -> None:
        console, stirred_at = self._console, trio.current_time()
        while True:
            seen = console.printed, console.typed_at, len(self._state.queue)
            try:
                await self._watch.look()
            except Refusal as refusal:
                return self._fail(
                    "cli_died",
                    f"It went to a session that another Claude Code (pid {refusal.problem.subject}) has open",
                )
            # The same view for both: a prompt that leaves the transcript must be known as a draft.
            view = console.view()
            self._drafts.note(view)
            if self._status.is_free:
                await self._rewinds.follow_early_escape(view)
            self._cards.look(nursery)
            self._note_mode()
            if self._cards.start_abandoned:
                self.stop("idle")
            self.live.wake()
            await trio.sleep(_LOOK_SECONDS)
            if seen != (console.printed, console.typed_at, len(self._state.queue)):
                stirred_at = trio.current_time()
            is_busy = self._state.run.state == "working" or self._cards.is_undecided
            if not is_busy and trio.current_time() - stirred_at > Status.STALEST_SECONDS:
                with trio.move_on_after(_RESTING_SECONDS):
                    await console.stirred.next()
                    stirred_at = trio.current_time()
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
        """A hook can change the mode too."""
        while True:
            await self.live.until(lambda: self.translator.mode_forbidden and self._console.view().mode)
            async with self._at_box:
                with contextlib.suppress(Refusal):
                    await prompt_box.cycle_to_mode(self._console, "default")
                self._note_mode()
            await trio.sleep(_LOOK_SECONDS)

    async def _enter_prompts(self) -> None:
        while True:
            if self._state.next_prompt is None:
                self.live.apply([AlertCleared("box_taken"), AlertCleared("images_unwritten")])
            await self.live.until(lambda: self._state.next_prompt)
            async with self._at_box:
                if self._box_is_free() and (taken := self._prompts.take_next()):
                    await self._enter(*taken)
            await trio.sleep(_LOOK_SECONDS)

    def _box_is_free(self) -> bool:
        self._status.refresh()
        view = self._console.view()
        # Neither a second draft nor the mark of a shell command can be stashed.
        is_taken = view.box == "!" or (bool(view.box) and view.has_stash)
        is_taken |= view.box is None and self._status.is_free and not self._state.requests
        self.live.apply(AlertRaised(Alert("box_taken", "")) if is_taken else AlertCleared("box_taken"))
        has_paused = trio.current_time() - self._console.typed_at > _TYPING_SECONDS
        return self._status.is_free and view.box is not None and has_paused and not is_taken

    async def _enter(self, prompt: Queued, images: tuple[Attachment, ...]) -> None:
        def entered() -> None:
            if self.live.end:
                raise Refusal("run_ended", self._state.run.run)
            self._watch.prompt_entered(prompt)

        try:
            files = [
                write_run_file(
                    self._folder / f"{index}.{image.media_type.removeprefix('image/')}", image.data
                )
                for index, image in enumerate(images)
            ]
            await prompt_box.enter_message(self._console, prompt.text, files, entered)
        except (Refusal, OSError) as error:
            if isinstance(error, OSError):
                self.live.apply(AlertRaised(Alert("images_unwritten", error.strerror or str(error))))
            self._prompts.put_back(prompt, images)
            await trio.sleep(_TYPING_SECONDS)
        self._console.stirred.wake()
