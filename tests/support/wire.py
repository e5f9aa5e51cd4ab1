"""Carries frames between `wire0` and `wire1`, each after a delay. Not every kernel has netem."""

import queue
import socket
import sys
import threading
import time

_EVERY_PROTOCOL = 3
_SOL_PACKET, _PACKET_VNET_HDR, _PACKET_IGNORE_OUTGOING = 263, 15, 23


def _tap(interface):
    tap = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, 0)
    # A veth leaves checksums and segmenting undone, and this header says so to the other end.
    tap.setsockopt(_SOL_PACKET, _PACKET_VNET_HDR, 1)
    tap.setsockopt(_SOL_PACKET, _PACKET_IGNORE_OUTGOING, 1)
    tap.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
    tap.bind((interface, _EVERY_PROTOCOL))
    return tap


def _take(source, frames, delay):
    while frame := source.recv(1 << 17):
        frames.put((time.monotonic() + delay, frame))


def _give(frames, target):
    while True:
        due, frame = frames.get()
        time.sleep(max(0, due - time.monotonic()))
        target.send(frame)


if __name__ == "__main__":
    taps = _tap("wire0"), _tap("wire1")
    for source, target in (taps, taps[::-1]):
        frames = queue.SimpleQueue()
        threading.Thread(target=_take, args=(source, frames, float(sys.argv[1]))).start()
        threading.Thread(target=_give, args=(frames, target)).start()
    print("ready", flush=True)
