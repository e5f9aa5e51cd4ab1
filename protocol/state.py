"""The whole state of a run, as a client that follows it sees it. Times are seconds since the epoch."""

from typing import Literal

from msgspec import Struct, field

from etabli.protocol.requests import Request
from etabli.protocol.run import Run
from etabli.protocol.thread import Decision, Item, TurnSummary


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
