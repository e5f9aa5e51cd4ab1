"""Every use of the SDK's private parts. tests/workers/test_sdk_internals.py fails when they move."""

import contextlib
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from typing import Any

import trio
from anyio.abc import Process
from anyio.streams.text import TextReceiveStream
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, ClaudeSDKError
from claude_agent_sdk._internal.transport.subprocess_cli import SubprocessCLITransport

from etabli.workers.drivers.claude.files import member
from etabli.workers.drivers.claude.sdk.tokens import OnTokens, TokenTap
from etabli.workers.text.json_fields import Json

# With one of these flags, a request must not offer *Always allow*.
_ONCE_ONLY = ("suppress_always_allow_rule", "auto_mode_unchecked")
_NEVER_QUEUED = ("control_request", "control_response", "control_cancel_request")


class TappedTransport(SubprocessCLITransport):
    """Takes from the CLI's output what the SDK handles badly.

    - Tokens, which cost more through the SDK's queue. They go to `on_tokens`.
    - An MCP server's question, which the SDK would answer with an error. It goes to `elicit`.
    - The fields of a permission request that the SDK drops, such as why the CLI asks. They go in `asked`.
    """

    def __init__(
        self,
        options: ClaudeAgentOptions,
        on_tokens: OnTokens,
        elicit: Callable[[Json], Awaitable[Json]],
        asked: dict[str, Json],
        nursery: trio.Nursery,
    ) -> None:
        super().__init__("", replace(options, permission_prompt_tool_name="stdio"))
        self._on_tokens = on_tokens
        self._elicit = elicit
        self._asked = asked
        self._nursery = nursery
        # MCP servers' questions that wait for an answer, by the id of the CLI's request.
        self._questions: dict[str, trio.CancelScope] = {}
        # The last message put in the SDK's queue, until it comes out. No token may overtake it.
        self.queued: Json | None = None

    async def read_messages(self) -> AsyncIterator[Json]:
        async for message in super().read_messages():
            id = message.get("request_id", "")
            if member(message, "request", "subtype") == "elicitation":
                self._questions[id] = trio.CancelScope()
                self._nursery.start_soon(self._answer, id, message["request"])
            else:
                if message.get("type") == "control_cancel_request" and id in self._questions:
                    self._questions[id].cancel()
                if any(member(message, "request", flag) for flag in _ONCE_ONLY):
                    message["request"]["permission_suggestions"] = []
                if member(message, "request", "subtype") == "can_use_tool":
                    self._asked[str(message["request"].get("tool_use_id"))] = message["request"]
                if message.get("type") not in _NEVER_QUEUED:
                    self.queued = message
                yield message

    async def _answer(self, id: str, question: Json) -> None:
        # If the reply fails, the CLI is gone, and another task is saying so.
        with self._questions[id], contextlib.suppress(ClaudeSDKError):
            reply = {"subtype": "success", "request_id": id, "response": await self._elicit(question)}
            await self.write(json.dumps({"type": "control_response", "response": reply}) + "\n")
        del self._questions[id]

    async def spawn(self) -> Process:
        """Starts the CLI before the SDK's handshake, so that one which hangs in it can be stopped."""
        await self.connect()
        assert self._process is not None
        output: Any = self._process.stdout
        tap = TokenTap(output._stream.fileno(), self._on_tokens, lambda: self.queued is None)
        self._stdout_stream = TextReceiveStream(tap)
        return self._process


async def raw_messages(client: ClaudeSDKClient, transport: TappedTransport) -> AsyncIterator[Json]:
    """The SDK's public iterator would drop `command_lifecycle`, and every key that it does not know."""
    assert client._query is not None
    async for message in client._query.receive_messages():
        if message is transport.queued:
            transport.queued = None
        yield message


async def control(client: ClaudeSDKClient, subtype: str, **fields: object) -> Json:
    assert client._query is not None
    response: Json = await client._query._send_control_request({"subtype": subtype, **fields})
    return response
