"""Which agents a service has, and what a run of each may be asked. No agent is started."""

from unittest import mock

import msgspec
import pytest
from msgspec.structs import replace

from etabli.ops.doctor.agent_checks import check_agents
from etabli.ops.output.threads import request_lines
from etabli.protocol import commands
from etabli.protocol.agents import KNOWN_AGENTS
from etabli.protocol.drivers import CAPABILITIES
from etabli.protocol.events import Notification
from etabli.protocol.modes import MODES
from etabli.protocol.private.abilities import check_command
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.hub import Place, RepositoryMarks
from etabli.protocol.requests import Request, RequestOption
from etabli.protocol.run import Run
from etabli.supervisor.hub.questions import Questions
from etabli.supervisor.notifications.message import message
from etabli.supervisor.runs import edits, records
from etabli.supervisor.runs.agent_choice import with_agent
from etabli.supervisor.runs.migration import with_present_capabilities
from etabli.supervisor.setup.agents import Agents
from etabli.supervisor.setup.settings import Settings, load_settings
from etabli.workers.run.answers import check_answer, chosen_option


def program(folder, name, first_line="#!/bin/sh"):
    (folder / name).write_text(f"{first_line}\n")
    (folder / name).chmod(0o755)
    return str(folder / name)


@pytest.fixture
def installed(tmp_path):
    program(tmp_path, "codex-acp")
    return Agents({"mine": (program(tmp_path, "own"), "--key", "secret")}, {"PATH": str(tmp_path)})


def record_of(installed, name, folder):
    opening = with_agent(commands.Open(str(folder), agent=name), None, installed)
    return records.first_record("r", opening, folder, installed.to_start(name), Settings(), folder)


def test_an_agent_is_available_once_its_program_is_found_and_its_arguments_are_not_told(installed, tmp_path):
    offers = {each.name: each for each in installed.offers()}
    assert [name for name in offers if offers[name].available] == ["claude", "codex", "mine"]
    assert [name for name in offers if offers[name].caveats] == ["mine"]
    assert b"secret" not in msgspec.json.encode(offers)
    assert installed.to_start("codex").command == (f"{tmp_path}/codex-acp",)
    with pytest.raises(Refusal, match="not on the service's PATH; `npm install -g opencode-ai` installs it"):
        installed.to_start("opencode")
    moved = Agents({"opencode": ("nowhere",)}, {}).offers()
    assert [each.name for each in moved if each.install] == ["codex", "gemini"]


def test_a_relative_folder_of_the_path_cannot_supply_an_agent(tmp_path, monkeypatch):
    program(tmp_path, "codex-acp")
    monkeypatch.chdir(tmp_path)
    for path in (".", "", ":/nowhere"):
        assert [each.name for each in Agents({}, {"PATH": path}).offers() if each.available] == ["claude"]


@pytest.mark.parametrize(
    ("name", "command", "profile"),
    [
        ("codex", '"bin/wrapper --quiet"', "codex"),
        ("été", '["/opt/opencode", "acp"]', "opencode"),
        ("pinned", '["npx", "-y", "@google/gemini-cli@0.72.0", "--acp"]', "gemini"),
        ("mine", '["my-agent", "--model", "gemini"]', None),
        ("mine", '["npx", "my-agent", "opencode-ai"]', None),
        ("mine", '["npx", "opencode-ai@npm:other"]', None),
        ("mine", '["npx"]', None),
    ],
)
def test_a_configured_agent_has_the_profile_of_its_name_or_of_its_program(tmp_path, name, command, profile):
    (file := tmp_path / "config.toml").write_text(f'[agents."{name}"]\ncommand = {command}\n')
    kind = Agents(load_settings(file, {}).agents, {}).named(name)
    assert (kind.name, kind.profile, bool(kind.caveats)) == (name, profile, profile is None)


@pytest.mark.parametrize(
    ("choices", "sentence"),
    [
        ({"agent": "nobody"}, "There is no agent nobody"),
        ({"agent": ""}, "There is no agent"),
        ({"terminal": True}, "cannot run in a terminal"),
        ({"driver": "claude-sdk"}, "the driver claude-sdk does not run mine"),
        ({"agent": None, "driver": "acp"}, "the driver acp does not run Claude Code"),
        ({"mode": "auto"}, "cannot work in the mode auto; its modes are default, acceptEdits"),
        ({"resume": "s", "fork": True}, "cannot rewind or fork"),
    ],
)
def test_an_opening_is_refused_what_its_agent_lacks(installed, choices, sentence):
    with pytest.raises(Refusal, match=sentence):
        with_agent(commands.Open("/", **{"agent": "mine"} | choices), None, installed)


def test_a_resumed_session_keeps_its_agent(installed):
    resume = commands.Open("/", resume="s")
    assert with_agent(resume, "codex", installed).chosen_driver == "acp"
    with pytest.raises(Refusal, match="the session is one of Codex"):
        with_agent(replace(resume, agent="claude"), "codex", installed)


def test_what_an_agent_was_seen_to_lack_is_remembered_until_its_name_means_another(installed, tmp_path):
    told = tuple(each for each in CAPABILITIES["acp"] if each != "images")
    record = with_present_capabilities(
        edits.with_run(record_of(installed, "mine", tmp_path), capabilities=told)
    )

    def woken(kind):
        wake = commands.Wake("r", folder=str(tmp_path))
        return records.waking_record(record, wake, kind, Settings(), tmp_path)

    moved = woken(replace(installed.to_start("mine"), command=("/new/place",)))
    assert (moved.launch.agent.command, moved.summary.run.capabilities) == (("/new/place",), told)
    with pytest.raises(Refusal, match="cannot take images"):
        check_command(moved.summary.run, commands.Send("r", "look"), has_images=True)
    other = woken(replace(KNOWN_AGENTS["codex"], name="mine")).summary.run
    assert ("images" in other.capabilities, other.caveats) == (True, ())


def test_a_run_from_before_there_were_other_agents_can_do_all_that_it_could():
    before = {"run": "r", "cwd": "/", "opened_at": 0, "driver": "claude-sdk"}
    run = msgspec.convert(before | {"capabilities": ["listings", "controls"]}, Run)
    assert (run.agent_title, run.modes) == ("Claude Code", MODES)
    assert {"rules", "servers", "rewind", "images", "denial_reason"} <= set(run.capabilities)
    assert "rules" not in msgspec.convert(before | {"capabilities": ["listings"]}, Run).capabilities


def request_with(*kinds, **fields):
    options = tuple(RequestOption(f"{kind}-{index}", kind, kind) for index, kind in enumerate(kinds))
    usual = {"id": "q", "kind": "permission", "tool": "Bash", "input": {}, "asked_at": 0, "expires_at": 1}
    return Request(**usual | fields, options=options)


def test_a_decision_picks_the_first_option_of_its_kind_and_a_lasting_refusal_last():
    request = request_with("reject_always", "allow_always", "allow_once", "allow_once", "reject_once")

    def picked(decision, option=None):
        check_answer(request, answer := commands.Answer("r", "q", decision, option=option))
        return chosen_option(request, answer).id

    assert [*map(picked, ("allow", "always", "deny"))] == ["allow_once-2", "allow_always-1", "reject_once-4"]
    assert picked("deny", "reject_always-0") == "reject_always-0"
    assert chosen_option(request, None).id == "reject_once-4"
    assert chosen_option(request_with("allow_once"), None) is None


@pytest.mark.parametrize(
    ("kinds", "decision", "option", "sentence"),
    [
        (["allow_always"], "allow", None, "does not offer to allow it only once"),
        (["allow_once"], "always", None, "it can only be allowed once"),
        (["allow_once"], "deny", "allow_once-0", "does not go with deny"),
        ([], "allow", "once", "it has no option “once”"),
    ],
)
def test_an_answer_never_stands_for_an_option_of_another_kind(kinds, decision, option, sentence):
    with pytest.raises(Refusal, match=sentence):
        check_answer(request_with(*kinds), commands.Answer("r", "q", decision, option=option))


def test_the_command_shows_a_patch_as_a_diff_and_any_other_shape_whole():
    def shown(*files):
        request = request_with("allow_once", tool="Patch", input={"files": list(files)})
        return [line.strip() for line in request_lines("r", request)][1:]

    assert shown(
        {"path": "a", "old": "1\n", "new": "2\x1b\n"}, {"path": "b\n+x", "old": "", "new": None}
    ) == [
        *("Edit a", "-1", "+2<U+001B>", "Delete 'b\\n+x'"),
        *("--option allow_once-0 (allow): allow_once", "etabli answer r q allow|deny"),
    ]
    assert "chmod" in shown({"path": "a", "old": "", "new": "", "chmod": "777"})[0]


def test_a_notification_names_the_agent_in_the_words_of_each_device():
    waiting = Notification("waiting", "r", "q", "", "", "", "gemini")
    assert message(waiting, {}, details=False)["title"] == "Gemini is waiting for you"
    assert message(waiting, {"waiting": "{agent} attend"}, details=False)["title"] == "Gemini attend"


def test_the_doctor_faults_only_an_agent_that_is_configured_or_installed_and_cannot_run(tmp_path):
    program(tmp_path, "codex-acp", "#!/usr/bin/env -S node --no-warnings")
    program(tmp_path, "opencode")
    findings = check_agents(
        {"gone": ("nowhere",), "mine": (program(tmp_path, "own"),)}, {"PATH": str(tmp_path)}
    )
    told = {each.subject: (each.fact.removeprefix(f"{tmp_path}/"), bool(each.remedy)) for each in findings}
    assert told == {
        "Codex": ("codex-acp needs node, which is not on the service's PATH.", True),
        "OpenCode": ("opencode. If it is not signed in, run `opencode auth login`.", False),
        "gone": ("nowhere is not a program that the service can run.", True),
        "mine": ("own. It cannot be made to ask before it runs a tool.", False),
    }


async def test_a_place_is_asked_only_of_machines_that_could_run_the_agent():
    problems = {"signed out": Refusal("no_credentials_there", "it").problem}
    machines = mock.Mock(get=lambda name: mock.Mock(row=mock.Mock(problem=problems.get(name))))
    questions = Questions(machines, mock.Mock())
    for name, features in {"older": ["listing"], "signed out": ["agents"], "ready": ["agents"]}.items():
        offer = mock.AsyncMock(return_value=Place(None, "/", 1, 0))
        questions.clients[name] = mock.Mock(welcome=mock.Mock(features=features), call=offer)

    async def offering(*agents):
        return {each.machine for each in await questions.offers(RepositoryMarks((), (), "/", "."), agents)}

    assert await offering() == await offering("claude") == {"older", "ready"}
    assert await offering("codex") == {"signed out", "ready"}
    assert await offering("claude", "codex") == {"ready"}
