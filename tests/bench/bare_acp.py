"""The least that a client of the Agent Client Protocol can be, to set beside ours."""

import json
import subprocess
import time

from tests.bench.timing import token_ages
from tests.support.agents import COMMANDS


def bare_session(service, agent, prompts, pause):
    """For each prompt, the milliseconds to its first text, and those that each numbered token took."""
    began, turns = time.monotonic(), []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(COMMANDS[agent], env=service.env, cwd=service.project, **pipes) as process:

        def call(method, on_text=lambda text: None, **params):
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            for message in map(json.loads, process.stdout):
                if message.get("id") == method:
                    return message["result"]
                update = message["params"].get("update", {})
                if update.get("sessionUpdate") == "agent_message_chunk":
                    on_text(update["content"]["text"])
            raise EOFError(method)

        def note(text):
            turns[-1].setdefault("first", 1000 * (time.monotonic() - began))
            turns[-1]["delays"] += token_ages(text).values()

        call("initialize", protocolVersion=1, clientCapabilities={})
        session = call("session/new", cwd=str(service.project), mcpServers=[])["sessionId"]
        for prompt in prompts:
            turns.append({"delays": []})
            call("session/prompt", note, sessionId=session, prompt=[{"type": "text", "text": prompt}])
            time.sleep(pause)
            began = time.monotonic()
    return turns
