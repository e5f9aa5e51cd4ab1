"""A websocket client for tests, which shares no transport code with the product's."""

import contextlib
import itertools
import json
import socket
import threading

import msgspec
from wsproto import ConnectionType, WSConnection, events
from wsproto.utilities import LocalProtocolError

from etabli.protocol.patches import Patch, apply_patch
from tests.support.waiting import PATIENCE, until


class RefusedError(Exception):
    def __init__(self, problem):
        super().__init__(problem["message"])
        self.code = problem["code"]
        self.problem = problem


class Tab:
    def __init__(self, port, secret=None, receive_buffer=None, path="/ws", **hello):
        self.events = []
        self.states = {}
        self.snapshots = 0
        # The listed runs, by id, once `watch_listing` has been sent.
        self.listing = None
        self.on_event = lambda event: None
        self.closed = False
        self.close_code = None
        self.reading = threading.Event()
        self.reading.set()
        self._seqs = {}
        self._finished = set()
        self._replies = {}
        self._ids = itertools.count(1)
        self._lock = threading.RLock()
        self._replied = threading.Condition(self._lock)
        self._fault = None
        self.socket = socket.socket()
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.connect(("127.0.0.1", port))
        self._ws = WSConnection(ConnectionType.CLIENT)
        self._accepted = False
        self._write(events.Request(host=f"127.0.0.1:{port}", target=path))
        threading.Thread(target=self._read, daemon=True).start()
        until(lambda: self._accepted or self.closed)
        if secret is not None:
            self.send_raw(json.dumps({"type": "hello", "token": secret, **hello}))
            self.welcome = until(lambda: self.events)[0]

    def send_raw(self, data):
        self._write(events.Message(data=data))

    def post(self, type, **fields):
        id = next(self._ids)
        self.send_raw(json.dumps({"type": type, "id": id, **fields}))
        return id

    def has_reply(self, id):
        return id in self._replies

    def reply(self, id):
        with self._replied:
            assert self._replied.wait_for(lambda: id in self._replies or self.closed, PATIENCE), (
                f"no reply to {id}"
            )
        if id not in self._replies:
            raise ConnectionError("the service closed the connection")
        reply = self._replies.pop(id)
        if reply["type"] == "error":
            raise RefusedError(reply["error"])
        return reply["value"]

    def call(self, type, **fields):
        return self.reply(self.post(type, **fields))

    def read_all(self, type, **fields):
        """A long text, slice by slice."""
        slices = [self.call(type, **fields)]
        while slices[-1]["end"] < slices[-1]["size"]:
            slices.append(self.call(type, **fields, offset=slices[-1]["end"]))
        return "".join(each["text"] for each in slices)

    def upload(self, data):
        id = next(self._ids)
        self.send_raw(id.to_bytes(4) + data)
        return self.reply(id)["image"]

    def open(self, folder, **fields):
        """Opens a run, and watches it."""
        return self.watch(self.call("open", folder=str(folder), **fields)["run"])

    def watch(self, run):
        self.call("watch", run=run)
        until(lambda: run in self.states, "a snapshot")
        return run

    def state(self, run):
        """With all that the service has sent so far, which comes before any reply."""
        with contextlib.suppress(ConnectionError):
            self.call("ping")
        return self._held(run)

    def _held(self, run):
        with self._lock:
            assert self._fault is None, self._fault
            return msgspec.msgpack.decode(msgspec.msgpack.encode(self.states[run]))

    def wait(self, run, condition):
        """The first state seen that meets the condition."""
        return until(
            lambda: (state := self._held(run)) and condition(state) and state,
            lambda: f"{condition} in {json.dumps(self._held(run))[-3000:]}",
        )

    def row(self, run, **fields):
        """The run's row in the listing, once it has these values."""
        if self.listing is None:
            self.call("watch_listing")
        return until(
            lambda: (row := self.listing.get(run)) and fields.items() <= row.items() and row,
            lambda: f"{fields} in {self.listing.get(run)}",
        )

    def send(self, run, text, **fields):
        return self.call("send", run=run, text=text, **fields)["prompt"]

    def finish(self, run, prompt):
        """A turn that the CLI begins by itself can take the place of this one as the last, at once."""
        self.wait(run, lambda _: (run, prompt) in self._finished)
        return self._held(run)

    def _note_turn(self, run):
        self._finished.add((run, (self.states[run]["last_turn"] or {}).get("prompt")))

    def turn(self, run, text, **fields):
        return self.finish(run, self.send(run, text, **fields))

    def request(self, run):
        return self.wait(run, lambda state: state["requests"])["requests"][0]

    def answer(self, run, decision="allow", **fields):
        return self.call("answer", run=run, request=self.request(run)["id"], decision=decision, **fields)

    def allowing(self, run, text):
        """A turn in which every request is allowed."""
        prompt = self.send(run, text)
        while (run, prompt) not in self._finished:
            state = self.wait(run, lambda state: state["requests"] or (run, prompt) in self._finished)
            for request in state["requests"]:
                self.call("answer", run=run, request=request["id"], decision="allow")
        return self._held(run)

    def close(self):
        self.reading.set()
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.socket.close()

    def _write(self, event):
        with self._lock, contextlib.suppress(OSError, LocalProtocolError):
            self.socket.sendall(self._ws.send(event))

    def _read(self):
        text = []
        with contextlib.suppress(OSError):
            while self.reading.wait() and (data := self.socket.recv(1 << 20)):
                with self._lock:
                    self._ws.receive_data(data)
                    for event in self._ws.events():
                        self._handle(event, text)
        with self._replied:
            self.closed = True
            self._replied.notify_all()

    def _handle(self, event, text):
        match event:
            case events.AcceptConnection():
                self._accepted = True
            case events.Ping():
                self._write(event.response())
            case events.CloseConnection():
                self.close_code = event.code
                self._write(event.response())
            case events.TextMessage():
                text.append(event.data)
                if event.message_finished:
                    self._receive(json.loads("".join(text)))
                    text.clear()

    def _receive(self, event):
        self.on_event(event)
        run = event.get("run")
        if event["type"] == "snapshot":
            self.states[run], self._seqs[run] = event["state"], event["seq"]
            self.snapshots += 1
            self._note_turn(run)
        elif event["type"] == "patches":
            if event["base"] != self._seqs[run]:
                self._fault = f"patches from {event['base']} came to a state numbered {self._seqs[run]}"
            for patch in msgspec.convert(event["patches"], list[Patch]):
                apply_patch(self.states[run], patch)
                self._note_turn(run)
            self._seqs[run] = event["seq"]
        elif event["type"] == "listing":
            self.listing = {each["run"]: each for each in event["runs"]}
        elif event["type"] == "listing_changed":
            kept = {id: each for id, each in self.listing.items() if id not in event["removed"]}
            changed = {id: kept[id] | fields for id, fields in event["changed"].items()}
            self.listing = kept | changed | {each["run"]: each for each in event["added"]}
        elif event.get("id") is not None:
            self._replies[event["id"]] = event
            self._replied.notify_all()
        else:
            self.events.append(event)


def texts(state, *kinds):
    return [item["text"] for item in state["thread"] if item["kind"] in (kinds or ("text",))]


def tools(state):
    return [item for item in state["thread"] if item["kind"] == "tool"]


def comparable(state):
    """A state without what a snapshot reads from the clock."""
    return state | {"background": [command | {"silent_for": None} for command in state["background"]]}
