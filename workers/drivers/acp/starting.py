"""The steps of an agent's start, and the words for each way in which it can fail."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import trio

from etabli.protocol.agents import AgentKind
from etabli.protocol.limits import AGENT_START_SECONDS
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Caveat
from etabli.protocol.state import Alert
from etabli.workers.drivers.acp import schema
from etabli.workers.drivers.acp.consent import check_consent
from etabli.workers.drivers.acp.inbox import Inbox
from etabli.workers.drivers.acp.peer import RpcError
from etabli.workers.drivers.acp.process import environment_of
from etabli.workers.drivers.acp.profiles.profile import Profile, Start
from etabli.workers.drivers.acp.session import Session
from etabli.workers.run.driver import Host
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import AlertRaised


class StartError(Exception):
    """Its message is the cause of the run's failure."""


async def prepare(host: Host, kind: AgentKind, profile: Profile) -> tuple[Start, tuple[Caveat, ...]]:
    folder, scratch = Path(host.live.state.run.cwd), host.folder.driver_files
    env = environment_of(host.live.state.run, host.launch.variables)

    def read_project() -> tuple[Start, tuple[Caveat, ...]]:
        check_consent(profile, host.launch, folder)
        scratch.mkdir(mode=0o700, exist_ok=True)
        return profile.start(kind.command, env, folder, scratch), profile.caveats(folder, env)

    # Searching the project's files can take seconds.
    return await trio.to_thread.run_sync(read_project, abandon_on_cancel=True)


async def open_session(session: Session, kind: AgentKind, live: LiveState, earlier: str | None) -> str | None:
    """Gives the agent's reason, which can be empty, if it could not take up the `earlier` session."""
    await session.initialize()
    if (version := session.agent.protocol_version) != schema.VERSION:
        title, ours = kind.title, schema.VERSION
        raise StartError(f"{title} speaks version {version} of the Agent Client Protocol, not version {ours}")
    reason = await session.take_up(earlier, live.state.run) if earlier else None
    if not session.id:
        await session.open_new(live.state.run)
    if live.state.run.extra_folders and not session.takes_folders:
        live.apply(AlertRaised(Alert("no_extra_folders", "")))
    return reason


@contextlib.contextmanager
def explaining_spawn(kind: AgentKind) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise StartError(refusal) from refusal
    except OSError as error:
        raise StartError(f"{kind.title} could not be started: {error.filename}: {error.strerror}") from error


@contextlib.contextmanager
def explaining_opening(kind: AgentKind, session: Session, inbox: Inbox) -> Iterator[None]:
    """Also bounds the time that the opening can take."""
    try:
        with trio.fail_after(AGENT_START_SECONDS):
            yield
    except trio.TooSlowError as error:
        cause = f"{kind.title} did not answer within {AGENT_START_SECONDS} seconds"
        raise StartError(inbox.with_garbled(cause)) from error
    except RpcError as error:
        raise StartError(_why_refused(kind, session, error)) from error


def _why_refused(kind: AgentKind, session: Session, error: RpcError) -> str:
    if error.code != schema.NOT_SIGNED_IN:
        return f"{kind.title} refused to start: {error}"
    if kind.sign_in:
        return f"{kind.title} is not signed in. Run `{kind.sign_in}` in a terminal on its machine"
    ways = "; ".join(each.description or each.name for each in session.agent.auth_methods) or error
    return f"{kind.title} is not signed in. It says: {ways}"
