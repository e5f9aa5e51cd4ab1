"""The stored files that keep the service from starting if they are damaged."""

from collections.abc import Iterator
from pathlib import Path

from etabli.supervisor.access.devices import Devices
from etabli.supervisor.hub.held import HeldMessages
from etabli.supervisor.machines.store import MachineStore
from etabli.supervisor.notifications.push import Push
from etabli.supervisor.setup.errors import SetupError


def faults_of_stored_files(state: Path) -> Iterator[SetupError]:
    """Loads each file with the code that a start uses, and gives the errors that a start would meet."""
    for load in (Devices, HeldMessages, MachineStore, lambda state: Push(state, set, {})):
        try:
            load(state)
        except SetupError as error:
            yield error
