"""Commands about the table of other machines."""

from collections.abc import Awaitable
from dataclasses import dataclass

import msgspec

from etabli.protocol import commands
from etabli.protocol.events import Machines
from etabli.protocol.handlers import handles
from etabli.protocol.replies.machines import Machine
from etabli.supervisor.commands.client import Client
from etabli.supervisor.machines.table import MachineTable


@dataclass
class MachineCommands:
    machines: MachineTable

    @handles(commands.ListMachines)
    def list_machines(self, _: commands.ListMachines) -> list[Machine]:
        return self._rows()

    @handles(commands.WatchMachines)
    def watch_machines(self, _: commands.WatchMachines, client: Client) -> None:
        def tell() -> None:
            client.subscriber.tell_latest("machines", lambda: msgspec.json.encode(Machines(self._rows())))

        client.listen("watch_machines", self.machines.listeners, tell)
        tell()

    @handles(commands.AddMachine)
    def add_machine(self, command: commands.AddMachine) -> Awaitable[Machine]:
        return self.machines.add(command)

    @handles(commands.RemoveMachine)
    def remove_machine(self, command: commands.RemoveMachine) -> None:
        self.machines.remove(command.name)

    @handles(commands.ReconnectMachine)
    async def reconnect_machine(self, command: commands.ReconnectMachine) -> Machine:
        return await self.machines.reconnect(command.name)

    @handles(commands.UpgradeMachine)
    def upgrade_machine(self, command: commands.UpgradeMachine) -> Awaitable[Machine]:
        return self.machines.upgrade(command.name)

    def _rows(self) -> list[Machine]:
        return [peer.row for peer in self.machines.all()]
