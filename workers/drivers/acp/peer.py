"""JSON-RPC 2.0 with an agent: one message a line, and requests in both directions.

Messages take effect in the order in which they were sent. A notification is handled before the next line
is read, and so is a response: its caller runs on, up to its next `await`, before the reader does.
"""

import itertools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

import msgspec
import trio

from etabli.protocol.limits import AGENT_LINE_BYTES, AGENT_REQUESTS, AGENT_UNREAD_MESSAGES, KIB, MIB
from etabli.protocol.text import without_colours
from etabli.workers.text.lines import decode_leniently

METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
_INTERNAL_ERROR = -32603
_CANCELLED = -32800

_READ_BYTES = 64 * KIB
_QUOTED_CHARS = 200
_ERROR_CHARS = 4000

Id = int | str
# The slow part of answering a request, which runs in a task of its own and gives the result.
Work = Callable[[], Awaitable[object]]


class RpcError(Exception):
    """The other side has answered a request with an error, or is to be answered with one."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Listener(Protocol):
    def notified(self, method: str, params: object) -> None: ...

    def asked(self, method: str, params: object) -> Work:
        """Raises `RpcError` to refuse."""

    def garbled(self, line: str) -> None:
        """Takes the start of a line that is no message."""


@dataclass
class _Awaited:
    response: dict[Any, Any] | None = None
    came: trio.Event = field(default_factory=trio.Event)
    taken: trio.Event = field(default_factory=trio.Event)


class Peer:
    def __init__(
        self, incoming: trio.abc.ReceiveStream, outgoing: trio.abc.SendStream, listener: Listener
    ) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._listener = listener
        self._post, self._unsent = trio.open_memory_channel[bytes](AGENT_UNREAD_MESSAGES)
        # The two sides number their requests apart, so the same id can be in both of these.
        self._awaited: dict[Id, _Awaited] = {}
        self._serving: dict[Id, trio.CancelScope] = {}
        self._ids = itertools.count(1)
        self._link = trio.CancelScope()
        self._fault = "closed its output"
        # On trio's clock.
        self.heard_at = trio.current_time()

    async def serve(self) -> str:
        """Returns why the link broke, in words that follow the agent's name. Open requests never return."""
        with self._link:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write)
                await self._read(nursery)
                nursery.cancel_scope.cancel()
        return self._fault

    def notify(self, method: str, params: object) -> None:
        self._send(method=method, params=params)

    def request(self, method: str, params: object) -> Awaitable[object]:
        """It is posted at once, so nothing that is sent later can overtake it. The result must be awaited."""
        id = next(self._ids)
        self._awaited[id] = _Awaited()
        self._send(id=id, method=method, params=params)
        return self._response(id)

    async def _response(self, id: Id) -> object:
        awaited = self._awaited[id]
        try:
            await awaited.came.wait()
        finally:
            del self._awaited[id]
            awaited.taken.set()
        response = awaited.response or {}
        if response.get("error") is not None:
            raise _error_of(response["error"])
        return response.get("result") or {}

    def close_input(self) -> None:
        """Ends the agent's input, after what has been posted."""
        self._post.close()

    def _send(self, **message: object) -> None:
        try:
            self._post.send_nowait(msgspec.json.encode({"jsonrpc": "2.0", **message}) + b"\n")
        except trio.WouldBlock:
            self._break("stopped reading its input")
        except trio.ClosedResourceError:
            pass

    def _break(self, fault: str) -> None:
        self._fault = fault
        self._link.cancel()

    async def _write(self) -> None:
        """One task writes, so that a caller who is cancelled never leaves half a line."""
        try:
            async for line in self._unsent:
                await self._outgoing.send_all(line)
            await self._outgoing.aclose()
        except trio.BrokenResourceError:
            # The agent has most likely died. The reader gets a moment to take its last output.
            await trio.sleep(1)
            self._break("closed its input")

    async def _read(self, nursery: trio.Nursery) -> None:
        unfinished = bytearray()
        while data := await self._incoming.receive_some(_READ_BYTES):
            self.heard_at = trio.current_time()
            *lines, rest = bytes(data).split(b"\n")
            if lines and unfinished:
                lines[0], unfinished = bytes(unfinished) + lines[0], bytearray()
            unfinished += rest
            for line in lines:
                if awaited := self._take(line, nursery):
                    await awaited.taken.wait()
            if len(unfinished) > AGENT_LINE_BYTES:
                self._fault = f"sent a line of more than {AGENT_LINE_BYTES // MIB} MiB"
                return
        self._take(bytes(unfinished), nursery)

    def _take(self, line: bytes, nursery: trio.Nursery) -> _Awaited | None:
        try:
            message = decode_leniently(line)
        except (ValueError, RecursionError):
            message = None
        match message:
            case {"method": str(method), "id": int(id) | str(id), **rest}:
                self._begin(id, method, rest.get("params"), nursery)
            case {"method": "$/cancel_request", "params": {"requestId": int(id) | str(id)}}:
                self._serving.get(id, trio.CancelScope()).cancel()
            case {"method": str(method), **rest}:
                self._listener.notified(method, rest.get("params"))
            case {"id": int(id) | str(id), **response} if response.keys() & {"result", "error"}:
                # The id is unknown if the caller has given up waiting.
                if awaited := self._awaited.get(id):
                    awaited.response = response
                    awaited.came.set()
                return awaited
            case _ if line.strip():
                start = without_colours(line[: 4 * _QUOTED_CHARS].decode(errors="replace"))
                self._listener.garbled("".join(filter(str.isprintable, start)).strip()[:_QUOTED_CHARS])
        return None

    def _begin(self, id: Id, method: str, params: object, nursery: trio.Nursery) -> None:
        try:
            if id in self._serving or len(self._serving) >= AGENT_REQUESTS:
                raise RpcError(_INTERNAL_ERROR, "That id is in use, or too many requests are open")
            work = self._listener.asked(method, params)
        except RpcError as error:
            self._refuse(id, error)
        else:
            self._serving[id] = trio.CancelScope()
            nursery.start_soon(self._answer, id, work)

    async def _answer(self, id: Id, work: Work) -> None:
        with self._serving[id] as scope:
            try:
                self._send(id=id, result=await work())
            except RpcError as error:
                self._refuse(id, error)
        del self._serving[id]
        if scope.cancelled_caught:
            self._refuse(id, RpcError(_CANCELLED, "Request cancelled"))

    def _refuse(self, id: Id, error: RpcError) -> None:
        self._send(id=id, error={"code": error.code, "message": str(error)})


def _error_of(error: object) -> RpcError:
    fields = error if isinstance(error, dict) else {"message": error}
    code, message, data = (
        fields.get("code"),
        str(fields.get("message") or "No reason given"),
        fields.get("data"),
    )
    # "Internal error" is often all that the message says, with the cause in `data`.
    cause = data.get("message") or data.get("details") if isinstance(data, dict) else data
    if isinstance(cause, str) and cause not in message:
        message = f"{message}: {cause}"
    message = without_colours(message.removeprefix("Internal error: "))[:_ERROR_CHARS]
    return RpcError(code if isinstance(code, int) else _INTERNAL_ERROR, message)
