"""Many sockets, read cheaply and in a process of their own, so that it is the service that is timed."""

import json
import multiprocessing
import re
import selectors
import socket
import time
from concurrent.futures import ProcessPoolExecutor

from wsproto import ConnectionType, WSConnection, events

_TOKEN = re.compile(rb"<(\d+):(\d{19})>")
_TOKEN_BYTES = 30
_PATIENCE_SECONDS = 300


def _connect(port, secret, run):
    connection, ws = socket.create_connection(("127.0.0.1", port)), WSConnection(ConnectionType.CLIENT)
    connection.sendall(ws.send(events.Request(host=f"127.0.0.1:{port}", target="/ws")))
    ws.receive_data(connection.recv(4096))
    for message in ({"type": "hello", "token": secret}, {"type": "watch", "run": run}):
        connection.sendall(ws.send(events.Message(json.dumps(message))))
    return connection


def _listen(port, secret, runs, count):
    """Until each socket has had every token. Gives the milliseconds that each took."""
    selector, delays, began = selectors.DefaultSelector(), [], time.time_ns()
    for run in runs:
        selector.register(_connect(port, secret, run), selectors.EVENT_READ, {"rest": b"", "next": 0})
    _ready.set()
    while selector.get_map():
        readable = selector.select(_PATIENCE_SECONDS)
        assert readable, "a stream has stopped"
        for key, _ in readable:
            chunk, now = key.fileobj.recv(1 << 20), time.time_ns()
            assert chunk, "the service has closed a socket"
            data = key.data["rest"] + chunk
            for number, sent in _TOKEN.findall(data):
                # A snapshot holds those of earlier answers.
                if int(number) == key.data["next"] and int(sent) > began:
                    key.data["next"] += 1
                    delays.append((now - int(sent)) / 1e6)
            key.data["rest"] = data[-_TOKEN_BYTES:]
            if key.data["next"] == count:
                selector.unregister(key.fileobj).fileobj.close()
    return delays


def _remember(ready):
    global _ready
    _ready = ready


def listen(service, runs, count):
    """One socket for each of the runs, which can repeat. They answer no ping, so they last 40 s."""
    context = multiprocessing.get_context("spawn")
    ready = context.Event()
    pool = ProcessPoolExecutor(1, context, _remember, (ready,))
    delays = pool.submit(_listen, service.port, service.secret, runs, count)
    pool.shutdown(wait=False)
    assert ready.wait(_PATIENCE_SECONDS)
    return delays
