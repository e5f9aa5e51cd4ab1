"""Every use of the SDK's private parts. tests/workers/test_sdk_internals.py fails when they move."""

from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any, Protocol

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient
from claude_agent_sdk._internal.transport.subprocess_cli import SubprocessCLITransport

from etabli.workers.claude.files import member

Message = dict[str, Any]


class Process(Protocol):
    @property
    def pid(self) -> int: ...
    @property
    def returncode(self) -> int | None: ...
    async def wait(self) -> int: ...
    def terminate(self) -> None: ...
    def kill(self) -> None: ...


class TappedTransport(SubprocessCLITransport):
    """Gives each token straight to `on_token`, where the SDK's queue would double what it costs."""

    def __init__(self, options: ClaudeAgentOptions, on_token: Callable[[Message], None]) -> None:
        super().__init__("", replace(options, permission_prompt_tool_name="stdio"))
        self._on_token = on_token
        # The last message that went to that queue, until it comes out. No token may overtake it.
        self.queued: Message | None = None

    async def read_messages(self) -> AsyncIterator[Message]:
        async for message in super().read_messages():
            if self.queued is None and member(message, "event", "type") == "content_block_delta":
                self._on_token(message)
            else:
                self.queued = message
                yield message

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
