"""As much of the model APIs as the agents need, on loopback."""

import contextlib
import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Protocol, Self

from msgspec.structs import replace

from etabli.ops.scripted.apis import anthropic, gemini, openai
from etabli.ops.scripted.apis.pacing import CHARS_PER_TOKEN
from etabli.ops.scripted.dialects import in_dialect
from etabli.ops.scripted.script import Json, Step, Turn, follow_script, read_turn


class _Api(Protocol):
    def as_messages(self, request: Json) -> Json: ...
    def events(self, step: Step, request: Json, tokens: int) -> Iterator[Json]: ...
    def whole(self, step: Step, request: Json, tokens: int) -> Json: ...


# Each API is recognised by the key that holds the conversation in a request.
_APIS: dict[str, _Api] = {"messages": anthropic, "input": openai, "contents": gemini}


class _Handler(BaseHTTPRequestHandler):
    server: "ScriptedModel"
    disable_nagle_algorithm = True
    _more_headers: Mapping[str, str] = {}

    def log_message(self, format: str, *args: object) -> None:
        pass

    def handle(self) -> None:
        # An agent hangs up when it is interrupted or killed, even in the middle of its request.
        with contextlib.suppress(ConnectionError, json.JSONDecodeError):
            super().handle()

    def do_GET(self) -> None:
        self._fail(404, "not_found_error")

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = json.loads(body or b"{}")
        tokens = len(body) // CHARS_PER_TOKEN
        if "count_tokens" in self.path or "countTokens" in self.path:
            self._send_json(200, {"input_tokens": tokens, "totalTokens": tokens})
        elif api := next((api for key, api in _APIS.items() if key in request), None):
            # Gemini's API has the model in the path.
            request = {"model": self.path.rpartition("/")[2].partition(":")[0]} | api.as_messages(request)
            self.server.on_request(request)
            self._answer(api, request, tokens)
        else:
            self.do_GET()

    def _next_step(self, request: Json) -> Step:
        offered = {tool.get("name") for tool in request.get("tools") or []}
        if not offered:
            return Step(text="A summary.")  # The agent's own request, for a title or a summary.
        step = self.server.author(read_turn(request))
        return replace(step, tool="", tools=[in_dialect(call, offered) for call in step.calls])

    def _answer(self, api: _Api, request: Json, tokens: int) -> None:
        step = self._next_step(request)
        time.sleep(step.sleep)
        self._more_headers = step.headers
        if step.limit is not None:
            self._more_headers = anthropic.limit_headers(round(time.time() + step.limit))
            self._fail(429, "rate_limit_error")
        elif step.status:
            self._fail(step.status, "invalid_request_error" if step.status < 500 else "api_error")
        elif request.get("stream") or "streamGenerateContent" in self.path:
            self._send_head(200, "text/event-stream")
            for event in api.events(step, request, tokens):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        else:
            self._send_json(200, api.whole(step, request, tokens))

    def _fail(self, status: int, kind: str) -> None:
        self._send_json(status, {"type": "error", "error": {"type": kind, "message": "a scripted failure"}})

    def _send_json(self, status: int, body: Json) -> None:
        self._send_head(status, "application/json")
        self.wfile.write(json.dumps(body).encode())

    def _send_head(self, status: int, media_type: str) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": media_type, **self._more_headers}.items():
            self.send_header(name, value)
        self.end_headers()


class ScriptedModel(ThreadingHTTPServer):
    """Serves from its own threads, for the length of a `with` block."""

    request_queue_size = 128

    def __init__(
        self,
        author: Callable[[Turn], Step] = follow_script,
        on_request: Callable[[Json], None] = lambda _: None,
    ) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_port
        self.author = author
        self.on_request = on_request

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()
