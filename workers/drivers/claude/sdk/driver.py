"""Runs Claude Code through the SDK. The CLI starts only when something needs it."""

import contextlib
import functools
import itertools
import logging
from collections.abc import Awaitable
from pathlib import Path

import msgspec
import structlog
import trio
from claude_agent_sdk import HookCallback, HookInput, HookJSONOutput

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.modes import Mode
from etabli.protocol.private.pipe import Attachment, Call
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Restored, RewindPreview
from etabli.protocol.replies.controls import Model, Rule
from etabli.protocol.replies.listings import Resource, SlashCommand
from etabli.protocol.run import StopStep
from etabli.protocol.state import Queued
from etabli.protocol.text import well_formed
from etabli.protocol.thread import Image
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.live.asking import Elicitation, verdict_on_form
from etabli.workers.drivers.claude.live.driver import ClaudeDriver, how_it_exited
from etabli.workers.drivers.claude.live.environment import background_timeouts
from etabli.workers.drivers.claude.sandbox.confinement import Confinement
from etabli.workers.drivers.claude.sandbox.litter import tidy
from etabli.workers.drivers.claude.sandbox.settings import widens
from etabli.workers.drivers.claude.sdk import choices, messages, rewinding
from etabli.workers.drivers.claude.sdk.allow_rules import AllowRules
from etabli.workers.drivers.claude.sdk.cli import Cli, CliError
from etabli.workers.drivers.claude.sdk.config_gate import ConfigGate
from etabli.workers.drivers.claude.sdk.options import agent_options
from etabli.workers.drivers.claude.sdk.permissions import Permissions
from etabli.workers.drivers.claude.sdk.sandbox_gate import SandboxGate
from etabli.workers.drivers.claude.sdk.sdk_internals import TappedTransport
from etabli.workers.drivers.claude.sdk.spending import Spending
from etabli.workers.drivers.claude.sdk.translator import Handed, SdkTranslator
from etabli.workers.drivers.claude.sdk.watchdog import Watchdog
from etabli.workers.drivers.claude.transcript.costs import note_costs
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.git.undo import UndoLog
from etabli.workers.run.driver import Host
from etabli.workers.state.events import EndBegan, Reported, RunUpdated
from etabli.workers.text.json_fields import Json

log = structlog.get_logger()
# People are shown the worker's stderr when a run fails. The SDK's logs would bury the CLI's error there.
logging.getLogger("claude_agent_sdk").setLevel(logging.CRITICAL)

# During a turn, the context is measured at most this often.
_CONTEXT_SECONDS = 2
# A CLI's exit and the end of its output come in either order. The first waits this long for the second.
_LAST_WORDS_SECONDS = 0.5
# What translating JSON of an unexpected shape can raise. That message is then skipped, and the run goes on.
_ODD_MESSAGE = (LookupError, TypeError, ValueError, AttributeError)


def _last_message_id(session: str | None) -> str:
    with contextlib.suppress(Refusal), open_transcript(find_transcript(session or "")) as transcript:
        if (row := transcript.api_row_before(transcript.size)) and row.message:
            return row.message.id or ""
    return ""


class SdkDriver(ClaudeDriver):
    _cuts_forks = True

    def __init__(self, host: Host) -> None:
        self.translator = SdkTranslator(host.live.state, background_timeouts(host.launch.variables))
        super().__init__(host, self.translator)
        self._config_gate = ConfigGate(self.live, host.launch.consent)
        self._rules = AllowRules(host, self._control, self._config_gate)
        self._spending = Spending(self.live, self._control, resumes=bool(host.launch.resume))
        self._watchdog = Watchdog(self.live)
        self._cli: Cli | None = None
        self._sandbox: SandboxGate | None = None
        # True from the moment that the CLI is needed, unless it then fails to start.
        self._starting = False

    async def _elicit(self, question: Json) -> Json:
        return await verdict_on_form(msgspec.convert(question, Elicitation), self.host)

    async def _before_tool(self, input: HookInput, *_: object) -> HookJSONOutput:
        prepare = functools.partial(self.host.before_tool, str(input.get("prompt_id") or ""))
        if self._sandbox:
            return await self._sandbox.before_tool(input, prepare)
        await prepare()
        return {}

    async def _at_stop(self, input: HookInput, *_: object) -> HookJSONOutput:
        """The Stop hook is the only place where the CLI lists its timers."""
        if (crons := input.get("session_crons")) is not None:
            self._receive({"type": "session_crons", "crons": well_formed(crons)})
        await self._spending.measure()
        return {}

    async def send(self, prompt: Queued, images: tuple[Attachment, ...]) -> bool:
        return await self._hand_over(prompt, images, steers=False)

    async def steer(self, prompt: Queued, images: tuple[Attachment, ...]) -> bool:
        return await self._hand_over(prompt, images, steers=True)

    async def _hand_over(self, prompt: Queued, images: tuple[Attachment, ...], *, steers: bool) -> bool:
        shown = tuple(Image(each.media_type, len(each.data)) for each in images)
        self.translator.handed[prompt.id] = Handed(shown, steers)
        # If this fails, the CLI is gone, and another task is saying so.
        with contextlib.suppress(CliError, Refusal):
            await (await self._connected_cli()).send(prompt.id, prompt.text, images, steers=steers)
        return True

    async def interrupt(self, turn: str | None) -> None:
        await self._until_turn_began()
        await self._spending.until_past_prompt_hook()
        async with self.input_lock:
            if (self._starting or self._cli) and not self.state.is_over(turn):
                await self._control("interrupt")

    async def set_mode(self, mode: Mode) -> None:
        self.state.run.check_mode(mode)
        if not (self._starting or self._cli):
            self.live.apply(self.translator.mode_is(mode))
            return
        try:
            self._receive(await (await self._connected_cli()).control("set_permission_mode", mode=mode))
        except CliError as error:
            raise Refusal("mode_refused", error) from error

    async def stop(self) -> StopStep | None:
        await self.live.until(lambda: self._cli or not self._starting)
        if self._cli and self.state.run.stopping:
            return await self._cli.stop(self.translator.background.stoppable())
        if self._cli:
            await self._cli.kill()
        return None

    async def close(self, step: StopStep | None) -> None:
        await super().close(step)
        if self._sandbox:
            await trio.to_thread.run_sync(tidy, self._sandbox.confinement.bounds)

    @handles(commands.ListCommands)
    async def list_commands(self, _: commands.ListCommands) -> list[SlashCommand]:
        self._need_cli()
        await self._connected_cli()
        return self.translator.commands

    @handles(commands.ListServers)
    async def list_servers(self, _: commands.ListServers) -> list[Resource]:
        answer = await self._control("mcp_status") if self._cli else {}
        try:
            listed = msgspec.convert(answer, messages.ServersListed)
        except msgspec.ValidationError as error:
            log.warning("unreadable list of servers", error=str(error))
            return []
        return [Resource("server", each.name, each.status, None) for each in listed.mcp_servers]

    @handles(commands.ReconnectServer)
    async def reconnect_server(self, command: commands.ReconnectServer) -> None:
        await self._change_server("mcp_reconnect", serverName=command.server)

    @handles(commands.SwitchServer)
    async def switch_server(self, command: commands.SwitchServer) -> None:
        await self._change_server("mcp_toggle", serverName=command.server, enabled=command.on)

    async def _change_server(self, subtype: str, **fields: object) -> None:
        self._need_cli()
        if fields.get("enabled", True):
            await self._config_gate.check_open()  # The server's command may be read anew.
        try:
            await self._control(subtype, **fields)
        finally:
            self.live.apply(Reported(commands_seq=self.state.commands_seq + 1))

    @handles(commands.ListModels)
    def list_models(self, _: commands.ListModels) -> Awaitable[list[Model]]:
        self._need_cli()
        return choices.models(self._control)

    @handles(commands.SetModel)
    async def set_model(self, command: commands.SetModel) -> None:
        if not (self._starting or self._cli):
            self.live.apply(RunUpdated(model=command.model, next_model=command.model, confirmed=False))
            return
        async with self.input_lock:
            self.live.apply(await choices.set_model(self._control, command.model))
            self.translator.model_set_in_turn = command.model if self.state.turn else None

    @handles(commands.SetEffort)
    async def set_effort(self, command: commands.SetEffort) -> None:
        if not (self._starting or self._cli):
            self.live.apply(RunUpdated(effort=command.effort))
            return
        async with self.input_lock:
            await self._config_gate.check_open()
            self.live.apply(await choices.set_effort(self._control, command.effort, self.state.run.effort))

    @handles(commands.ListRules)
    def list_rules(self, _: commands.ListRules) -> Awaitable[list[Rule]]:
        self._need_cli()
        return self._rules.listed()

    @handles(commands.AddRule)
    def add_rule(self, command: commands.AddRule, call: Call) -> Awaitable[None]:
        run = self.state.run
        if run.sandbox and widens(
            command.rule.strip(), [Path(each) for each in (run.cwd, *run.extra_folders)]
        ):
            raise Refusal("bad_rule", "it would open the sandbox with no card")
        self._need_cli()
        return self._rules.add(command, call.device)

    @handles(commands.RemoveRule)
    def remove_rule(self, command: commands.RemoveRule) -> Awaitable[None]:
        self._need_cli()
        return self._rules.remove(command)

    @handles(commands.StopCommand)
    async def stop_command(self, command: commands.StopCommand) -> None:
        if command.command in self.translator.background.running():
            await self._control("stop_task", task_id=command.command)

    @handles(commands.PreviewRewind)
    def preview_rewind(self, command: commands.PreviewRewind) -> Awaitable[RewindPreview]:
        self._need_cli()
        return rewinding.preview(self._control, self.state.run, command.prompt)

    @handles(commands.RestoreFiles)
    def restore_files(self, command: commands.RestoreFiles) -> Awaitable[Restored]:
        if self.state.run.state != "ready":
            raise Refusal("not_rewound", "the run is at work; interrupt it first")
        self._need_cli()
        undo_log = UndoLog(self.host.folder.sibling(self.state.run.work).undo)
        return rewinding.restore(self._control, self.state.run, command, undo_log)

    def _need_cli(self) -> None:
        # An asynchronous handler can get here after the run began to end. No CLI may start then.
        self._starting = self._starting or not (self._cli or self.live.end)
        self.live.wake()

    async def _connected_cli(self) -> Cli:
        await self.live.until(lambda: self.live.end or (self._cli and self._cli.connected))
        if self.live.end or self._cli is None:
            raise Refusal("run_ended", self.state.run.run)
        return self._cli

    async def _control(self, subtype: str, **fields: object) -> Json:
        try:
            return await (await self._connected_cli()).control(subtype, **fields)
        except CliError as error:
            if self.live.end:
                raise Refusal("run_ended", self.state.run.run) from error
            raise Refusal("cli_refused", error) from error

    async def _drive_cli(self, nursery: trio.Nursery) -> None:
        # A run that wakes with a prompt due starts its CLI at once, right after the checks of its opening.
        is_just_checked = self.host.launch.is_waking and bool(self.state.due_prompt)
        await self.live.until(lambda: self._starting or (self.state.due_prompt and not self.live.end))
        self._starting = True
        nursery.start_soon(self._watchdog.report_silence)
        try:
            cli = await self._start_cli(nursery, is_just_checked=is_just_checked)
        except (CliError, Refusal, OSError) as error:
            exit = how_it_exited(self._cli.process.returncode) if self._cli else None
            self._starting = False
            self.live.apply(EndBegan("cli_not_started", exit or str(error)))
            return
        for task in (self._drain, self._await_exit, self._measure_context, self._check_settings):
            nursery.start_soon(task, cli)
        nursery.start_soon(self._watchdog.ping, cli)
        nursery.start_soon(self._forbid_modes)
        nursery.start_soon(self._spending.serve)
        nursery.start_soon(choices.follow_typed, self._control, self.live)
        nursery.start_soon(self._follower.follow)

    async def _start_cli(self, nursery: trio.Nursery, *, is_just_checked: bool) -> Cli:
        await self._prepare_cli(is_just_checked=is_just_checked)
        run, launch, confinement = self.state.run, self.host.launch, None
        if run.sandbox:
            confinement = await trio.to_thread.run_sync(Confinement.prepare, run, launch)
            self._sandbox = SandboxGate(confinement, self.state, self._control)
        self.translator.conversation.last_message_id = _last_message_id(self.host.launch.resume)
        hooks: dict[str, HookCallback] = {
            "PreToolUse": self._before_tool,
            "Stop": self._at_stop,
            "ConfigChange": self._config_gate.at_config_change,
            **self._spending.hooks(),
        }
        permissions = Permissions(self.host, self._rules, self._config_gate, self._sandbox, nursery)
        options = agent_options(
            self.state.run, launch, self.host.folder, permissions.can_use_tool, hooks, confinement
        )
        transport = TappedTransport(options, self._receive_tokens, self._elicit, self._rules.asked, nursery)
        cli = self._cli = await Cli.spawn(options, transport)
        self.live.apply(RunUpdated(cli_pid=cli.process.pid))
        with self._watchdog.expecting_answer():
            self._receive(await cli.connect())
        return cli

    async def _drain(self, cli: Cli) -> None:
        """Reads between turns too: the CLI can start one by itself, and the SDK stalls if its queue fills."""
        cause = "Claude Code closed its output"
        try:
            async for message in cli.messages():
                self._receive(message)
        except CliError as error:
            cause = str(error)
        with trio.move_on_after(_LAST_WORDS_SECONDS):
            await cli.process.wait()
        self.live.apply(EndBegan("cli_died", how_it_exited(cli.process.returncode) or cause))

    def _receive(self, sent: Json) -> None:
        try:
            self._apply(messages.read_message(sent))
        except _ODD_MESSAGE:
            self._apply(messages.Unknown(messages.kind_of(sent), is_malformed=True))

    def _receive_tokens(self, tokens: list[messages.Streamed]) -> float:
        """Returns the seconds to let the next tokens gather."""
        try:
            self.live.apply(self.translator.translate_tokens(tokens), wake=False)
        except _ODD_MESSAGE:
            self._apply(messages.Unknown("stream_event", is_malformed=True))
        return self.live.token_rest

    def _apply(self, message: messages.Message) -> None:
        if isinstance(message, messages.Result):
            # The CLI stores its prices only as it exits.
            note_costs(message.session_id, message.model_usage)
        elif isinstance(message, messages.Unknown):
            log.warning("message not understood", kind=message.kind)
        # No task waits on a token, so none is woken for one.
        is_token = isinstance(message, messages.Streamed)
        events = self.translator.translate(message, self.live.clock())
        if not is_token:
            events = itertools.chain(self._spending.follow(message), events)
        self.live.apply(events, wake=not is_token)

    async def _await_exit(self, cli: Cli) -> None:
        """A descendant can hold the CLI's output open after the CLI is gone."""
        await cli.process.wait()
        await trio.sleep(_LAST_WORDS_SECONDS)
        self.live.apply(EndBegan("cli_died", how_it_exited(cli.process.returncode) or ""))

    async def _forbid_modes(self) -> None:
        """Puts the CLI back in the default mode when a hook has set one that lets tools run unseen."""
        while True:
            await self.live.until(lambda: self.translator.mode_forbidden)
            self.translator.mode_forbidden = False
            try:
                await self.set_mode("default")
            except Refusal as refusal:
                self.live.apply(EndBegan("cli_died", str(refusal)))

    async def _check_settings(self, cli: Cli) -> None:
        """Asks the CLI which settings it ignores, but not before its first answer, which that would delay."""
        state = self.state
        await self.live.until(lambda: state.last_turn or (state.turn and state.turn.phase != "requesting"))
        with contextlib.suppress(CliError):
            self._receive(await cli.control("get_settings"))

    async def _measure_context(self, cli: Cli) -> None:
        """Measures during a turn and at its end, but not at its start, which would delay the first token."""
        while True:
            with trio.move_on_after(_CONTEXT_SECONDS):
                await self.live.until(lambda: not self.state.turn and not self.state.due_prompt)
            measured = self.state.last_turn, self.state.turn
            with contextlib.suppress(CliError):
                # Any fuller detail costs dozens of API calls.
                self._receive(await cli.control("get_context_usage", detail="summary"))
            await self._until_turn_advances(*measured)

    async def _until_turn_advances(self, last_turn: object, turn: object) -> None:
        """The context grows only by whole blocks, so measuring it again before then would be wasted."""
        state = self.state
        await self.live.until(
            lambda: (
                (state.turn and state.turn is not turn and not state.requests)
                or state.last_turn is not last_turn
            )
        )
