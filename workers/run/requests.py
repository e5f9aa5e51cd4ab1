"""What waits for a person. The first answer wins, and silence denies."""

import contextlib
import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import trio
from msgspec.structs import replace

from etabli.protocol.commands import Answer
from etabli.protocol.limits import REPLACED_BYTES
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Request
from etabli.protocol.text import well_formed
from etabli.workers.run.decisions import Decisions, Settled
from etabli.workers.state.reducer import Reducer
from etabli.workers.thread.items import target_key

_KINDS: dict[str, Literal["question", "plan"]] = {"AskUserQuestion": "question", "ExitPlanMode": "plan"}
_DENIED = "The user denied this request."


def request_for(tool: str, input: dict[str, Any], **fields: Any) -> Request:
    """It gets its id and its times when it is put to a person."""
    kind = _KINDS.get(tool) or "permission"
    request = Request(
        id="",
        kind=kind,
        tool=well_formed(tool),
        input=well_formed(input),
        target=target_key(input),
        modes=("default", "auto", "acceptEdits") if kind == "plan" else (),
        asked_at=0,
        expires_at=0,
    )
    return replace(request, **fields)


@dataclass
class _Pending:
    request: Request
    answer: Answer | None = None
    device: str = ""
    answered: trio.Event = field(default_factory=trio.Event)


class Requests:
    def __init__(
        self, reducer: Reducer, launch: Launch, changed: Callable[[], None], clock: Callable[[], float]
    ) -> None:
        self.decisions = Decisions(reducer, launch, clock)
        self._reducer = reducer
        self._timeout = launch.request_timeout
        self._changed = changed
        self._clock = clock
        self._pending: dict[str, _Pending] = {}
        self._ever_asked: set[str] = set()

    async def ask(self, request: Request) -> Settled:
        """Cancelling withdraws it."""
        if request.tool == "Write":
            file = Path(self._reducer.state.run.cwd, str(request.input.get("file_path")))
            overwrites, replaces = await trio.to_thread.run_sync(_what_is_at, file)
            request = replace(request, overwrites=overwrites, replaces=replaces)
        now = self._clock()
        # Not the call's id: one call can ask twice, and an answer is for what was seen.
        request = replace(request, id=secrets.token_hex(4), asked_at=now, expires_at=now + self._timeout)
        pending = self._pending[request.id] = _Pending(request)
        self._ever_asked.add(request.id)
        try:
            self._reducer.store.upsert("requests", request)
            self._changed()
            with trio.move_on_after(self._timeout):
                await pending.answered.wait()
            return Settled(pending.request, pending.answer, pending.device)
        finally:
            self._withdraw(request.id)

    def answer(self, answer: Answer, device: str = "") -> bool:
        """False if the request was already settled."""
        if answer.request not in self._ever_asked:
            raise Refusal("unknown_request", answer.request)
        pending = self._pending.get(answer.request)
        if pending is None or self._reducer.state.run.stopping:
            return False
        _check(pending.request, answer)
        pending.answer, pending.device = answer, device
        pending.answered.set()
        self._withdraw(answer.request)
        return True

    def record(self, settled: Settled, *, by_keyboard: bool = False) -> None:
        self.decisions.record(settled, by_keyboard=by_keyboard)
        self._changed()

    def link(self, tool: str, input: dict[str, Any], call: str) -> None:
        """For a request that came before its call was known."""
        for pending in self._pending.values():
            request = pending.request
            if (request.tool, request.input, request.call, request.agent) == (tool, input, None, None):
                pending.request = replace(request, call=call)
                self._reducer.store.upsert("requests", pending.request)
                return

    def denial(self, answer: Answer | None) -> str:
        """What the agent is told."""
        if answer is None:
            return f"Denied: nobody answered within {_spell(self._timeout)}."
        reason = answer.message.strip()
        return f"{_DENIED} They said: {reason}" if reason else _DENIED

    def _withdraw(self, id: str) -> None:
        if pending := self._pending.pop(id, None):
            self._reducer.restart_timer(pending.request.call, self._clock())
            self._reducer.store.remove("requests", id)
            self._changed()


def _spell(seconds: float) -> str:
    return f"{seconds / 60:g} minutes" if seconds >= 120 and seconds % 60 == 0 else f"{seconds:g} seconds"


def _what_is_at(file: Path) -> tuple[bool, str | None]:
    with contextlib.suppress(OSError, ValueError):
        if file.is_file() and file.stat().st_size <= REPLACED_BYTES:
            return True, file.read_bytes().decode()
    return os.path.lexists(file), None


def _check(request: Request, answer: Answer) -> None:
    if request.only_in_terminal:
        raise Refusal("only_in_terminal", answer.run)
    if answer.decision == "always" and not request.always:
        raise Refusal("bad_answer", "it can only be allowed once")
    if answer.decision != "allow":
        return
    if request.kind == "plan" and answer.mode and answer.mode not in request.modes:
        raise Refusal("bad_answer", f"the modes that can follow it are {', '.join(request.modes)}")
    if request.kind == "question":
        if not answer.answers:
            raise Refusal("bad_answer", "a question needs answers")
        for asked in answer.answers.keys() - {each["question"] for each in request.input["questions"]}:
            raise Refusal("bad_answer", f"it does not ask “{asked}”")
