"""The service and its runs."""

from typing import Literal
from uuid import UUID

from etabli.protocol.agents import driver_of
from etabli.protocol.commands.base import (
    Files,
    Folders,
    Name,
    PathText,
    Prose,
    Reply,
    ServiceCommand,
    Variables,
)
from etabli.protocol.drivers import CAPABILITIES
from etabli.protocol.modes import Effort, Mode
from etabli.protocol.replies.agents import AgentOffer
from etabli.protocol.run import RequestTimeout, Run
from etabli.protocol.state import RunState

CONTINUE_TEXT = "Continue where you left off."


class Ping(ServiceCommand[None], frozen=True):
    """Does nothing."""


class Cancel(ServiceCommand[None], frozen=True):
    """Gives up the command of this connection that has the id `command`, if it [can be](#cancelling)."""

    command: int


class Reload(ServiceCommand[None], frozen=True):
    """Restarts the supervisor, and keeps the runs. The connection then closes."""


class ListRuns(ServiceCommand[list[Run]], frozen=True):
    """Lists the live runs, `all` those that are not archived, or the `archived`. The last two cover
    every machine, unless `here`."""

    which: Literal["live", "all", "archived"] = "live"
    here: bool = False


class WatchRuns(ServiceCommand[None], frozen=True):
    """Asks for a `runs` event, now and at each change."""


class WatchListing(ServiceCommand[None], frozen=True):
    """Asks for a `listing` event now, and a `listing_changed` at each change. With `everywhere`, they
    [cover every machine](#the-listing-of-every-machine)."""

    everywhere: bool = False


class ListAgents(ServiceCommand[list[AgentOffer]], frozen=True):
    """Lists the [agents](#other-agents) of this machine, installed or not. It starts none."""


class Opening(ServiceCommand[Reply], frozen=True):
    """The choices that a run is opened with."""

    folder: PathText
    resume: Name | None = None
    fork: bool = False
    mode: Mode | None = None
    model: Name | None = None
    trust: bool = False
    terminal: bool = False
    worktree: Name | None = None
    before: Name | None = None
    agreed: tuple[Name, ...] | None = None
    driver: Name | None = None
    new_worktree: bool = False
    effort: Effort | None = None
    extra_folders: Folders = ()
    variables: Variables = {}
    base: Name | None = None
    continue_after_limit: bool | None = None
    request_timeout: RequestTimeout | None = None
    budget: float | None = None
    # None means no sandbox, unless the session to resume or fork had one.
    sandbox: bool | None = None
    # None means Claude Code, unless the session to resume is another agent's.
    agent: Name | None = None

    @property
    def chosen_driver(self) -> str:
        return self.driver or driver_of(self.agent, terminal=self.terminal)

    @property
    def marks_trusted(self) -> bool:
        """Whether the consent given is also written to the agent's own list of trusted folders."""
        in_worktree = bool(self.worktree) or self.new_worktree
        return self.trust and ("own_trust" in CAPABILITIES[self.chosen_driver] or in_worktree)


class Open(Opening[Run], frozen=True):
    """Opens a run, unless the folder needs [consent](#consent). `worktree` names a branch, for which a new
    worktree is made; `new_worktree` chooses the name; `base` is where either starts. With `fork`, `before` is
    a prompt's id: the copy holds what came before it.
    `agent` is a name that `list_agents` gives.
    If `driver` names a [driver](#drivers-and-capabilities), `terminal` is ignored."""


class Starting(Opening[Reply], frozen=True):
    """An opening, with the first message."""

    text: Prose = ""
    prompt: UUID | None = None
    images: tuple[Name, ...] = ()
    files: Files = ()


class Start(Starting[Run], frozen=True):
    """Opens a run and sends it a message, [making room or waiting for it](#lasting-runs). Under the same
    `prompt`, a retry gives the same run. `new_worktree` names the branch after the message."""


class Show(ServiceCommand[RunState], frozen=True):
    """Gives the run's [state](#state). This neither wakes it nor keeps it awake."""

    run: Name


class Watch(ServiceCommand[None], frozen=True):
    """[Follows the run](#following-a-run): a `snapshot` comes, then `patches`. That keeps it awake, unless
    `passive`. Sent again with another `passive`, it changes only that."""

    run: Name
    passive: bool = False


class Unwatch(ServiceCommand[None], frozen=True):
    """Stops following the run."""

    run: Name


class Stop(ServiceCommand[Run], frozen=True):
    """Stops the run, and answers once its processes are gone. From then on only `wake` wakes it."""

    run: Name


class Sleep(ServiceCommand[Run], frozen=True):
    """As `stop`, but the next message wakes the run."""

    run: Name


class Wake(ServiceCommand[Run], frozen=True):
    """Wakes a run that is asleep, was stopped or has failed. It answers once the run is awake, or is waiting
    for a place. If the run has an `obstacle`, `folder` gives it another folder, and `anew` a new session."""

    run: Name
    trust: bool = False
    agreed: tuple[Name, ...] | None = None
    folder: PathText | None = None
    anew: bool = False


class Continue(ServiceCommand[None], frozen=True):
    """Takes up a turn that was cut or went wrong, by sending `text` ahead of the queue. If the agent never
    got that turn's message, the queue just goes on. For any other outcome it does nothing."""

    run: Name
    text: Prose = CONTINUE_TEXT


class Archive(ServiceCommand[Run], frozen=True):
    """Ends the run's processes, and takes it off the list."""

    run: Name


class Unarchive(ServiceCommand[Run], frozen=True):
    """Puts an archived run back on the list."""

    run: Name


class Move(ServiceCommand[Run], frozen=True):
    """Goes on with the session in a new run, into a terminal or out of one. If the new run would be refused,
    the old one goes on. A `stop` in between calls the move off."""

    run: Name
    trust: bool = False
    agreed: tuple[Name, ...] | None = None
