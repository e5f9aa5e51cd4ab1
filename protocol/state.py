"""The state of a run, as every client sees it. Times are seconds since the epoch."""

from typing import Any, Literal, get_args

from msgspec import Struct, field
from msgspec.structs import force_setattr, replace

from etabli.protocol.drivers import (
    DEFAULT_AGENT,
    DEFAULT_TITLE,
    FIRST_CAPABILITIES,
    Capability,
    driver_named_by,
    with_untold,
)
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.setup import Setup
from etabli.protocol.thread import Decision, Item, TurnSummary, Verdict

# Claude Code has two more modes, which let tools run unseen. No message can name them.
Mode = Literal["default", "auto", "acceptEdits", "plan"]
MODES: tuple[Mode, ...] = get_args(Mode)

Effort = Literal["low", "medium", "high", "xhigh", "max"]
EFFORTS: tuple[Effort, ...] = get_args(Effort)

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


def check_mode_among(modes: tuple[Mode, ...], mode: Mode | None) -> None:
    if mode and mode not in modes:
        raise Refusal("agent_cannot", f"work in the mode {mode}; its modes are {', '.join(modes)}")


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
        has_news = as_of is not None and self.active_at > as_of
        dismissed = self.dismissed or (dismiss and not has_news)
        return replace(self, seen=item or self.seen, unread=self.unread and has_news, dismissed=dismissed)

    @property
    def is_at_cap(self) -> bool:
        return self.budget is not None and self.spent >= self.budget

    @property
    def outcome_of_work(self) -> Outcome | None:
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


class Grant(Struct, frozen=True):
    """One thing that *Always allow* would do, and for how long."""

    # In a terminal's dialog, only the label of the choice is known: `kind` is then `option`, and `value` is
    # that label.
    kind: Literal["rule", "directory", "mode", "option"]
    value: str
    scope: Literal["session", "project", "shared", "user"]


# How a call of a sandboxed run would go beyond its bounds: by leaving the sandbox, or by reaching a host.
Crossing = Literal["sandbox", "host"]


OptionKind = Literal["allow_once", "allow_always", "reject_once", "reject_always"]


class RequestOption(Struct, frozen=True):
    """One of the answers that the agent itself offers."""

    id: str
    label: str
    kind: OptionKind

    @property
    def decision(self) -> Verdict:
        return "allow" if self.kind == "allow_once" else "always" if self.kind == "allow_always" else "deny"


class Request(Struct, frozen=True, kw_only=True):
    id: str
    kind: Literal["permission", "question", "plan", "trust", "elicitation"]
    # For an `elicitation`, the MCP server that asks.
    tool: str
    input: dict[str, Any]
    # The key of `input` that holds the path or command, if the tool has one.
    target: str | None = None
    # The id of the call's item in the thread.
    call: str | None = None
    # The description of the subagent that asks.
    agent: str | None = None
    reason: str | None = None
    # Whether a Write would replace a file, and that file's text unless it is too large or is not text.
    overwrites: bool = False
    replaces: str | None = None
    # The file that would really be written, if the target is a link or lies behind one.
    leads_to: str | None = None
    # This request replaces an earlier one for the same call, whose file changed after it was shown.
    renewed: bool = False
    crosses: Crossing | None = None
    always: tuple[Grant, ...] = ()
    # Empty for an agent that offers no answers of its own.
    options: tuple[RequestOption, ...] = ()
    # The modes that can follow a plan.
    modes: tuple[Mode, ...] = ()
    # It is a terminal's dialog that Établi does not recognise, or cannot see whole. It can only be answered
    # in the terminal.
    only_in_terminal: bool = False
    asked_at: float
    # `limits.NEVER` if it has no deadline.
    expires_at: float


class Queued(Struct, frozen=True):
    id: str
    text: str
    images: int = 0
    # Handed to the CLI: too late to edit or withdraw.
    sending: bool = False
    # Set while somebody edits it. Until that time, neither it nor the messages behind it start.
    held_until: float | None = None
    # It does not wait for the turn to end: the agent gets it once the tool at work returns.
    steer: bool = False
    # Its turn was cut before the agent had stored it, so it is back in the queue.
    was_cut: bool = False


class Background(Struct, frozen=True, kw_only=True):
    id: str
    command: str
    description: str = ""
    status: Literal["running", "exited", "stopped"] = "running"
    exit_code: int | None = None
    # Seconds without output, as of the snapshot. A client that keeps watching counts from `wrote_at`.
    silent_for: float | None = None
    started_at: float
    wrote_at: float
    # When the CLI will stop it.
    deadline: float | None = None
    ended_at: float | None = None
    output_bytes: int = 0
    ports: tuple[int, ...] = ()


class Agent(Struct, frozen=True):
    """A subagent at work."""

    id: str
    # The id of the call that started it. That id also names its track, which is its own thread.
    call: str | None
    description: str
    started_at: float


# The id of the timer that `ScheduleWakeup` sets. There is one at most: a new one replaces the last.
WAKE_UP = "wake-up"


class Timer(Struct, frozen=True, kw_only=True):
    """A prompt that the agent has set the CLI to send it later."""

    id: str
    prompt: str
    # A cron line. None for one that fires once.
    schedule: str | None = None
    fires_at: float | None = None
    # When the CLI drops one that repeats.
    ends_at: float | None = None


class Task(Struct, frozen=True):
    id: str
    subject: str
    status: str = "pending"
    # The subject as it reads while the task is in progress.
    active_form: str = ""


class ContextPart(Struct, frozen=True):
    id: str
    name: str
    tokens: int


class Context(Struct, frozen=True):
    """How full the model's window is. Until the CLI runs, only `used` is known."""

    used: int
    window: int | None = None
    parts: tuple[ContextPart, ...] = ()


class RateLimit(Struct, frozen=True):
    id: str
    status: str
    # From 0 to 1.
    used: float | None
    resets_at: float | None


class ToolInFlight(Struct, frozen=True):
    call: str
    tool: str
    since: float


# A terminal tells only that it is `working`, or which `tools` it waits for.
Phase = Literal["requesting", "thinking", "writing", "tools", "compacting", "retrying", "working"]


class Turn(Struct, frozen=True):
    # None when the CLI began the turn itself, as it does when a background task ends.
    prompt: str | None
    started_at: float
    phase: Phase = "requesting"
    detail: str = ""
    tools: tuple[ToolInFlight, ...] = ()
    # The id of the prompt's item, once it is known, for a driver that lacks `prompt_ids`.
    item: str | None = None
    # The id of its prompt, or one of its own if it has none.
    id: str = ""


TurnResult = Literal["done", "interrupted", "error"]


class TurnOutcome(Struct, frozen=True):
    prompt: str | None
    result: TurnResult
    # Why the prompt never reached the model, if a hook blocked it.
    blocked: str | None = None
    item: str | None = None


AlertCode = Literal[
    "mode_refused",
    "unknown_message",
    "other_folder",
    "box_taken",
    "rewind_not_followed",
    "images_unwritten",
    "images_lost",
    "not_stored",
    "cli_says",
    "held_back",
    "forgotten",
    "settings_ignored",
    "not_json",
    "mode_undone",
    "no_extra_folders",
    "effort_dropped",
]


class Alert(Struct, frozen=True):
    """Something about the run that is no part of the conversation."""

    code: AlertCode
    subject: str


class RunState(Struct, kw_only=True):
    run: Run
    thread: list[Item] = field(default_factory=list)
    earlier: bool = False
    requests: list[Request] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    turns: list[TurnSummary] = field(default_factory=list)
    queue: list[Queued] = field(default_factory=list)
    # What a person has typed and not sent.
    draft: str = ""
    background: list[Background] = field(default_factory=list)
    agents: list[Agent] = field(default_factory=list)
    timers: list[Timer] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    context: Context | None = None
    # In US dollars, for the whole session, as the CLI estimates it.
    cost: float | None = None
    rate_limits: list[RateLimit] = field(default_factory=list)
    # Rises whenever `list_commands` would give another answer.
    commands_seq: int = 0
    turn: Turn | None = None
    last_turn: TurnOutcome | None = None
    alert: Alert | None = None

    @property
    def due_prompt(self) -> Queued | None:
        """The head of the queue, unless it is held, the queue is paused, or the worktree is not ready."""
        if not self.queue or self.queue[0].held_until is not None:
            return None
        if self.run.setup and not self.run.setup.lets_through(self.queue[0].id):
            return None
        is_paused = self.run.queue_paused or self.run.is_at_cap
        return self.queue[0] if self.queue[0].sending or not is_paused else None

    @property
    def next_prompt(self) -> Queued | None:
        """The prompt to hand to the agent now."""
        due = self.due_prompt
        return due if due and not due.sending and not self.turn and not self.run.stopping else None

    @property
    def next_steer(self) -> Queued | None:
        """The message to put into the present turn now."""
        steer = next((each for each in self.queue if each.steer and not each.sending), None)
        may_steer = self.turn and not (self.run.stopping or self.run.is_at_cap)
        return steer if steer and steer.held_until is None and may_steer else None

    @property
    def tools_in_flight(self) -> tuple[ToolInFlight, ...]:
        return self.turn.tools if self.turn else ()

    def is_over(self, turn: str | None) -> bool:
        """Whether that turn has ended: it is neither under way nor about to start. False for None."""
        present = self.turn or self.due_prompt
        return turn is not None and (present is None or present.id != turn)
