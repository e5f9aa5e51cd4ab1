"""The bare SDK, as a process in the same clean environment. Each line of stdin is one session's prompts."""

import dataclasses
import json
import re
import sys
import time

import trio
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, StreamEvent

OPTIONS = ClaudeAgentOptions(
    system_prompt={"type": "preset", "preset": "claude_code"},
    include_partial_messages=True,
    permission_mode="default",
)


async def session(prompts, pause, resume):
    """For each prompt, the milliseconds to its first text, and those that each numbered token took."""
    began, turns = time.monotonic(), []
    async with ClaudeSDKClient(dataclasses.replace(OPTIONS, resume=resume)) as client:
        for prompt in prompts:
            await client.query(prompt)
            first, delays = None, []
            async for message in client.receive_response():
                if isinstance(message, StreamEvent) and (text := message.event.get("delta", {}).get("text")):
                    first = first or 1000 * (time.monotonic() - began)
                    delays += ((time.time_ns() - int(sent)) / 1e6 for sent in re.findall(r":(\d{19})>", text))
            turns.append({"first": first, "delays": delays})
            await trio.sleep(pause)
            began = time.monotonic()
    return turns


for line in sys.stdin:
    print(json.dumps(trio.run(session, *json.loads(line))), flush=True)
