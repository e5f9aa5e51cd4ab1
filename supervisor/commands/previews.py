"""Commands about the ports that a run listens on."""

from dataclasses import dataclass

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.replies.hub import PortLocation
from etabli.protocol.replies.shells import Port, PreviewAddress, TicketUse
from etabli.supervisor.commands.client import Client
from etabli.supervisor.hub.previews import RemotePreviews
from etabli.supervisor.previews.table import PreviewTable
from etabli.supervisor.runs.table import RunTable


@dataclass
class PreviewCommands:
    runs: RunTable
    previews: PreviewTable
    remote: RemotePreviews

    @handles(commands.ListPorts)
    async def list_ports(self, command: commands.ListPorts) -> list[Port]:
        servers = await self.previews.servers(self.runs.get(command.run).run.work)
        return [Port(each.port, each.command) for each in servers]

    @handles(commands.OpenPreview)
    async def open_preview(self, command: commands.OpenPreview, client: Client) -> PreviewAddress:
        if client.machine:
            return await self.remote.open(client.machine, command, client.identity)
        work = self.runs.get(command.run).run.work
        return await self.previews.open(work, command.port, command.path, command.page, client.identity)

    @handles(commands.LocatePort)
    async def locate_port(self, command: commands.LocatePort) -> PortLocation:
        return PortLocation(
            (await self.previews.locate(self.runs.get(command.run).run.work, command.port)).host
        )

    @handles(commands.CheckTicket)
    def check_ticket(self, command: commands.CheckTicket) -> TicketUse:
        return TicketUse(unused=self.previews.awaits(command.ticket))
