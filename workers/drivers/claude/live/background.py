"""What goes on beside the turn: background commands and subagents."""

import re
from typing import Any, NamedTuple

from etabli.protocol.limits import FINISHED_COMMANDS_KEPT
from etabli.protocol.state import Agent, Background
from etabli.workers.state.store import Store

Message = dict[str, Any]

# The CLI gives the exit code only in prose, after the command's own description.
_EXIT_CODE = re.compile(r".*exit code (\d+)", re.DOTALL)
_OUTPUT_NOTE = re.compile(r"Command .*? ID: (\w+)\b.*? written to: (/.*?/\1\.output)")


class Timeouts(NamedTuple):
    """Seconds after which the CLI stops a background command."""

    default: float
    longest: float


class BackgroundWork:
    def __init__(self, store: Store, timeouts: Timeouts) -> None:
        self._store = store
        self._timeouts = timeouts
        self.output_files: dict[str, str] = {}
        # Watchers and housekeeping, which are no activity. The CLI can change its mind about each.
        self._ambient: dict[str, Agent] = {}
        self._listed: set[str] = set()

    def running(self) -> list[str]:
        return [command.id for command in self._store.state.background if command.status == "running"]

    def stoppable(self) -> list[str]:
        """What a CLI whose input is closed would wait for."""
        return [*self.running(), *self._ambient]

    def agent_name(self, id: str) -> str:
        agent: Agent | None = self._store.find("agents", id)
        return agent.description if agent else ""

    def started(self, message: Message, input: Message, now: float) -> None:
        task, call = str(message["task_id"]), message.get("tool_use_id")
        if message.get("task_type") != "local_bash":
            description = str(message.get("description", ""))
            agent = Agent(task, str(call) if call else None, description, now)
            self._place(agent, is_ambient=bool(message.get("ambient") or message.get("skip_transcript")))
        elif message.get("is_backgrounded"):
            self._add(task, input or message, now)

    def updated(self, message: Message) -> None:
        if message["patch"].get("status") in ("completed", "failed", "killed"):
            self._forget_agent(message["task_id"])

    def listed(self, tasks: list[Message]) -> None:
        """All that lives in the background. It mends an end that was never told."""
        ambient = {str(task["task_id"]): bool(task.get("ambient")) for task in tasks}
        for task in self._listed - ambient.keys():
            self._forget_agent(task)
        self._listed = set(ambient)
        for task, is_ambient in ambient.items():
            if agent := self._store.find("agents", task) if is_ambient else self._ambient.get(task):
                self._place(agent, is_ambient=is_ambient)

    def finished(self, message: Message, now: float) -> None:
        task = message["task_id"]
        self._forget_agent(task)
        if not self._store.find("background", task):
            return
        if path := message.get("output_file"):
            self.output_files[task] = str(path)
        stopped = message.get("status") == "stopped"
        code = None if stopped else _EXIT_CODE.match(message.get("summary", ""))
        self._store.update(
            "background",
            task,
            status="stopped" if stopped else "exited",
            exit_code=int(code[1]) if code else None,
            deadline=None,
            ended_at=now,
            ports=(),
        )
        finished = [command for command in self._store.state.background if command.status != "running"]
        for command in finished[:-FINISHED_COMMANDS_KEPT]:
            self._store.remove("background", command.id)
            self.output_files.pop(command.id, None)

    def observe(self, task: str, output_bytes: int, ports: tuple[int, ...], now: float) -> None:
        command: Background | None = self._store.find("background", task)
        if command and output_bytes != command.output_bytes:
            self._store.update("background", task, wrote_at=now, output_bytes=output_bytes)
        if command and command.status == "running" and ports != command.ports:
            self._store.update("background", task, ports=ports)

    def note_result(self, input: Message, result: Message, now: float) -> None:
        if task := result.get("backgroundTaskId"):
            # A foreground command that outlasts its timeout is first known as a background one here.
            self._add(str(task), input | {"timeout": None}, now)
            if path := result.get("backgroundOutputPath"):
                self.output_files[task] = str(path)

    def note_result_text(self, text: str) -> None:
        """A subagent's results come without their structured form."""
        if (note := _OUTPUT_NOTE.match(text)) and self._store.find("background", note[1]):
            self.output_files.setdefault(note[1], note[2])

    def _place(self, agent: Agent, *, is_ambient: bool) -> None:
        if is_ambient:
            self._store.remove("agents", agent.id)
            self._ambient[agent.id] = agent
        else:
            self._ambient.pop(agent.id, None)
            self._store.upsert("agents", agent)

    def _forget_agent(self, task: str) -> None:
        self._store.remove("agents", task)
        self._ambient.pop(task, None)

    def _add(self, task: str, input: Message, now: float) -> None:
        if self._store.find("background", task):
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
        self._store.upsert("background", command)
