"""The record from which a new run starts."""

import time
import uuid
from pathlib import Path

from etabli.protocol.commands import Open
from etabli.protocol.drivers import CAPABILITIES
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import Launch, Record
from etabli.protocol.state import Run
from etabli.supervisor.processes.worker import sweep_command
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.setup.settings import Settings


def first_record(
    id: str, command: Open, cwd: Path, settings: Settings, registry: Path, after: RunActor | None = None
) -> Record:
    forks = command.fork and command.resume is not None
    launch = Launch(
        resume=command.resume,
        fork=forks,
        before=command.before,
        new_session=str(uuid.uuid4()) if forks or not command.resume else None,
        mode=command.mode,
        trust=command.trust or bool(after and after.record.launch.trust),
        agreed=command.agreed,
        predecessor=after.id if after else None,
        began_at=(after.record.launch.began_at or after.run.opened_at) if after else None,
        mark_trusted=command.marks_trusted,
        worktree=command.worktree,
        cli_path=settings.cli_path,
        idle_timeout=settings.idle_timeout,
        request_timeout=settings.request_timeout,
        sweep=sweep_command(id, registry),
    )
    capabilities = CAPABILITIES[command.chosen_driver]
    run = Run(
        run=id,
        cwd=str(cwd),
        opened_at=time.time(),
        driver=command.chosen_driver,
        capabilities=capabilities,
        terminal="screen" in capabilities,
        model=command.model or None,
        session=None if forks else command.resume,
        forked_from=command.resume if forks else None,
        forked_before=command.before,
        resumed=bool(command.resume),
    )
    return Record(launch=launch, summary=Summary(run), registry=str(registry))
