"""What goes on beside the turn: background commands and subagents."""

import re
from typing import Any, NamedTuple

from etabli.protocol.state import Agent, Background, RunState
from etabli.workers.drivers.claude.transcript.rows import ResultDetails
from etabli.workers.state.events import CommandEnded, CommandStarted, Events, Reported
from etabli.workers.state.lookup import by_id, find

# The CLI gives the exit code only in prose, after the command's own description.
_EXIT_CODE = re.compile(r".*exit code (\d+)", re.DOTALL)
_OUTPUT_NOTE = re.compile(r"Command .*? ID: (\w+)\b.*? written to: (/.*?/\1\.output)")


class Timeouts(NamedTuple):
    """Seconds after which the CLI stops a background command."""

    default: float
    longest: float


class BackgroundWork:
    """Tracks background commands and subagents. The CLI calls both *tasks*."""

    def __init__(self, state: RunState, timeouts: Timeouts) -> None:
        self.output_files: dict[str, str] = {}
        self._state = state
        self._timeouts = timeouts
        # The *ambient* tasks, such as watchers, are not shown. A task can become ambient, or cease to be.
        self._ambient: dict[str, Agent] = {}
        self._listed: set[str] = set()

    def running(self) -> list[str]:
        return [command.id for command in self._state.background if command.status == "running"]

    def stoppable(self) -> list[str]:
        """The tasks that a CLI whose input is closed would wait for."""
        return [*self.running(), *self._ambient]

    def agent_started(self, agent: Agent, *, is_ambient: bool) -> Events:
        if is_ambient:
            yield self.agent_ended(agent.id)
            self._ambient[agent.id] = agent
        else:
            self._ambient.pop(agent.id, None)
            yield Reported(agents=[*by_id([*self._state.agents, agent]).values()])

    def agent_ended(self, task: str) -> Reported:
        self._ambient.pop(task, None)
        return Reported(agents=[agent for agent in self._state.agents if agent.id != task])

    def listed(self, ambient: dict[str, bool]) -> Events:
        """Takes the CLI's list of living tasks, and ends those that left it without a message."""
        yield from map(self.agent_ended, self._listed - ambient.keys())
        self._listed = set(ambient)
        for task, is_ambient in ambient.items():
            if agent := find(self._state.agents, task) if is_ambient else self._ambient.get(task):
                yield from self.agent_started(agent, is_ambient=is_ambient)

    def command_started(self, task: str, input: dict[str, Any], now: float) -> Events:
        if find(self._state.background, task):
            return
        asked = input.get("timeout")
        timeout = asked / 1000 if isinstance(asked, int | float) else self._timeouts.default
        command = Background(
            id=task,
            command=str(input.get("command") or input.get("description") or ""),
            description=str(input.get("description") or ""),
            started_at=now,
            wrote_at=now,
            deadline=now + min(timeout, self._timeouts.longest),
        )
        yield CommandStarted(command)

    def task_ended(self, task: str, status: str, summary: str, now: float, output: str = "") -> Events:
        yield self.agent_ended(task)
        if find(self._state.background, task):
            code = None if status == "stopped" else _EXIT_CODE.match(summary)
            yield CommandEnded(task, status == "stopped", int(code[1]) if code else None, now)
            files = self.output_files | ({task: output} if output else {})
            self.output_files = {id: file for id, file in files.items() if find(self._state.background, id)}

    def call_returned(self, input: dict[str, Any], details: ResultDetails, now: float) -> Events:
        if task := str(details.background_task_id or ""):
            # A foreground command that outlasts its timeout is first known as a background one here.
            yield from self.command_started(task, input | {"timeout": None}, now)
            if details.background_output_path:
                self.output_files[task] = str(details.background_output_path)

    def note_result_text(self, text: str) -> None:
        """Finds the output file in a result's text. A subagent's results have no field that gives it."""
        if (note := _OUTPUT_NOTE.match(text)) and find(self._state.background, note[1]):
            self.output_files.setdefault(note[1], note[2])
