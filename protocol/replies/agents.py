"""The agents that a run can be opened with."""

from msgspec import Struct

from etabli.protocol.drivers import Capability
from etabli.protocol.modes import Mode
from etabli.protocol.run import Caveat


class AgentOffer(Struct, frozen=True, kw_only=True):
    # What `open` takes as its `agent`.
    name: str
    title: str
    # Whether its program was found. Whether it is signed in is only known once it has started.
    available: bool
    # The program, without its arguments, which can be secrets. Empty for the agent that comes with Établi.
    program: str = ""
    # Commands for a person to run. Each is empty if it is not known.
    install: str = ""
    sign_in: str = ""
    # What a new run of this agent is assumed to have. Once the agent has started, it may show fewer modes and
    # capabilities.
    driver: str
    capabilities: tuple[Capability, ...]
    modes: tuple[Mode, ...]
    caveats: tuple[Caveat, ...] = ()
