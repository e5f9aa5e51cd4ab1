"""The supervisor from its start to its end."""

import functools
import gc
import os
import signal
import socket
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import structlog
import trio

from etabli.protocol.commands import PROTOCOL_VERSION, Open
from etabli.protocol.events import Demo, Welcome
from etabli.protocol.features import FEATURES
from etabli.protocol.handlers import Handlers
from etabli.protocol.private.config import CONFIG_VARIABLE
from etabli.supervisor import systemd
from etabli.supervisor.access.authenticator import Authenticator, Identity
from etabli.supervisor.access.devices import Devices
from etabli.supervisor.commands.branches import BranchCommands
from etabli.supervisor.commands.changes import ChangeCommands
from etabli.supervisor.commands.client import Client
from etabli.supervisor.commands.devices import DeviceCommands
from etabli.supervisor.commands.diagnostics import DiagnosticCommands
from etabli.supervisor.commands.folders import FolderCommands
from etabli.supervisor.commands.groups import GroupCommands, KeepCommands, ReviewCommands
from etabli.supervisor.commands.hub import HeldCommands, ListingCommands, PlaceCommands
from etabli.supervisor.commands.machines import MachineCommands
from etabli.supervisor.commands.messages import MessageCommands
from etabli.supervisor.commands.previews import PreviewCommands
from etabli.supervisor.commands.runs import RunCommands
from etabli.supervisor.commands.schedules import ScheduleCommands
from etabli.supervisor.commands.settings import SettingsCommands
from etabli.supervisor.commands.shells import ShellCommands
from etabli.supervisor.gateway.accepting import raise_descriptor_limit
from etabli.supervisor.gateway.assets import Assets
from etabli.supervisor.gateway.connection import serve_socket
from etabli.supervisor.gateway.forwarding import Forwarding
from etabli.supervisor.gateway.http import Gateway
from etabli.supervisor.gateway.origins import OriginCheck
from etabli.supervisor.gateway.preview_proxy import PreviewProxy
from etabli.supervisor.gateway.tls import load_certificate, unencrypted
from etabli.supervisor.hub.credentials import CredentialsWatch
from etabli.supervisor.hub.hub import Hub
from etabli.supervisor.hub.places import OwnPlaces
from etabli.supervisor.hub.previews import RemotePreviews
from etabli.supervisor.jobs.table import JobTable
from etabli.supervisor.machines.table import MachineTable
from etabli.supervisor.notifications.delivery import Delivery
from etabli.supervisor.notifications.logbook import Logbook
from etabli.supervisor.notifications.notifier import Notifier
from etabli.supervisor.notifications.push import Push
from etabli.supervisor.previews.addresses import PreviewAddresses
from etabli.supervisor.previews.table import PreviewTable
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.runs.surroundings import Surroundings
from etabli.supervisor.runs.table import RunTable
from etabli.supervisor.schedules.after_limit import AfterLimit
from etabli.supervisor.schedules.run_client import RunClient
from etabli.supervisor.schedules.scheduler import Scheduler
from etabli.supervisor.setup.address import Address
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.settings import Settings

log = structlog.get_logger()

# Only "stop" ends the runs. After the other two, they wait for the next supervisor.
Exit = Literal["stop", "reload", "hang_up"]

# For the last replies and snapshots to reach their clients.
_FAREWELL_SECONDS = 0.05
_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


@dataclass
class Service:
    """Whoever makes one holds the home's lock."""

    home: Home
    settings: Settings
    listener: socket.socket
    version: str
    on_ready: Callable[[Address], None]
    # Raises a refusal if the service would not come back from a reload.
    check_reload: Callable[[], Awaitable[None]]
    environment: Environment
    # Gives the findings of `etabli doctor` as JSON, given the settings in force.
    diagnose: Callable[[Settings], Awaitable[bytes]]
    # Gives the settings as they are now, for those that need no reload.
    reread: Callable[[], Settings]
    config_fault: Callable[[], str] = str
    # The settings that were given as flags.
    flags: Collection[str] = ()
    demo: Demo | None = None
    is_reload: bool = False

    @property
    def _config_to_write(self) -> Path:
        """The demo reads the person's settings, and changes only a file of its scratch home."""
        return self.environment.home / "config.toml" if self.demo else self.home.config_file

    async def run(self) -> Exit:
        raise_descriptor_limit()
        self._exit: Exit | None = None
        self._exiting = trio.Event()
        self._assets = Assets()
        self.environment.variables[CONFIG_VARIABLE] = str(self.home.config_file)
        address = Address(host=self.settings.host, port=self.listener.getsockname()[1], pid=os.getpid())
        if self.home.has_damaged_secret():
            log.warning("the secret is damaged and is made again: `etabli url` signs a browser back in")
        authenticator = Authenticator(self.home.ensure_secret(), Devices(self.home.state))
        url, variables = self.settings.public_url or address.url, self.environment.variables
        push = Push(self.home.state, authenticator.holders, variables)
        certificate = load_certificate(self.settings)
        self.home.note_stop(is_stopped=False)
        try:
            self.home.publish(address)
        except SetupError as error:
            # Without the file, the `etabli` command finds this process by its lock.
            log.warning("address not saved", error=str(error))
        with trio.open_signal_receiver(*_SIGNALS) as signals:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
            async with trio.open_nursery() as nursery:
                runs = RunTable(Surroundings(self.home.runs, self.settings, self.environment, nursery))
                nursery.start_soon(systemd.feed_watchdog)
                self._folders = FolderCommands(runs, self.environment)
                nursery.start_soon(self._folders.projects.serve)
                delivery = Delivery(push, Logbook(self.home.state), self.settings, url, variables, nursery)
                notifier = Notifier(delivery.send, self.home.state)
                runs.around.reread, runs.around.is_demo = self.reread, bool(self.demo)
                runs.around.config_fault = self.config_fault
                runs.around.observe = notifier.observe
                runs.around.note_wait_for_place = notifier.note_wait_for_place
                await runs.adopt(is_reload=self.is_reload)
                jobs = JobTable(runs)
                jobs.adopt()
                client = RunClient(runs, self._folders.projects)
                scheduler = Scheduler(self.home.state, client, delivery.send, nursery)
                scheduler.adopt()
                nursery.start_soon(AfterLimit(client, scheduler, delivery.send).serve)
                nursery.start_soon(notifier.serve)
                nursery.start_soon(self._obey_signals, signals, runs, nursery)
                origins = OriginCheck(address, self.settings.public_url)
                previewed_at = PreviewAddresses(self.settings, origins.own_origins(), origins.public_origin)
                proxy = PreviewProxy(self.settings.host, certificate, authenticator, nursery)
                previews = PreviewTable(runs, previewed_at, proxy.listen, address.port)
                self._machines = machines = MachineTable(self.home.state, self.version, variables, nursery)
                hub = Hub(self.home.state, runs, machines, delivery.pass_on)
                machines.followers.append(CredentialsWatch().follow)
                messages = MessageCommands(runs)
                branches = BranchCommands(runs, jobs, previews, self._folders.projects)
                handlers = Handlers(
                    MachineCommands(machines),
                    ListingCommands(runs, hub),
                    HeldCommands(hub),
                    PlaceCommands(OwnPlaces(runs, self._folders.projects), hub),
                    RunCommands(runs),
                    messages,
                    ScheduleCommands(runs, scheduler),
                    ShellCommands(runs, self._folders.projects),
                    PreviewCommands(runs, previews, RemotePreviews(hub, previews)),
                    branches,
                    GroupCommands(runs, messages),
                    ReviewCommands(runs, self._folders.projects),
                    KeepCommands(runs, branches, self._folders.projects),
                    self._folders,
                    ChangeCommands(runs, self._folders.projects),
                    DiagnosticCommands(
                        runs, self.environment, lambda: self.diagnose(runs.around.settings), self._reload
                    ),
                    SettingsCommands(runs.around, self._config_to_write, self.flags),
                    DeviceCommands(
                        authenticator,
                        notifier,
                        delivery,
                        hub.looks,
                        url,
                        is_public=bool(self.settings.public_url),
                    ),
                )
                new_client = functools.partial(Client, runs)
                welcome = functools.partial(self._welcome, runs)
                sockets = functools.partial(serve_socket, authenticator, welcome, new_client, handlers)
                gateway = Gateway(
                    origins,
                    self._assets,
                    sockets,
                    certificate,
                    previewed_at.frame_sources(),
                    lambda stream, name: sockets(stream, functools.partial(Forwarding, machines, name)),
                )
                machines.start()
                nursery.start_soon(gateway.serve_port, self.listener)
                self._announce(address, runs)
                await self._exiting.wait()
                await scheduler.close()
                await runs.close()
                await trio.sleep(_FAREWELL_SECONDS)
                if self._exit == "stop":
                    await runs.stop_all("shutdown")
                    await jobs.stop_all()
                    await trio.sleep(_FAREWELL_SECONDS)
                nursery.cancel_scope.cancel()
            if self._exit == "reload":
                # Blocked signals stay pending across the exec, so the new supervisor gets them.
                signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
        assert self._exit is not None
        if self._exit == "stop":
            self.home.withdraw()
            self.home.note_stop(is_stopped=True)
        log.info("leaving", how=self._exit)
        return self._exit

    def _announce(self, address: Address, runs: RunTable) -> None:
        # The objects made so far are never freed, so the garbage collector need not walk them.
        gc.freeze()
        log.info("listening", url=address.url, adopted=len(runs.live()))
        if exposure := unencrypted(self.settings):
            log.warning(f"{exposure} without TLS: the network can read the secret and all else")
        systemd.notify("READY=1", f"STATUS=Listening on {address.url}")
        self.on_ready(address)

    async def _obey_signals(self, signals: AsyncIterator[int], runs: RunTable, nursery: trio.Nursery) -> None:
        async for number in signals:
            # The demo's model lives in this process, so its runs cannot outlive it.
            if number == signal.SIGHUP and not self.demo:
                self._exit = self._exit or "hang_up"
            else:
                self._exit = "stop"
                systemd.notify("STOPPING=1")
                nursery.start_soon(runs.stop_all, "shutdown")
            self._exiting.set()

    async def _reload(self) -> None:
        await self.check_reload()
        if self._exit is None:
            self._exit = "reload"
            systemd.notify("RELOADING=1", f"MONOTONIC_USEC={time.monotonic_ns() // 1000}")
            self._exiting.set()

    def _welcome(self, runs: RunTable, identity: Identity) -> Welcome:
        return Welcome(
            protocol=PROTOCOL_VERSION,
            version=self.version,
            pid=os.getpid(),
            page=self._assets.build,
            now=time.time(),
            home=str(self.environment.home),
            max_runs=runs.around.settings.max_sessions,
            folder_dialog=self._folders.dialog.exists(),
            demo=self.demo,
            notifies=bool(self.settings.notify_command),
            device=identity.device.id if identity.device else None,
            credential=identity.credential,
            choices=Open.__struct_fields__,
            features=FEATURES,
            instance=self._machines.instance,
        )


async def stop_unsupervised(home: Home) -> None:
    """Adopts the runs that no supervisor has, only to stop them. The caller holds the home's lock."""
    async with trio.open_nursery() as nursery:
        runs = RunTable(Surroundings(home.runs, Settings(), Environment(os.environ, home.state), nursery))
        runs.around.is_closed = True
        await runs.adopt()
        await runs.stop_all("stopped")
        nursery.cancel_scope.cancel()
