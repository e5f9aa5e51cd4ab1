"""The table of commands: all that a client can ask on the websocket.

Each class is a row. Its base class names the process that answers it, and carries the type of its reply.
Its docstring is its line in docs/reference/protocol.md, under its module's docstring. `make types` writes
that page's tables, and the web page's types. protocol/handlers.py joins a row to the function that carries
it out.
"""

import functools
import operator
from typing import Any

from etabli.protocol.commands import (
    branches,
    choices,
    devices,
    diagnostics,
    files,
    folders,
    groups,
    hub,
    index,
    machines,
    messages,
    review,
    runs,
    schedules,
    sessions,
    setup,
    shells,
    terminals,
)
from etabli.protocol.commands.base import *
from etabli.protocol.commands.branches import *
from etabli.protocol.commands.choices import *
from etabli.protocol.commands.devices import *
from etabli.protocol.commands.diagnostics import *
from etabli.protocol.commands.files import *
from etabli.protocol.commands.folders import *
from etabli.protocol.commands.groups import *
from etabli.protocol.commands.hub import *
from etabli.protocol.commands.index import *
from etabli.protocol.commands.machines import *
from etabli.protocol.commands.messages import *
from etabli.protocol.commands.review import *
from etabli.protocol.commands.runs import *
from etabli.protocol.commands.schedules import *
from etabli.protocol.commands.sessions import *
from etabli.protocol.commands.setup import *
from etabli.protocol.commands.shells import *
from etabli.protocol.commands.terminals import *

SECTIONS = (
    runs,
    messages,
    choices,
    schedules,
    terminals,
    shells,
    folders,
    setup,
    files,
    review,
    branches,
    groups,
    sessions,
    index,
    diagnostics,
    devices,
    machines,
    hub,
)

# The rows, in order: the commands that no other inherits from.
COMMANDS: tuple[type[Command[Any]], ...] = tuple(
    each
    for section in SECTIONS
    for each in vars(section).values()
    if isinstance(each, type)
    and issubclass(each, Command)
    and each.__module__ == section.__name__
    and not each.__subclasses__()
)
ClientCommand: Any = functools.reduce(operator.or_, COMMANDS)
