"""Tells a person that a command has left out their other machines. It needs no service."""

import contextlib
import sys
from argparse import Namespace

from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import Home


def has_machines() -> bool:
    from etabli.supervisor.machines.store import MachineStore

    with contextlib.suppress(SetupError):
        return bool(MachineStore(Home.find().state).rows(0))
    return False


def tell_if_left_out(options: Namespace) -> None:
    if options.machine is None and not options.json and has_machines():
        sys.stdout.flush()
        print("That is this machine alone; add `--machine all` for the others.", file=sys.stderr)
