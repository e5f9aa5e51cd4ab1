"""Takes an agent through its turns: each prompt, the requests that it leads to, and its interrupt."""

import base64
import functools
import re
from collections.abc import Awaitable, Sequence

import trio

from etabli.protocol.private.abilities import require
from etabli.protocol.private.pipe import Attachment
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Queued
from etabli.protocol.thread import ImageData
from etabli.workers.drivers.acp import schema
from etabli.workers.drivers.acp.asking import decide
from etabli.workers.drivers.acp.conversation import Call
from etabli.workers.drivers.acp.journal.writer import Journal
from etabli.workers.drivers.acp.peer import RpcError, Work
from etabli.workers.drivers.acp.profiles.profile import Profile, Shape
from etabli.workers.drivers.acp.running import RunningCommands
from etabli.workers.drivers.acp.session import Session
from etabli.workers.drivers.acp.updates import Translator, tokens_of
from etabli.workers.run.driver import Host
from etabli.workers.state.events import EndBegan
from etabli.workers.text.json_fields import Json

CANCEL_SECONDS = 10
# An agent can miss a cancel that comes before its turn is under way, so it is told again.
_CANCEL_AGAIN_SECONDS = 1
# The deepest nesting that a call may have. Each process that relays its card must be able to decode it.
_DEEPEST = 200
_PATH_FIRST = re.compile(r"\s*/[^\s/]*/")
_CANCELLED = schema.RequestPermissionResponse(schema.CancelledPermissionOutcome())


def _as_prose(text: str) -> str:
    """Puts an invisible character before a message that begins with a path.

    OpenCode would take the path for a slash command, and drop the message.
    """
    return f"\N{WORD JOINER}{text}" if _PATH_FIRST.match(text) else text


def _is_deeper(value: object, levels: int) -> bool:
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(levels == 0 or _is_deeper(each, levels - 1) for each in members)


class Turns:
    _nursery: trio.Nursery

    def __init__(self, host: Host, profile: Profile, journal: Journal, translator: Translator) -> None:
        self._host = host
        self._live = host.live
        self._state = host.live.state
        self._profile = profile
        self._journal = journal
        self._translator = translator
        self.commands = RunningCommands(host.live, journal, translator.conversation, profile.call_variable)
        self._open_requests: set[trio.CancelScope] = set()
        self._always_allowed: list[Shape] = []

    async def serve(self, task_status: trio.TaskStatus[None]) -> None:
        async with trio.open_nursery() as self._nursery:
            task_status.started()
            await self.commands.watch()

    def begin(self, session: Session, prompt: Queued, attached: Sequence[Attachment]) -> None:
        """The prompt is in the journal before the agent has it, so no crash can send it twice."""
        images = [ImageData(each.media_type, base64.b64encode(each.data).decode()) for each in attached]
        self._journal.apply(self._translator.begin_turn(prompt, images, self._live.clock()))
        try:
            self._profile.check_prompt(prompt.text)
            if images:
                require(self._state.run.capabilities, "images")
        except Refusal as refusal:
            self._journal.apply(self._translator.block_turn(str(refusal)))
            return
        if self._journal.facts.agent_session != session.id:
            # The agent's session is noted only now, since an agent may not store one that has had no prompt.
            self._journal.note(agent_session=session.id)
        text = prompt.text if self._translator.is_command(prompt.text) else _as_prose(prompt.text)
        self._nursery.start_soon(self._await_response, session.prompt(text, images))
        self._nursery.start_soon(self._mark_start, prompt.id)

    async def _await_response(self, response: Awaitable[schema.PromptResponse]) -> None:
        outcome: schema.PromptResponse | RpcError
        try:
            outcome = await response
            if outcome.usage and outcome.usage.total_tokens:
                self._journal.count_tokens(tokens_of(outcome.usage))
        except RpcError as error:
            outcome = error
        if self._translator.is_interrupted:
            # A command that needs no request can have begun since the interrupt.
            self._nursery.start_soon(self.commands.end, self._translator.conversation.interrupt_calls())
        # An answer that came now would let a tool run with no turn to show it.
        self._withdraw_requests()
        self._journal.apply(self._translator.end_turn(outcome, self._live.clock()))

    async def _mark_start(self, turn: str) -> None:
        """Takes the snapshot from which Changes counts this turn.

        An agent that always asks waits for the snapshot at its first request, so a turn with no tool needs
        none. If the agent may act without asking, the snapshot is taken at once.
        """
        state = self._state
        if not (state.run.caveats or any(each.answer == "always" for each in state.decisions)):
            await self._live.until(lambda: state.tools_in_flight or state.is_over(turn))
        if not state.is_over(turn):
            await self._host.before_tool(turn)

    def asked(self, params: object) -> Work:
        """Shows the call at once, in its place among the updates."""
        request = schema.read(schema.RequestPermissionRequest, params)
        schema.read(schema.ToolCallUpdate, request.tool_call)
        if _is_deeper(request.tool_call, _DEEPEST):
            raise ValueError("its call is nested too deeply to be shown")
        conversation = self._translator.conversation
        call = conversation.begun(request.tool_call)
        self._journal.apply(conversation.update(call, request.tool_call, self._live.clock()))
        call.is_allowed = call.runs_on
        self._open_requests.add(scope := trio.CancelScope())
        if self._live.end or (self._state.turn and self._translator.is_interrupted):
            scope.cancel()
        return functools.partial(self._answer, scope, call, call.told, request.options)

    async def _answer(
        self, scope: trio.CancelScope, call: Call, as_asked: Json, options: list[Json]
    ) -> schema.RequestPermissionResponse:
        try:
            with scope:
                await trio.lowlevel.checkpoint_if_cancelled()
                await self._host.before_tool(self._state.turn.id if self._state.turn else None)
                decided = await decide(self._host, self._profile, as_asked, options, self._always_allowed)
                if decided.denied:
                    call.stopped, self._translator.was_denied = "denied", True
                if decided.option is not None and not scope.cancel_called:
                    call.is_allowed = call.is_allowed or not decided.denied
                    if not decided.denied:
                        self._profile.make_way_for(as_asked)
                    return schema.RequestPermissionResponse(schema.SelectedPermissionOutcome(decided.option))
        finally:
            self._open_requests.discard(scope)
        call.stopped = call.stopped or "interrupted"
        return _CANCELLED

    def interrupt(self, session: Session) -> None:
        """The protocol wants the cancel first, and then `cancelled` as the answer to each open request."""
        session.cancel()
        self._withdraw_requests()
        if (turn := self._state.turn) and not self._translator.is_interrupted:
            self._translator.is_interrupted = True
            self._nursery.start_soon(self.commands.end, self._translator.conversation.interrupt_calls())
            self._nursery.start_soon(self._insist, session, turn.id)

    async def _insist(self, session: Session, turn: str) -> None:
        """An agent that will not stop could go on with its tools unseen, so it is ended."""
        for _ in range(CANCEL_SECONDS // _CANCEL_AGAIN_SECONDS):
            with trio.move_on_after(_CANCEL_AGAIN_SECONDS):
                await self._live.until(lambda: self._state.is_over(turn))
                return
            session.cancel()
        title = self._state.run.agent_title
        cause = f"{title} did not stop within {CANCEL_SECONDS} seconds of an interrupt, so it was ended"
        self._live.apply(EndBegan("cli_died", cause))

    def _withdraw_requests(self) -> None:
        for scope in self._open_requests:
            scope.cancel()
