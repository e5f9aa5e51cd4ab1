"""Every use of the SDK's private parts. tests/workers/test_sdk_internals.py fails when they move."""

import json
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any, Protocol

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient
from claude_agent_sdk._internal.transport.subprocess_cli import SubprocessCLITransport

from etabli.workers.drivers.claude.files import member

Message = dict[str, Any]

_ONCE_ONLY = ("suppress_always_allow_rule", "auto_mode_unchecked")


class Process(Protocol):
    @property
    def pid(self) -> int: ...
    @property
    def returncode(self) -> int | None: ...
    async def wait(self) -> int: ...
    def terminate(self) -> None: ...
    def kill(self) -> None: ...


class Elicited(Protocol):
    def asked(self, id: str, asked: Message) -> None: ...
    def withdrawn(self, id: str) -> None: ...


class TappedTransport(SubprocessCLITransport):
    """Takes from the CLI's output what the SDK handles badly.

    Its queue would double what a token costs. It answers an MCP server's question with an error. And it
    drops the CLI's word that a call must not be allowed for good.
    """

    def __init__(
        self, options: ClaudeAgentOptions, on_token: Callable[[Message], None], elicited: Elicited
    ) -> None:
        super().__init__("", replace(options, permission_prompt_tool_name="stdio"))
        self._on_token = on_token
        self._elicited = elicited
        # The last message that went to that queue, until it comes out. No token may overtake it.
        self.queued: Message | None = None

    async def read_messages(self) -> AsyncIterator[Message]:
        async for message in super().read_messages():
            if self.queued is None and member(message, "event", "type") == "content_block_delta":
                self._on_token(message)
            elif member(message, "request", "subtype") == "elicitation":
                self._elicited.asked(message["request_id"], message["request"])
            else:
                if message.get("type") == "control_cancel_request":
                    self._elicited.withdrawn(message["request_id"])
                if any(member(message, "request", flag) for flag in _ONCE_ONLY):
                    message["request"]["permission_suggestions"] = []
                self.queued = message
                yield message

    async def reply(self, id: str, response: Message) -> None:
        reply = {"subtype": "success", "request_id": id, "response": response}
        await self.write(json.dumps({"type": "control_response", "response": reply}) + "\n")

    async def spawn(self) -> Process:
        """Starts the CLI apart from connecting to it, so that one which hangs at once can be stopped."""
        await self.connect()
        assert self._process is not None
        return self._process


async def raw_messages(client: ClaudeSDKClient, transport: TappedTransport) -> AsyncIterator[Message]:
    """The public iterator drops `command_lifecycle`, and every key that it does not know."""
    assert client._query is not None
    async for message in client._query.receive_messages():
        if message is transport.queued:
            transport.queued = None
        yield message


async def control(client: ClaudeSDKClient, subtype: str, **fields: object) -> Message:
    assert client._query is not None
    response: Message = await client._query._send_control_request({"subtype": subtype, **fields})
    return response
