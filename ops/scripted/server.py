"""As much of the Messages API as the CLI needs, on loopback."""

import contextlib
import json
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from etabli.ops.scripted.script import Json, Step, Turn, follow_script, read_turn

_CHARS_PER_TOKEN = 3


def _paced(pieces: Iterable[str], rate: float) -> Iterator[str]:
    start = time.monotonic()
    for index, piece in enumerate(pieces, start=1):
        yield piece
        if rate:
            time.sleep(max(0, start + index / rate - time.monotonic()))


def _pieces(step: Step) -> Iterable[str]:
    if step.stream:
        return (f"<{n}:{time.time_ns()}>" + ("\n\n" if n % 10 == 9 else " ") for n in range(step.stream))
    return re.findall(r"\s*\S+|\s+", step.text) if step.rate else [step.text]


def _blocks(step: Step) -> Iterator[tuple[Json, Iterable[Json]]]:
    if step.think:
        thought: list[Json] = [{"type": "thinking_delta", "thinking": step.think}]
        thought.append({"type": "signature_delta", "signature": "c2NyaXB0ZWQ="})
        yield {"type": "thinking", "thinking": "", "signature": ""}, thought
    if step.text or step.stream:
        deltas = ({"type": "text_delta", "text": piece} for piece in _paced(_pieces(step), step.rate))
        yield {"type": "text", "text": ""}, deltas
    for call in step.calls:
        block = {"type": "tool_use", "id": f"toolu_{secrets.token_hex(12)}", "name": call.tool, "input": {}}
        yield block, [{"type": "input_json_delta", "partial_json": json.dumps(call.input)}]


def _events(step: Step, message: Json) -> Iterator[Json]:
    yield {"type": "message_start", "message": message}
    for index, (block, deltas) in enumerate(_blocks(step)):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    usage = {"output_tokens": step.stream or 1 + len(step.text) // _CHARS_PER_TOKEN}
    stop = {"stop_reason": step.stop_reason or ("tool_use" if step.calls else "end_turn")}
    yield {"type": "message_delta", "delta": stop, "usage": usage | step.usage}
    yield {"type": "message_stop"}


def _limit_headers(resets_at: int) -> dict[str, str]:
    overall = {"status": "rejected", "reset": str(resets_at)}
    window = {f"5h-{name}": value for name, value in (overall | {"utilization": "1"}).items()}
    headers = overall | window | {"representative-claim": "five_hour"}
    return {f"anthropic-ratelimit-unified-{name}": value for name, value in headers.items()}


class _Handler(BaseHTTPRequestHandler):
    server: "ScriptedModel"
    disable_nagle_algorithm = True
    _more_headers: Mapping[str, str] = {}

    def log_message(self, format: str, *args: object) -> None:
        pass

    def handle(self) -> None:
        # The CLI hangs up when it is interrupted or killed, even in the middle of its request.
        with contextlib.suppress(ConnectionError, json.JSONDecodeError):
            super().handle()

    def do_GET(self) -> None:
        self._fail(404, "not_found_error")

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = json.loads(body or b"{}")
        tokens = len(body) // _CHARS_PER_TOKEN
        if "count_tokens" in self.path:
            self._send_json(200, {"input_tokens": tokens})
        elif "messages" in request:
            self.server.on_request(request)
            self._answer(request, tokens)
        else:
            self.do_GET()

    def _answer(self, request: Json, tokens: int) -> None:
        # A request with no tools is the CLI's own, for a title or a summary.
        step = self.server.author(read_turn(request)) if request.get("tools") else Step(text="A summary.")
        time.sleep(step.sleep)
        message: Json = {
            "id": step.id or f"msg_{secrets.token_hex(12)}",
            "type": "message",
            "role": "assistant",
            "model": request.get("model"),
            "content": [],
            "stop_reason": None,
            "usage": {"input_tokens": tokens, "output_tokens": 1},
        }
        self._more_headers = step.headers
        if step.limit is not None:
            self._more_headers = _limit_headers(round(time.time() + step.limit))
            self._fail(429, "rate_limit_error")
        elif step.status:
            self._fail(step.status, "invalid_request_error" if step.status < 500 else "api_error")
        elif request.get("stream"):
            self._send_head(200, "text/event-stream")
            for event in _events(step, message):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
        else:
            content = [{"type": "text", "text": step.text or "Done."}]
            self._send_json(200, message | {"content": content, "stop_reason": "end_turn"})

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
