"""A run as one row of the list, which is all that the supervisor keeps of it in memory.

Times are seconds since the epoch.
"""

from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from etabli.protocol.drivers import (
    DEFAULT_AGENT,
    DEFAULT_TITLE,
    FIRST_CAPABILITIES,
    Capability,
    driver_named_by,
    with_untold,
)
from etabli.protocol.modes import MODES, Effort, Mode, check_mode_among
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.setup import Setup

Status = Literal["ready", "working", "waiting", "ended", "failed"]

# How the work has come out, once the agent is no longer at it. `asked` means that a request is pending, or
# that the agent's last words were a question.
Outcome = Literal["done", "asked", "error", "limited", "expired", "interrupted", "failed", "over_budget"]

# Costs in dollars are rounded to this many decimals, so that sums and differences gather no float error.
COST_DIGITS = 6

# In seconds.
RequestTimeout = float | Literal["never"]

# A terminal run has `exited` when its CLI was told to leave from the keyboard.
StopReason = Literal["stopped", "idle", "shutdown", "moved", "rewound", "exited"]
FailureReason = Literal["cli_not_started", "cli_died", "worker_died"]
FAILURE_REASONS: tuple[FailureReason, ...] = get_args(FailureReason)

Trouble = Literal["worker_hung", "cli_hung", "other_version"]

# In order of force: interrupt and close the CLI's input, SIGTERM, SIGKILL.
StopStep = Literal["close", "terminate", "kill"]


class Ending(Struct, frozen=True):
    reason: StopReason | FailureReason
    at: float
    # The step that ended the process, when one was needed.
    step: StopStep | None = None
    cause: str = ""
    # The end of what the worker and the CLI wrote to stderr.
    output: str = ""

    @property
    def is_clean(self) -> bool:
        """Whether the CLI exited in good order. It has then ended its tools and removed its own files."""
        return self.reason not in FAILURE_REASONS and self.step != "kill"


class Caveat(Struct, frozen=True):
    """What a person must know of an agent before their first message."""

    # `may_not_ask`: nothing can make it ask before it runs a tool. `unasked`: it asks, except for `subject`.
    code: Literal["may_not_ask", "unasked"]
    subject: str = ""


class Run(Struct, frozen=True, kw_only=True):
    run: str
    session: str | None = None
    cwd: str
    state: Status = "ready"
    mode: Mode = "default"
    worker_pid: int | None = None
    cli_pid: int | None = None
    opened_at: float
    driver: str = ""
    capabilities: tuple[Capability, ...] = ()
    # For clients of the first release, which know no `driver`.
    terminal: bool = False
    # The branch of the worktree that was made for it.
    worktree: str | None = None
    # What that branch started from and is to be merged into: a branch, a remote one, a tag or a commit's id.
    base: str | None = None
    # The commit at which the base was then.
    base_commit: str | None = None
    # The first of its ten ports, which its processes find in ETABLI_PORT.
    port: int | None = None
    # None unless a worktree was made for it that needed more than a moment to be ready.
    setup: Setup | None = None
    # The worktree that a resumed session was working in. It is cleared once the CLI has started and gone back
    # there.
    returns_to: str | None = None
    title: str = ""
    model: str | None = None
    # Until the CLI has spoken, `mode` and `model` are only what it will be asked for.
    confirmed: bool = False
    resumed: bool = False
    forked_from: str | None = None
    # The id of the prompt of that session at which the copy stops. That prompt is not in the copy.
    forked_before: str | None = None
    # The ids of its pending requests.
    asking: tuple[str, ...] = ()
    # How many timers its agent has set. They live in the CLI's process, so the run is not put to sleep for
    # being idle.
    timers: int = 0
    stopping: bool = False
    trouble: Trouble | None = None
    ending: Ending | None = None

    agent: str = DEFAULT_AGENT
    # The agent's name for people. Workers and records from before there were other agents lack it.
    agent_title: str = ""
    # Those that `set_mode` takes.
    modes: tuple[Mode, ...] = MODES
    caveats: tuple[Caveat, ...] = ()
    # None for the machine of the service that lists it.
    machine: str | None = None
    # The id of the first run of this piece of work. A move or a rewind keeps it, and `listed_at` too.
    work: str = ""
    listed_at: float = 0
    # The same for the runs that one prompt has started, and for their reviewers. It is the `work` of the
    # first of those runs.
    group: str | None = None
    # The `work` whose diff it was given to review.
    reviews: str | None = None
    # The run that has replaced it, after a move or a rewind. This one is then on no list.
    successor: str | None = None
    # The root of its repository's main checkout, or its folder if it is in none.
    repository: str = ""
    # A person chose the title, so the agent's own no longer replaces it.
    named: bool = False
    # None leaves it to the agent's settings.
    effort: Effort | None = None
    # A model that was chosen, and that the session does not remember yet.
    next_model: str | None = None
    extra_folders: tuple[str, ...] = ()
    # Its commands write only in its folders, and none of its tools can reach the service.
    sandbox: bool = False
    # The names of the variables that it was given. Their values can be secrets.
    variables: tuple[str, ...] = ()
    # None leaves each of these two to the service's settings.
    continue_after_limit: bool | None = None
    request_timeout: RequestTimeout | None = None
    # In US dollars: its spending cap, and what its agent has spent since the work began.
    budget: float | None = None
    spent: float = 0
    # The models that it has used and whose price the agent could only guess.
    unpriced: tuple[str, ...] = ()

    # It has no process, and a message wakes it. A run that was stopped or has failed is not asleep.
    asleep: bool = False
    archived: bool = False
    # Since when it has waited for a place under the cap.
    waits_since: float | None = None
    # Why it cannot wake as it is.
    obstacle: Problem | None = None

    # None while it works, and before its first turn.
    outcome: Outcome | None = None
    # When the limit of a `limited` run resets, if that is known.
    resets_at: float | None = None
    # For a `limited` run that will go on by itself: when it will, when that was decided, and how many tries
    # it has made in a row.
    continues_at: float | None = None
    continues_since: float = 0
    limit_tries: int = 0
    # While it is `over_budget`: the outcome that it would have without its cap.
    own_outcome: Outcome | None = None
    # Its cap has stopped work that was under way. Raising the cap continues that work.
    cut_at_cap: bool = False
    # One line on its pending request, or on the tool that is running.
    activity: str = ""
    # It fell asleep in the middle of its last turn, or the service ended its wait for a place.
    was_cut: bool = False
    # One line on each request that was pending when its turn was cut.
    was_asking: tuple[str, ...] = ()
    active_at: float = 0
    unread: bool = False
    # A person has set aside its question, its cut turn or its paused queue, so it no longer asks for
    # attention.
    dismissed: bool = False
    # The last item of the thread that a person has seen.
    seen: str | None = None
    # How many lines its changes add and remove, as of its last tool call.
    added: int = 0
    removed: int = 0
    # How many messages are in its queue, and how many of its background commands are running.
    queued: int = 0
    commands: int = 0
    # No queued message starts until `resume_queue`, or a new message.
    queue_paused: bool = False
    has_draft: bool = False

    def __post_init__(self) -> None:
        # The workers and records of the first release lack these.
        if not self.work:
            force_setattr(self, "work", self.run)
            force_setattr(self, "listed_at", self.opened_at)
            force_setattr(self, "active_at", self.ending.at if self.ending else self.opened_at)
            force_setattr(self, "repository", self.repository or self.cwd)
        if not self.driver:
            force_setattr(self, "driver", driver_named_by(self.terminal))
            force_setattr(self, "capabilities", FIRST_CAPABILITIES[self.driver])
        if not self.agent_title and self.driver in FIRST_CAPABILITIES:
            force_setattr(self, "agent_title", DEFAULT_TITLE)
            force_setattr(self, "capabilities", with_untold(self.capabilities))

    @property
    def stored_session(self) -> str | None:
        """The session whose transcript holds the thread. A fork has none before its first message."""
        return self.session or self.forked_from

    def check_mode(self, mode: Mode | None) -> None:
        check_mode_among(self.modes, mode)
        if self.sandbox and mode == "auto":
            raise Refusal("no_sandbox", "in Auto mode a model would answer its cards; choose another mode")

    def awake(self) -> "Run":
        """The run as it is when a new worker starts for it."""
        outcome = "interrupted" if self.outcome == "failed" else self.outcome
        return replace(
            self, state="ready", ending=None, asleep=False, waits_since=None, obstacle=None, outcome=outcome
        )

    def once_seen(self, item: str | None, as_of: float | None, *, dismiss: bool) -> "Run":
        """The run once a person has looked at it. What it has done after `as_of` stays unread."""
        has_news = as_of is not None and self.active_at > as_of
        dismissed = self.dismissed or (dismiss and not has_news)
        return replace(self, seen=item or self.seen, unread=self.unread and has_news, dismissed=dismissed)

    @property
    def is_at_cap(self) -> bool:
        return self.budget is not None and self.spent >= self.budget

    @property
    def outcome_of_work(self) -> Outcome | None:
        """Its outcome, leaving its spending cap aside."""
        return self.own_outcome if self.outcome == "over_budget" else self.outcome

    @property
    def is_stopped(self) -> bool:
        """Whether it was stopped or has failed. Unlike a run that is asleep, it is not woken by a message."""
        return self.ending is not None and not self.asleep

    @property
    def is_listed(self) -> bool:
        return not self.archived and self.successor is None

    @property
    def is_busy(self) -> bool:
        """Whether it will do more without being asked."""
        is_waking = self.asleep and self.queued > 0 and not self.queue_paused
        return self.state == "working" or self.stopping or is_waking
