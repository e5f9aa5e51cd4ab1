"""Other machines."""

from etabli.protocol.commands.base import HubCommand, Name, PathText
from etabli.protocol.replies.machines import Machine


class ListMachines(HubCommand[list[Machine]], frozen=True):
    """Lists the other machines, in the order in which they were added."""


class WatchMachines(HubCommand[None], frozen=True):
    """Asks for a `machines` event, now and at each change."""


class AddMachine(HubCommand[Machine], frozen=True):
    """Adds a machine by its ssh destination, and answers once it is connected. Meanwhile it is listed, with
    its `step`. If that fails, it is not kept. `ssh_config` is a file of the hub, and `program` is the
    `etabli` over there. With `install`, this version is installed there if none is found."""

    name: Name
    destination: Name
    ssh_config: PathText | None = None
    program: PathText | None = None
    install: bool = False


class RemoveMachine(HubCommand[None], frozen=True):
    """Forgets a machine, or gives up adding it. Its runs go on."""

    name: Name


class ReconnectMachine(HubCommand[Machine], frozen=True):
    """Tries a machine that is out of reach at once, and answers once it is connected."""

    name: Name


class UpgradeMachine(HubCommand[Machine], frozen=True):
    """Installs this version on a machine, and answers once that is connected. Its runs go on."""

    name: Name
