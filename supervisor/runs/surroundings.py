"""What all the runs of a service share."""

import functools
from collections.abc import Callable
from pathlib import Path

import trio
from msgspec.structs import replace

from etabli.protocol.drivers import FORKED_APART
from etabli.protocol.private.pipe import Summary
from etabli.protocol.run import Run
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.processes.on_demand import OnDemandProcess
from etabli.supervisor.runs.crowd import Crowd
from etabli.supervisor.runs.places import Places
from etabli.supervisor.setup.agents import Agents
from etabli.supervisor.setup.settings import Settings

_FORK_PARENT = "etabli.workers.fork_parent"


class Surroundings:
    def __init__(
        self, folder: Path, settings: Settings, environment: Environment, nursery: trio.Nursery
    ) -> None:
        self.folder = folder
        self.settings = settings
        self.environment = environment
        self.nursery = nursery
        self.history = Helper("etabli.workers.helpers.history", "transcripts", environment)
        self.renamer = Helper("etabli.workers.helpers.renaming", "transcripts", environment)
        self.fork_parent = OnDemandProcess(_FORK_PARENT, environment)
        self._fork_parents = {
            driver: OnDemandProcess(_FORK_PARENT, environment, arguments=(driver,)) for driver in FORKED_APART
        }
        self.places = Places(lambda: self.settings.max_sessions)
        self.crowd = Crowd()
        # Each is given a run's id, and what the listing said of it before it changed.
        self.listeners: set[Callable[[str, Run | None], None]] = set()
        self.observe: Callable[[Summary], None] = lambda _: None
        self.note_wait_for_place: Callable[[], None] = lambda: None
        # Gives every run, even those that are still opening.
        self.every_run: Callable[[], list[Run]] = list
        # Gives the settings as config.toml has them now.
        self.reread: Callable[[], Settings] = lambda: self.settings
        # Says what is wrong with config.toml, if the last `reread` had to keep the earlier settings.
        self.config_fault: Callable[[], str] = str
        # The service is stopping or reloading, and no worker starts any more.
        self.is_closed = False
        # Only Claude Code is on the demo's scripted model: another agent would go online.
        self.is_demo = False
        nursery.start_soon(self.history.serve)
        nursery.start_soon(self.renamer.serve)
        for parent in (self.fork_parent, *self._fork_parents.values()):
            nursery.start_soon(parent.keep, functools.partial(self._has_workers, parent))

    def fork_parent_of(self, run: Run) -> OnDemandProcess:
        return self._fork_parents.get(run.driver, self.fork_parent)

    def _has_workers(self, parent: OnDemandProcess) -> bool:
        return any(self.fork_parent_of(actor.run) is parent for actor in self.places.actors())

    def present_settings(self) -> Settings:
        return replace(self.settings, cli_path=self.reread().cli_path)

    def agents(self) -> Agents:
        commands, variables = self.reread().agents, self.environment.variables
        return Agents(commands, variables, only_default=self.is_demo, config_fault=self.config_fault())
