"""What both drivers translate alike: the CLI's mode, and the commands, timers and tasks that tools start."""

import abc

from msgspec.structs import replace

from etabli.protocol.modes import MODES
from etabli.protocol.state import Alert, RunState, Task
from etabli.protocol.thread import Item
from etabli.workers.drivers.claude.files import member
from etabli.workers.drivers.claude.live import timers
from etabli.workers.drivers.claude.live.background import BackgroundWork, Timeouts
from etabli.workers.drivers.claude.transcript.rows import Call, ResultDetails
from etabli.workers.state.events import AlertRaised, Events, Reported, RunUpdated
from etabli.workers.state.lookup import by_id

_TASK_FIELDS = {"subject": "subject", "status": "status", "activeForm": "active_form"}


class Translator(abc.ABC):
    """Yields events, and never changes the state itself. It does no I/O, and is given the time."""

    # Whether the thread is only ever read from the transcript.
    mirrors_transcript = False

    def __init__(self, state: RunState, timeouts: Timeouts) -> None:
        self.state = state
        self.background = BackgroundWork(state, timeouts)
        # True if the CLI is in a mode that lets tools run without asking. The driver must then change it.
        self.mode_forbidden = False
        # The calls that have no result yet, by id.
        self._calls: dict[str, Call] = {}

    @abc.abstractmethod
    def stored(self, session: str, items: list[Item], from_start: bool, title: str) -> Events:
        """Takes the last items of a session's transcript. With `from_start`, they are all that it has."""

    def unstored(self) -> list[Item]:
        """The prompts and answers of the thread that are not in the transcript yet."""
        return []

    def has_gap(self) -> bool:
        """Whether the transcript lacks a prompt or an answer, and yet has a later one."""
        return False

    def mode_is(self, mode: str | None, *, at_start: bool = False) -> Events:
        asked = self.state.run.mode
        if mode is not None:
            mode = "default" if mode == "manual" else mode
            self.mode_forbidden = mode not in MODES
            yield from (RunUpdated(mode=each) for each in MODES if each == mode)
        if at_start and self.state.run.mode != asked:
            yield AlertRaised(Alert("mode_refused", asked))

    def _close_call(self, id: str) -> Call:
        return self._calls.pop(id, Call(id, "", {}))

    def _call_returned(self, call: Call, details: ResultDetails, now: float) -> Events:
        _, tool, input = call
        yield from self.background.call_returned(input, details, now)
        yield timers.after_call(self.state, tool, input, details, now)
        tasks, id = by_id(self.state.tasks), str(input.get("taskId"))
        fields = {field: str(input[key]) for key, field in _TASK_FIELDS.items() if input.get(key)}
        if tool == "TaskCreate" and (new := member(details.task, "id")) is not None:
            tasks[str(new)] = replace(Task(str(new), ""), **fields)
        elif tool == "TaskUpdate" and details.success is not False and id in tasks:
            tasks[id] = replace(tasks[id], **fields)
        yield Reported(tasks=[task for task in tasks.values() if task.status != "deleted"])
