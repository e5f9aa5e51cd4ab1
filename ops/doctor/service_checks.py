"""Checks of the running service, its port, and systemd or launchd."""

from etabli.ops.client.connection import connect
from etabli.ops.errors import CommandError
from etabli.ops.services.manager import Manager, ManagerError
from etabli.ops.version import VERSION
from etabli.protocol.commands import ListRuns
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.diagnostics import Finding
from etabli.protocol.replies.machines import Machine
from etabli.supervisor.gateway.listener import listen
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.settings import Settings


async def check_service(home: Home, settings: Settings) -> list[Finding]:
    if not home.is_served():
        return [_check_port(settings), Finding("Service", "Not running. `etabli serve` starts it.")]
    address = home.address()
    try:
        home.secret()
    except SetupError as error:
        fact, _, remedy = str(error).partition("; ")
        return [Finding("Service", f"{fact.removesuffix('.')}.", remedy or "Delete it, and restart Établi.")]
    try:
        async with connect(home) as client:
            runs = await client.call(ListRuns())
            machines = await client.machines()
    except (CommandError, Refusal, SetupError):
        victim = f"`kill -9 {address.pid}`" if address else "Kill it"
        return [
            Finding(
                "Service", "It is running but does not answer.", f"{victim}, then start it: its runs live on."
            )
        ]
    findings = [
        Finding("Port", f"{client.address.port}, held by Établi"),
        Finding(
            "Service", f"Running at {client.address.url} (pid {client.address.pid}). Live runs: {len(runs)}."
        ),
    ]
    if client.welcome.version != VERSION:
        fact = f"{client.welcome.version} is running, and {VERSION} is installed."
        findings.append(Finding("Version", fact, "Run `etabli reload`."))
    for run in runs:
        if run.trouble:
            remedy = f"`etabli stop {run.run}`, then resume its session."
            findings.append(Finding("Run", f"{run.run}: {run.trouble.replace('_', ' ')}.", remedy))
    return [*findings, *map(_check_machine, machines)]


def _check_machine(machine: Machine) -> Finding:
    name = machine.name
    if machine.state == "unreachable":
        return Finding("Machine", f"{name} is out of reach.", "`etabli machine ls` says why.")
    if machine.problem:
        return Finding("Machine", f"{name} can do no work.", "`etabli machine ls` says why.")
    if machine.lacks:
        return Finding("Machine", f"{name} has an older Établi.", f"Run `etabli machine upgrade {name}`.")
    if machine.state == "connecting":
        return Finding("Machine", f"{name} is connecting.")
    return Finding("Machine", f"{name} is connected, with Établi {machine.version}.")


def _check_port(settings: Settings) -> Finding:
    try:
        listen(settings.host, settings.port, None).close()
    except SetupError as error:
        return Finding("Port", str(error).partition(";")[0], "Free it, or set host or port in config.toml.")
    return Finding("Port", f"{settings.port} is free" if settings.port else "Any free one")


def check_manager(manager: Manager) -> Finding:
    if not manager.file.exists():
        return Finding(manager.name, "Not installed. `etabli service install` starts Établi at each login.")
    try:
        if manager.is_active():
            return Finding(manager.name, f"Active, from {manager.file}")
    except ManagerError as error:
        return Finding(
            manager.name, f"Installed, but {error}.", "Log in on a full session, or use `etabli serve`."
        )
    remedy = f"Read its log ({manager.logs}), then run `etabli service install` again."
    return Finding(manager.name, "Installed, but not running.", remedy)
