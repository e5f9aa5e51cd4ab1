"""Readiness and the watchdog, by systemd's notification protocol. Without systemd, they do nothing."""

import os
import socket

import structlog
import trio

log = structlog.get_logger()

# How long a send may wait. A busy systemd's queue can be full, and systemd kills a service whose READY never
# comes.
_PATIENCE_SECONDS = 1


def notify(*assignments: str) -> None:
    path = os.environ.get("NOTIFY_SOCKET")
    if not path:
        return
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.settimeout(_PATIENCE_SECONDS)
            sender.connect("\0" + path[1:] if path[0] == "@" else path)
            sender.send("\n".join(assignments).encode())
    except OSError as error:
        log.warning("systemd not notified", error=error.strerror or str(error))


async def feed_watchdog() -> None:
    """Runs in the event loop itself, so that systemd notices if the loop hangs."""
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    is_ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
    while is_ours and microseconds.isdigit() and int(microseconds):
        notify("WATCHDOG=1")
        await trio.sleep(int(microseconds) / 1e6 / 3)
