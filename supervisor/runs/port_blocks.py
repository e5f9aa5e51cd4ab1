"""Gives each run a block of ports for its servers, which no other listed run has."""

import socket
import zlib
from collections.abc import Iterable

from etabli.protocol.limits import RUN_PORTS
from etabli.protocol.run import Run

# Above the ports that browsers refuse and that tools favour, and below those that Linux hands out by itself.
_BLOCKS = range(10100, 32760, RUN_PORTS)


def port_for(run: Run, others: Iterable[Run]) -> int | None:
    """The first port of its block: the one it has, unless another has taken it. None if all are taken."""
    taken = {other.port for other in others if other.is_listed and other.run != run.run}
    if run.port and run.port not in taken:
        return run.port
    # Starting from the id keeps apart, most of the time, the runs of two services on one machine.
    start = zlib.crc32(run.run.encode()) % len(_BLOCKS)
    blocks = (*_BLOCKS[start:], *_BLOCKS[:start])
    return next((first for first in blocks if first not in taken and _is_unused(first)), None)


def _is_unused(first: int) -> bool:
    try:
        for port in range(first, first + RUN_PORTS):
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
    except OSError:
        return False
    return True
