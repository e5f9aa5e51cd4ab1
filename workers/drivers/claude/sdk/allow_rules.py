"""The allow rules of a running CLI: it lists them, and reads them again once we have changed them."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

import msgspec
import trio

from etabli.protocol.commands import AddRule, Answer, RemoveRule
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.controls import Rule, RuleScope, RuleSource
from etabli.workers.drivers.claude.sdk.cli import Control
from etabli.workers.drivers.claude.sdk.config_gate import ConfigGate
from etabli.workers.drivers.claude.sdk.coverage import Asked, covers
from etabli.workers.drivers.claude.sdk.messages import RulesListed
from etabli.workers.drivers.claude.settings import rules
from etabli.workers.drivers.claude.settings.granted import forget_grant, remember_grant
from etabli.workers.drivers.claude.settings.reach import attachments_rule
from etabli.workers.run.driver import Host
from etabli.workers.text.json_fields import Json

_SOURCES: dict[str, RuleSource] = {
    "flagSettings": "session",
    "localSettings": "project",
    "projectSettings": "shared",
    "userSettings": "user",
    "policySettings": "managed",
}


class AllowRules:
    def __init__(self, host: Host, control: Control, gate: ConfigGate) -> None:
        # The pending permission requests as the CLI sent them, by the id of their call.
        self.asked: dict[str, Json] = {}
        self._host = host
        self._state = host.live.state
        self._control = control
        self._gate = gate
        self._of_session: list[str] = []
        self._changing = trio.Lock()

    async def listed(self) -> list[Rule]:
        try:
            listed = msgspec.convert(await self._control("list_permission_rules"), RulesListed)
        except msgspec.ValidationError as error:
            raise Refusal("cli_refused", error) from error
        ours = attachments_rule(self._state.run, self._host.folder)
        return [
            Rule(each.rule, _SOURCES.get(each.source, "cli"))
            for each in listed.state.rules
            if each.behavior == "allow" and not each.not_in_effect and each.rule != ours
        ]

    async def add(self, command: AddRule, device: str) -> None:
        rule, scope = command.rule.strip(), command.scope
        if rules.parts_of(rule) is None:
            raise Refusal("bad_rule", "write a tool's name, alone or with a pattern, as in Bash(npm test *)")
        async with self._changing:
            await self._gate.check_open()
            is_new = await self._change(scope, rule, is_wanted=True)
            in_force = await self.listed()
            if not any(each.source == scope and _is_same(each.rule, rule) for each in in_force):
                if is_new:
                    await self._change(scope, rule, is_wanted=False)
                untrusted = (
                    "Claude Code ignores shared rules that are not valid, or in a folder it does not trust"
                )
                raise Refusal("bad_rule", untrusted if scope == "shared" else "Claude Code does not take it")
        self._settle([rule], [each.rule for each in in_force], device)

    async def remove(self, command: RemoveRule) -> None:
        async with self._changing:
            await self._gate.check_open()
            if not await self._change(command.scope, command.rule, is_wanted=False):
                raise Refusal("bad_rule", "there is no such rule in that scope")

    async def settle_after(self, granted: Iterable[Json], device: str) -> None:
        """Allows the other pending requests that an *Always allow* covers.

        Its rules are taken from `granted`, since the CLI may not list them yet.
        """
        added = (rule for update in granted for rule in update.get("rules", ()))
        new = [rules.spelled(each["toolName"], each.get("ruleContent")) for each in added]
        if new and self._state.requests:
            with contextlib.suppress(Refusal):
                self._settle(new, [each.rule for each in await self.listed()], device)

    def _settle(self, new: list[str], in_force: list[str], device: str) -> None:
        """Allows each pending request that the new rules cover."""
        run, earlier = self._state.run, [each for each in in_force if each not in new]
        for request in list(self._state.requests):
            # In plan mode, the CLI asks about some calls whatever the rules.
            if request.kind != "permission" or request.crosses or run.mode == "plan":
                continue
            with contextlib.suppress(msgspec.ValidationError):
                asked, folder = msgspec.convert(self.asked.get(request.call or ""), Asked), Path(run.cwd)
                # If an earlier rule seemed to cover the call and the CLI still asked, a person must answer.
                if covers([*earlier, *new], asked, folder) and not covers(earlier, asked, folder):
                    self._host.requests.answer(Answer(run.run, request.id, "allow", ", ".join(new)), device)

    async def _change(self, scope: RuleScope, rule: str, *, is_wanted: bool) -> bool:
        """Adds or removes a rule. Returns whether that changed anything."""
        folder = Path(self._state.run.cwd)
        if scope == "session":
            has_changed = (rule in self._of_session) != is_wanted
            self._of_session = [each for each in self._of_session if each != rule] + [rule] * is_wanted
        else:
            edit = rules.add_to if is_wanted else rules.remove_from
            # Consent is noted before the file changes, or `ConfigGate` could ask for it for this very rule.
            if is_wanted and scope != "user":
                remember_grant(folder, "allow", rule)
            has_changed = await trio.to_thread.run_sync(edit, scope, folder, rule)
            if not is_wanted and scope != "user" and not rules.is_in_project(folder, rule):
                forget_grant(folder, "allow", rule)
        # This request also makes the CLI reload its settings files at once.
        await self._control("apply_flag_settings", settings={"permissions": {"allow": self._of_session}})
        return has_changed


def _is_same(listed: str, written: str) -> bool:
    return rules.parts_of(listed) == rules.parts_of(written)
