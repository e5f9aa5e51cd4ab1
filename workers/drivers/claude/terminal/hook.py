"""The hooks through which the CLI's dialogs come typed, and through which it asks before each tool.

The CLI posts each to a port of this worker's own, with a secret that only this run's settings hold. The
call stays open until it is answered, and an empty reply leaves the dialog to the keyboard.
"""

import contextlib
import hmac
import json
import secrets
import socket
from collections.abc import Awaitable, Callable
from typing import Any

import h11
import msgspec
import trio

from etabli.protocol.limits import CLI_MESSAGE_BYTES, HANDSHAKE_SECONDS
from etabli.workers.drivers.claude.live.asking import Elicitation, Verdict

# The CLI's patience must outlast ours, which can change at any time. Its timers overflow past 2**31 ms.
_LONGEST_SECONDS = 2_000_000
# Shown beside the CLI's spinner while a form waits on its card.
_WAITING = "answer the card, or press Enter to answer here"


class PermissionCall(msgspec.Struct):
    tool_name: str
    tool_input: dict[str, Any]
    # Both are given when a subagent asks.
    agent_id: str | None = None
    agent_type: str = ""
    permission_suggestions: list[dict[str, Any]] | None = None


class Hook:
    def __init__(
        self,
        decide: Callable[[PermissionCall], Awaitable[Verdict | None]],
        elicit: Callable[[Elicitation], Awaitable[Verdict | None]],
        before_tool: Callable[[str | None], Awaitable[None]],
    ) -> None:
        self._before_tool = before_tool
        self._decide = decide
        self._elicit = elicit
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._authorization = f"Bearer {secrets.token_urlsafe(32)}"

    def settings(self) -> dict[str, Any]:
        """The CLI runs these beside the user's own hooks."""
        hook = {
            "type": "http",
            "url": f"http://127.0.0.1:{self._socket.getsockname()[1]}/etabli",
            "headers": {"Authorization": self._authorization},
            "timeout": _LONGEST_SECONDS,
        }
        return {
            "PreToolUse": [{"hooks": [hook]}],
            "PermissionRequest": [{"hooks": [hook]}],
            "Elicitation": [{"hooks": [hook | {"statusMessage": _WAITING}]}],
        }

    async def serve(self) -> None:
        await trio.serve_listeners(
            self._serve_call, [trio.SocketListener(trio.socket.from_stdlib_socket(self._socket))]
        )

    async def _serve_call(self, stream: trio.SocketStream) -> None:
        """A faulty call is dropped, and its dialog is then read from the screen."""
        parser = h11.Connection(h11.SERVER)
        faults = (
            h11.ProtocolError,
            trio.BrokenResourceError,
            trio.TooSlowError,
            ValueError,
            LookupError,
            TypeError,
        )
        with contextlib.suppress(*faults):
            with trio.fail_after(HANDSHAKE_SECONDS):
                body = await self._receive(parser, stream)
            if body is None:
                await _respond(parser, stream, 403, {})
                return
            call = json.loads(body)
            output = {}
            async with trio.open_nursery() as nursery:
                nursery.start_soon(_cancel_at_hang_up, stream, nursery.cancel_scope)
                with contextlib.suppress(*faults):
                    output = await self._output_for(call)
                nursery.cancel_scope.cancel()
            await _respond(parser, stream, 200, output)

    async def _output_for(self, call: dict[str, Any]) -> dict[str, Any]:
        event = call["hook_event_name"]
        if event == "PreToolUse":
            await self._before_tool(call.get("prompt_id"))
            return {}
        if event == "Elicitation":
            fields = await self._elicit(msgspec.convert(call, Elicitation))
        else:
            verdict = await self._decide(msgspec.convert(call, PermissionCall))
            fields = verdict and {"decision": verdict}
        return {"hookSpecificOutput": {"hookEventName": event, **fields}} if fields else {}

    async def _receive(self, parser: h11.Connection, stream: trio.SocketStream) -> bytearray | None:
        body = bytearray()
        while len(body) <= CLI_MESSAGE_BYTES:
            match event := parser.next_event():
                case h11.Request():
                    given = dict(event.headers).get(b"authorization", b"")
                    if not hmac.compare_digest(given, self._authorization.encode()):
                        return None
                case h11.Data():
                    body += event.data
                case h11.EndOfMessage():
                    return body
                case h11.NEED_DATA:
                    parser.receive_data(await stream.receive_some())
                case _:
                    break
        return None


async def _cancel_at_hang_up(stream: trio.SocketStream, scope: trio.CancelScope) -> None:
    """The CLI hangs up when the keyboard refuses."""
    with contextlib.suppress(trio.BrokenResourceError):
        await stream.receive_some()
    scope.cancel()


async def _respond(parser: h11.Connection, stream: trio.SocketStream, status: int, content: object) -> None:
    body = json.dumps(content).encode()
    headers = [
        ("Content-Type", "application/json"),
        ("Content-Length", str(len(body))),
        ("Connection", "close"),
    ]
    events = (h11.Response(status_code=status, headers=headers), h11.Data(body), h11.EndOfMessage())
    await stream.send_all(b"".join(parser.send(event) or b"" for event in events))
