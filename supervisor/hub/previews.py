"""Previews of other machines' runs. The hub lets the browser in, and the link carries the bytes."""

import trio

from etabli.protocol.commands import LocatePort, OpenPreview
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.shells import PreviewAddress
from etabli.protocol.run import Run
from etabli.supervisor.access.authenticator import Identity
from etabli.supervisor.hub.hub import Hub
from etabli.supervisor.previews.table import PreviewTable


def _key_of(run: Run) -> str:
    """The key of a remote run's preview. No local work has a slash in its id, so one machine's preview never
    gets another's cookies."""
    return f"{run.machine}/{run.work}"


class RemotePreviews:
    def __init__(self, hub: Hub, previews: PreviewTable) -> None:
        self._hub = hub
        self._previews = previews
        hub.remote.listeners.add(self._close_if_gone)

    async def open(self, machine: str, command: OpenPreview, identity: Identity) -> PreviewAddress:
        await self._hub.questions.client_of(machine).call(LocatePort(command.run, command.port))
        if (run := self._hub.remote.of(machine).get(command.run)) is None:
            raise Refusal("unknown_run", command.run)

        async def connect() -> trio.abc.Stream | None:
            try:
                return await self._hub.machines.get(machine).open_port(command.run, command.port)
            except ConnectionRefusedError:
                return None
            except OSError as error:
                raise Refusal("machine_unreachable", machine) from error

        return self._previews.admit(_key_of(run), command.port, command.path, command.page, identity, connect)

    def _close_if_gone(self, id: str, before: Run | None) -> None:
        """Closes a run's previews once its work has left the list: it was finished or archived, or its
        machine was removed."""
        if before and not self._hub.remote.find(id) and not self._hub.remote.has_work(before.work):
            self._previews.close(_key_of(before))
