"""demo: the service and the real CLI, on the scripted model, in a scratch project and configuration."""

import functools
import shutil
import tempfile
from argparse import Namespace
from pathlib import Path

import trio

from etabli.ops.commands.serve import announce, claim, flags_of
from etabli.ops.doctor.for_page import Diagnosis
from etabli.ops.scripted import scenes
from etabli.ops.scripted.demo_model import play
from etabli.ops.scripted.environment import clean_environment
from etabli.ops.scripted.server import ScriptedModel
from etabli.ops.scripted.staging import PLACES_NEEDED, stage, write_repositories
from etabli.ops.version import VERSION
from etabli.protocol.events import Demo
from etabli.protocol.refusals import Refusal
from etabli.supervisor.logs import configure_logs
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.service import Service, stop_unsupervised
from etabli.supervisor.setup.address import Address
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.settings import Settings, load_settings


async def _refuse_reload() -> None:
    raise Refusal("reload_refused", "the demo's model would not survive it")


def _announce(home: Home, settings: Settings, projects: Path, address: Address) -> None:
    announce(home, settings, "The demo of Établi", address)
    print(f"Its projects are in {projects}\nCtrl+C stops the demo and deletes them.", flush=True)


def demo(options: Namespace) -> None:
    # The lines of twelve runs would push the address off a newcomer's terminal.
    configure_logs(only_trouble=True)
    home = Home.find().demo
    flags = flags_of(options)
    settings = load_settings(home.config_file, flags)
    # One port up, so that it can run beside the real service.
    if "port" not in flags and settings.port:
        settings = load_settings(home.config_file, flags | {"port": min(settings.port + 1, 65535)})
    _, listener = claim(home, settings)
    _forget_runs(home)
    with tempfile.TemporaryDirectory(prefix="etabli-demo-") as scratch, ScriptedModel(play) as model:
        scratch_home = Path(scratch).resolve()
        project = scenes.write_project(scratch_home)
        environment = Environment(clean_environment(scratch_home, model.port), home.state)
        variables = environment.variables | {"ETABLI_HOME": str(home.state)}
        diagnosis = Diagnosis(home.config_file, {*flags, "port"}, settings, variables)
        service = Service(
            home=home,
            settings=settings,
            listener=listener,
            version=VERSION,
            on_ready=functools.partial(_announce, home, settings, scratch_home),
            check_reload=_refuse_reload,
            environment=environment,
            diagnose=diagnosis.findings,
            reread=diagnosis.latest.reread,
            flags=flags,
            demo=Demo(str(project), tuple(scenes.SUGGESTED)),
        )
        in_worktrees = write_repositories(scratch_home, environment.variables)
        trio.run(_serve_and_stage, service, scratch_home, in_worktrees)
    _forget_runs(home)


async def _serve_and_stage(service: Service, folder: Path, in_worktrees: bool) -> None:
    async with trio.open_nursery() as nursery:
        if service.settings.max_sessions >= PLACES_NEEDED:
            nursery.start_soon(functools.partial(stage, service.home, folder, in_worktrees=in_worktrees))
        await service.run()
        nursery.cancel_scope.cancel()


def _forget_runs(home: Home) -> None:
    """Their project, their transcripts and their model went with the demo that opened them."""
    trio.run(stop_unsupervised, home)
    about_sessions = (path for path in home.state.iterdir() if path.is_dir() and path != home.runs)
    for folder in (*home.runs.iterdir(), *about_sessions):
        shutil.rmtree(folder, ignore_errors=True)
    for index in home.state.glob("history-*"):
        index.unlink()
