"""Finds the ports on which a background command listens."""

from collections.abc import Iterable

import psutil


def listening_ports(family: Iterable[psutil.Process]) -> tuple[int, ...]:
    return tuple(sorted({port for process in family for port in _listening(process)}))


def _listening(process: psutil.Process) -> list[int]:
    try:
        sockets = process.net_connections("tcp")
    except psutil.Error:
        return []
    return [each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN and each.laddr]
