"""url, stop and reload."""

import contextlib
import os
from argparse import Namespace

from etabli.ops.client.connection import Client, TooOld, connect, served_home
from etabli.ops.client.reloading import reload_service
from etabli.ops.output.alerts import warn
from etabli.protocol.commands import CloseShell, ListRuns, ListShells, Show, Stop
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Alert
from etabli.protocol.thread import Notice
from etabli.supervisor.setup.home import Home


async def url(options: Namespace) -> None:
    async with connect() as client:
        print(client.sign_in_url)


async def stop(options: Namespace) -> None:
    if options.all and options.machine:
        async with connect(machine=options.machine) as client:
            await _stop_everything(client)
    elif options.all:
        home = Home.find()
        await _stop_all(home)
        # A demo that runs beside the real service is a separate instance, and is left alone.
        if served_home().state == home.demo.state or not home.demo.is_served():
            await _stop_all(home.demo)
    else:
        async with connect(run=options.run, machine=options.machine) as client:
            await _stop_runs(client, [options.run])


async def _stop_runs(client: Client, runs: list[str]) -> None:
    await client.call_all([Stop(run) for run in runs])
    for run in runs:
        # The service keeps a limited number of ended runs, and may have dropped this one.
        with contextlib.suppress(Refusal):
            for item in (await client.call(Show(run))).thread:
                if isinstance(item, Notice) and item.code == "not_stored":
                    warn(Alert("not_stored", item.subject))


async def _stop_everything(client: Client) -> None:
    await _stop_runs(client, [run.run for run in await client.call(ListRuns())])
    # A service of an earlier release knows no shells.
    with contextlib.suppress(Refusal, TooOld):
        await client.call_all([CloseShell(each.shell) for each in await client.call(ListShells())])


async def _stop_all(home: Home) -> None:
    if home.is_served():
        async with connect(home) as client:
            await _stop_everything(client)
    elif home.runs.is_dir():
        from etabli.supervisor.logs import silence_logs
        from etabli.supervisor.service import stop_unsupervised

        silence_logs()
        lock = home.lock()
        await stop_unsupervised(home)
        os.close(lock)


async def reload(options: Namespace) -> None:
    home = served_home()
    await reload_service(home)
    async with connect(home) as client:
        runs = await client.call(ListRuns())
    print(f"Reloaded Établi {client.welcome.version}. Live runs kept: {len(runs)}.")
