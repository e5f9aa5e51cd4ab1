"""Another machine, as its hub knows it."""

from typing import Literal

from msgspec import Struct

from etabli.protocol.features import Feature
from etabli.protocol.refusals import Problem

Step = Literal["looking", "packing", "copying", "installing", "starting"]


class Machine(Struct, frozen=True, kw_only=True):
    name: str
    destination: str
    ssh_config: str | None = None
    program: str | None = None
    # It stays `unreachable` while the hub tries again by itself.
    state: Literal["connected", "connecting", "unreachable"]
    # When it took that state.
    since: float
    # What is under way, while it is added or upgraded.
    step: Step | None = None
    # Why it is out of reach or, while it is connected, why it can do no work.
    problem: Problem | None = None
    # The fields below keep their last known values while the machine is out of reach.
    version: str | None = None
    # The hub's features that it does not have.
    lacks: tuple[Feature, ...] = ()
    max_runs: int = 0
    awake: int = 0
    # How many of its schedules have paused by themselves.
    stuck_schedules: int = 0
    home: str = ""
