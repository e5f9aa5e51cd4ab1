"""One CLI process, from its start to the step that ends it."""

import base64
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from typing import Self

import trio
from anyio.abc import Process
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient

from etabli.protocol.limits import STOP_SECONDS
from etabli.protocol.private.pipe import Attachment
from etabli.protocol.run import StopStep
from etabli.protocol.text import well_formed
from etabli.workers.drivers.claude.sdk import sdk_internals
from etabli.workers.drivers.claude.sdk.sdk_internals import TappedTransport
from etabli.workers.drivers.exits import end_by_signals, step_that_ended
from etabli.workers.text.json_fields import Json

# Sends a control request, given its subtype and its fields, and returns the CLI's answer or raises `Refusal`.
Control = Callable[..., Awaitable[Json]]

_CLOSE_SECONDS = STOP_SECONDS / 2


class CliError(Exception):
    pass


@contextlib.contextmanager
def _as_cli_error() -> Iterator[None]:
    """The SDK raises a bare Exception for a refusal, a timeout and a broken pipe alike."""
    try:
        yield
    except Exception as error:
        raise CliError(well_formed(str(error))) from error


class Cli:
    def __init__(self, options: ClaudeAgentOptions, transport: TappedTransport, process: Process) -> None:
        self._client = ClaudeSDKClient(options, transport)
        self._transport = transport
        self.process = process
        self.connected = False

    @classmethod
    async def spawn(cls, options: ClaudeAgentOptions, transport: TappedTransport) -> Self:
        with _as_cli_error():
            return cls(options, transport, await transport.spawn())

    async def connect(self) -> Json:
        with _as_cli_error():
            await self._client.connect()
            info: Json = well_formed(await self._client.get_server_info() or {})
        self.connected = True
        return info | {"type": "initialize"}

    async def messages(self) -> AsyncIterator[Json]:
        with _as_cli_error():
            async for message in sdk_internals.raw_messages(self._client, self._transport):
                yield well_formed(message)

    async def control(self, subtype: str, **fields: object) -> Json:
        with _as_cli_error():
            response: Json = well_formed(await sdk_internals.control(self._client, subtype, **fields))
        return response | {"type": subtype}

    async def send(self, prompt: str, text: str, images: Sequence[Attachment], *, steers: bool) -> None:
        async def one_message() -> AsyncIterator[Json]:
            content = [*map(_image_block, images), *([{"type": "text", "text": text}] if text else [])]
            yield {
                "type": "user",
                "uuid": prompt,
                "message": {"role": "user", "content": content if images else text},
                "parent_tool_use_id": None,
                # With any priority but `later`, a prompt could join a turn that the CLI began by itself.
                "priority": "next" if steers else "later",
            }

        with _as_cli_error():
            await self._client.query(one_message())

    async def answers(self) -> bool:
        try:
            await self.control("mcp_status")
        except CliError:
            return False
        return True

    async def stop(self, background_tasks: Iterable[str]) -> StopStep:
        return step_that_ended(await self._escalate(background_tasks), self.process.returncode)

    async def _escalate(self, background_tasks: Iterable[str]) -> StopStep:
        """Asks first, so that the CLI keeps a partial answer and removes its own registry file."""
        start = trio.current_time()
        if self.connected:
            with trio.move_on_at(start + _CLOSE_SECONDS), contextlib.suppress(CliError):
                # On a closed input alone, the CLI would finish its turn and wait for its tasks.
                await self.control("interrupt", cancel_queued=True)
                for task in background_tasks:
                    await self.control("stop_task", task_id=task)
                await self._transport.end_input()
                await self.process.wait()
                return "close"
        return await end_by_signals(self.process, start + STOP_SECONDS)

    async def kill(self) -> None:
        self.process.kill()
        await self.process.wait()


def _image_block(image: Attachment) -> Json:
    data = base64.b64encode(image.data).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": data}}
