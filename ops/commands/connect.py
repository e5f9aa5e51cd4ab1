"""connect: what a hub runs on this machine, through ssh."""

import os
from argparse import Namespace

import trio

from etabli.ops.client.far_end import serve_hub
from etabli.ops.errors import CommandError
from etabli.ops.services.detached import ensure_served
from etabli.supervisor.machines.wire import Wire
from etabli.supervisor.setup.home import Home


def connect(options: Namespace) -> None:
    if os.isatty(0) or os.isatty(1):
        raise CommandError("This command is for a hub to run; there, `etabli machine add` adds this machine.")
    home = Home.find()
    ensure_served(home, even_if_stopped=options.start)
    home.secret()  # Raises now if the secret is damaged. Later, a channel could only close without a reason.
    trio.run(serve_hub, Wire(0, 1), home)
