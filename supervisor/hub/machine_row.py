"""Follows a machine's paused schedules and its cap, so that a page can show them without connecting to it."""

import contextlib

import msgspec
import trio

from etabli.protocol.commands import ReadSettings
from etabli.protocol.limits import PING_SECONDS, SCHEDULES
from etabli.protocol.refusals import Refusal
from etabli.supervisor.machines.peer import Peer, as_count
from etabli.supervisor.machines.remote_client import RemoteClient
from etabli.supervisor.machines.remote_socket import flooded


class _Schedule(msgspec.Struct):
    id: str
    paused: bool = False
    problem: object = None


class _Schedules(msgspec.Struct):
    schedules: list[_Schedule]
    removed: list[str]


class StuckSchedules:
    """Counts a machine's schedules that have paused by themselves, for the life of one link."""

    def __init__(self) -> None:
        # Hashes of the ids, since a machine could send ids of any length.
        self._stuck: set[int] = set()

    def count_after(self, raw: bytes) -> int:
        event = msgspec.json.decode(raw, type=_Schedules)
        self._stuck -= {*map(hash, event.removed), *(hash(each.id) for each in event.schedules)}
        self._stuck |= {hash(each.id) for each in event.schedules if each.paused and each.problem}
        if len(self._stuck) > SCHEDULES:
            raise flooded()
        return len(self._stuck)


async def follow_cap(peer: Peer, client: RemoteClient) -> None:
    """Polls the machine's cap on awake runs, since no event tells of a change of settings."""
    while True:
        await trio.sleep(PING_SECONDS)
        with contextlib.suppress(Refusal):
            peer.note(max_runs=as_count((await client.call(ReadSettings())).max_sessions))
