"""Warns of a machine that is in reach, but on which Claude Code has no credentials."""

import contextlib
import weakref

import trio

from etabli.protocol.commands import HasCredentials
from etabli.protocol.refusals import Refusal
from etabli.supervisor.machines.peer import Peer
from etabli.supervisor.machines.remote_client import RemoteClient

# How long adding or upgrading a machine waits for this check, so that its reply can hold the warning.
_PATIENCE_SECONDS = 15
_FIRST_PAUSE_SECONDS = 20
_LONGEST_PAUSE_SECONDS = 300


class CredentialsWatch:
    def __init__(self) -> None:
        # For each machine, the `instance` of its service that was seen to have credentials. That service is
        # not asked again, since asking can start Claude Code there.
        self._proven: weakref.WeakKeyDictionary[Peer, str] = weakref.WeakKeyDictionary()

    async def follow(
        self, peer: Peer, client: RemoteClient, /, *, task_status: trio.TaskStatus[None]
    ) -> None:
        is_answered = trio.Event()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._ask_until_it_has, peer, client, is_answered)
            with trio.move_on_after(_PATIENCE_SECONDS if peer.is_tended else 0):
                await is_answered.wait()
            task_status.started()

    async def _ask_until_it_has(self, peer: Peer, client: RemoteClient, is_answered: trio.Event) -> None:
        pause = _FIRST_PAUSE_SECONDS
        # If the machine cannot answer, as an older one cannot, assume that it has credentials.
        with contextlib.suppress(Refusal):
            while self._proven.get(peer) != client.welcome.instance and not await client.call(
                HasCredentials()
            ):
                peer.note(problem=Refusal("no_credentials_there", peer.name).problem)
                is_answered.set()
                await trio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
            self._proven[peer] = client.welcome.instance
            if peer.row.problem and peer.row.problem.code == "no_credentials_there":
                peer.note(problem=None)
        is_answered.set()
