"""Answers the CLI when it asks whether a tool may run: by the sandbox's rules, or by asking a person."""

from pathlib import Path

import trio
from claude_agent_sdk import (
    PermissionResult,
    PermissionResultAllow,
    PermissionResultDeny,
    PermissionUpdate,
    ToolPermissionContext,
)

from etabli.protocol.requests import Request
from etabli.protocol.text import well_formed, without_colours
from etabli.workers.drivers.claude.live.asking import Verdict, request_for, verdict_on
from etabli.workers.drivers.claude.sandbox.calls import Denial
from etabli.workers.drivers.claude.sdk.allow_rules import AllowRules
from etabli.workers.drivers.claude.sdk.config_gate import ConfigGate
from etabli.workers.drivers.claude.sdk.coverage import NO_REASON
from etabli.workers.drivers.claude.sdk.sandbox_gate import SandboxGate
from etabli.workers.drivers.claude.settings.granted import remember_grants
from etabli.workers.run.driver import Host
from etabli.workers.state.lookup import find
from etabli.workers.text.json_fields import Json, without


class Permissions:
    def __init__(
        self,
        host: Host,
        rules: AllowRules,
        config_gate: ConfigGate,
        sandbox: SandboxGate | None,
        nursery: trio.Nursery,
    ) -> None:
        self._requests = host.requests
        self._state = host.live.state
        self._rules = rules
        self._config_gate = config_gate
        self._sandbox = sandbox
        self._nursery = nursery

    async def can_use_tool(self, tool: str, input: Json, context: ToolPermissionContext) -> PermissionResult:
        """The SDK's callback. An interrupt cancels it."""
        request, call = self._request(tool, input, context), str(context.tool_use_id)
        # A closed gate offers no *Always allow*: on saving a rule, the CLI would reload all its settings.
        suggestions = [] if self._config_gate.is_closed else [each.to_dict() for each in context.suggestions]
        try:
            if self._sandbox:
                match self._sandbox.settle(request, self._rules.asked.get(call, {})):
                    case None:
                        # Allowing the command must not allow the hosts that it lists.
                        return PermissionResultAllow(updated_input=without(input, "allowed_domains"))
                    case Denial(reason=why):
                        return PermissionResultDeny(message=why)
                    case Request() as request:
                        suggestions = [] if request.crosses else self._sandbox.narrowed(suggestions)
            verdict = await verdict_on(request, suggestions, self._requests)
        finally:
            self._rules.asked.pop(call, None)
        if verdict["behavior"] == "deny":
            return PermissionResultDeny(message=verdict["message"])
        return self._allow(verdict)

    def _request(self, tool: str, input: Json, context: ToolPermissionContext) -> Request:
        reason = without_colours(well_formed(context.decision_reason or ""))
        agent = find(self._state.agents, context.agent_id)
        return request_for(
            tool,
            input,
            call=context.tool_use_id,
            agent=(agent.description if agent else "") if context.agent_id else None,
            reason=None if reason in ("", NO_REASON) else reason,
        )

    def _allow(self, verdict: Verdict) -> PermissionResultAllow:
        granted = verdict.get("updatedPermissions", ())
        # The gate can have closed while the person was deciding.
        if self._config_gate.is_closed:
            granted = [each for each in granted if each.get("destination") == "session"]
        remember_grants(Path(self._state.run.cwd), granted)
        if granted:
            self._nursery.start_soon(self._rules.settle_after, granted, self._state.decisions[-1].device)
        updates = [PermissionUpdate.from_dict(each) for each in granted]
        return PermissionResultAllow(
            updated_input=verdict.get("updatedInput"), updated_permissions=updates or None
        )
