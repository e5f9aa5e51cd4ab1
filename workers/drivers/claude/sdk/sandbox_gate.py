"""Checks each tool call of a sandboxed run, in a PreToolUse hook, which no mode or rule can bypass."""

from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any, Literal

import trio
from claude_agent_sdk import HookJSONOutput
from msgspec.structs import replace

from etabli.protocol.refusals import Refusal
from etabli.protocol.requests import Crossing, Request
from etabli.protocol.state import RunState
from etabli.workers.drivers.claude.files import config_folder, member
from etabli.workers.drivers.claude.sandbox import calls, settings
from etabli.workers.drivers.claude.sandbox.confinement import Confinement, service_port
from etabli.workers.drivers.claude.sdk.cli import Control
from etabli.workers.drivers.claude.settings.layers import MANAGED
from etabli.workers.text.json_fields import Json

# Well within the time after which the CLI gives up on a hook.
_CHECK_SECONDS = 20
_CALLS_KEPT = 256


class SandboxGate:
    def __init__(self, confinement: Confinement, state: RunState, control: Control) -> None:
        self.confinement = confinement
        self._state = state
        self._control = control
        self._agents: set[str] = set()
        self._cwd = confinement.bounds.folders[0]
        # The ids of the latest commands before which `_check_whole` passed. They need no card.
        self._confined: deque[str] = deque(maxlen=_CALLS_KEPT)

    async def before_tool(
        self, hook: Mapping[str, Any], prepare: Callable[[], Awaitable[None]]
    ) -> HookJSONOutput:
        try:
            await prepare()
            return await self._decide(hook)
        except Exception as error:  # Whatever goes wrong, the call must not run unchecked.
            return _decision("deny", str(error) or "The sandbox could not be checked.")

    async def _decide(self, hook: Mapping[str, Any]) -> HookJSONOutput:
        tool, input = hook["tool_name"], hook["tool_input"]
        self._cwd = Path(hook.get("cwd") or self._cwd)
        self._agents |= {agent.id for agent in self._state.agents}
        verdict = self._judge(tool, input)
        if isinstance(verdict, calls.Denial):
            return _decision("deny", verdict.reason)
        if verdict:
            return _decision("ask", "")
        if calls.is_command(tool, input):
            with trio.fail_after(_CHECK_SECONDS):
                await self._check_whole()
            if hook.get("permission_mode") != "plan":
                self._confined.append(hook["tool_use_id"])
        return {}

    def settle(self, request: Request, asked: Json) -> calls.Denial | Request | None:
        """For a call that the CLI asks about: its denial, its card, or None to allow it with no card."""
        verdict = self._judge(request.tool, request.input)
        if isinstance(verdict, calls.Denial):
            return verdict
        if request.tool == calls.HOST_REQUEST:
            return replace(request, tool="Network", crosses=verdict, target="host", call=None, reason=None)
        if verdict:
            return replace(request, crosses=verdict, reason=None)
        # The CLI asks about any command that it cannot parse, but the sandbox holds that one too.
        # So it gets a card only if the person's own rule or hook asks for one.
        if request.call in self._confined and not _is_by_rule(asked):
            return None
        return replace(request, modes=tuple(mode for mode in request.modes if mode != "auto"))

    def narrowed(self, suggestions: list[Json]) -> list[Json]:
        """Keeps the suggestions for *Always allow* that would not widen the sandbox."""
        return [
            each
            for each in suggestions
            if each["type"] == "setMode"
            or (
                each["type"] == "addRules"
                and all(rule["toolName"] in ("Bash", "Read", "Skill", "WebSearch") for rule in each["rules"])
            )
        ]

    def _judge(self, tool: str, input: Mapping[str, Any]) -> calls.Denial | Crossing | None:
        bounds = self.confinement.bounds
        port = service_port(bounds) or self.confinement.port
        try:
            return calls.judge(tool, input, bounds, cwd=self._cwd, port=port, agents=self._agents)
        except (ValueError, OSError) as error:
            return calls.Denial(f"The sandbox cannot judge this call: {error}")

    async def _check_whole(self) -> None:
        """Refuses unless the CLI applies our whole sandbox. Settings can change, or be overruled."""
        bounds = self.confinement.bounds
        if service_port(bounds) not in (None, self.confinement.port):
            raise Refusal("no_sandbox", "the service's port has changed; put the run to sleep, and wake it")
        for layer in (await self._control("get_settings")).get("sources", ()):
            settings.check_not_widened(layer.get("settings"), self._file_of(layer.get("source")), bounds)
        told = await self._control("get_sandbox_dialog")
        closed = {f"*:{self.confinement.port}", *bounds.closed_hosts}
        is_whole = (
            told.get("enabled") is True
            and not (told.get("excluded_commands") or member(told, "restrictions", "allow_all_unix_sockets"))
            # Even a warning counts: it means that Unix sockets cannot be blocked.
            and not any((told.get("dependencies") or {}).values())
            and str(bounds.state) in (member(told, "restrictions", "fs_deny_read") or ())
            and closed <= set(member(told, "restrictions", "network_denied_domains") or ())
        )
        if not is_whole:
            raise Refusal("no_sandbox", "Claude Code does not apply all of it; see its managed settings")

    def _file_of(self, source: object) -> Path:
        own = self.confinement.bounds.folders[0] / ".claude"
        files = {
            "userSettings": config_folder() / "settings.json",
            "localSettings": own / "settings.local.json",
            "policySettings": MANAGED / "managed-settings.json",
        }
        return files.get(str(source), own / "settings.json")


def _is_by_rule(asked: Json) -> bool:
    return asked.get("decision_reason_type") in ("rule", "hook") or any(
        asked.get(key) for key in ("hook_asked", "matched_ask_rule")
    )


def _decision(decision: Literal["deny", "ask"], reason: str) -> HookJSONOutput:
    return {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }
    }
