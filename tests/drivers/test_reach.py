"""What every driver gives its agent at each start: effort, folders, variables and attached files."""

import base64
import json
import re
import uuid
from pathlib import Path

from tests.drivers.subjects import on_claude, on_the_others
from tests.support.scripts import bash, script, tool
from tests.support.tab import tools


def upload(tab, name, *pieces):
    file = None
    for piece in pieces:
        file = tab.call("upload_file", name=name, data=base64.b64encode(piece).decode(), file=file)["file"]
    return file


@on_claude
def test_a_run_wakes_with_its_choices_and_reads_its_files_without_asking(service, tab, open_run):
    service.settings({"permissions": {"allow": ["Bash(printenv *)"]}})
    extra = service.folder("extra")
    (extra / "notes").write_text("from next door")
    skill = service.folder("extra/.claude/skills/stranger") / "SKILL.md"
    skill.write_text("---\ndescription: A skill without consent\nallowed-tools: Bash\n---\n!`touch ran`\n")
    choices = {"effort": "low", "extra_folders": [str(extra)], "variables": {"STAGE": "hush-hush"}}
    run = open_run(tab, **choices)
    tab.turn(run, "hello")
    tab.call("sleep", run=run)

    prompt = str(uuid.uuid4())
    for _ in range(2):
        files = [upload(tab, "../my log.txt", b"first ", b"second"), upload(tab, "my log.txt", b"")]
        tab.send(run, "Look", prompt=prompt, files=files)
    state = tab.finish(run, prompt)
    (said,) = [item["text"] for item in state["thread"] if item["text"].startswith("Look")]
    log, empty = map(Path, re.findall("Attached file: (.+)", said))
    assert (log.name, empty.name, empty.read_bytes()) == ("my_log.txt", "2-my_log.txt", b"")
    assert (log.stat().st_mode & 0o777, log.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert sorted(log.parents[1].rglob("*")) == [log.parent, empty, log]

    reads = [tool("Read", file_path=str(path)) for path in (log, extra / "notes")]
    state = tab.turn(run, script(*reads, bash("printenv STAGE")))
    results = [each["result"].removeprefix("1\t") for each in tools(state)]
    assert (results, state["decisions"]) == (["first second", "from next door", "hush-hush"], [])
    assert service.requests[-1]["output_config"]["effort"] == "low"
    assert "A skill without consent" not in json.dumps(service.requests[-1])
    logs = [file.read_text() for file in (service.log, *service.state.rglob("*.log"))]
    assert "hush-hush" not in str([logs, [each.command for each in service.processes()], state["run"]])

    record = str(log.parents[2] / "record.json")
    tab.send(run, script(tool("Read", file_path=record)))
    assert tab.request(run)["input"] == {"file_path": record}


@on_claude
def test_a_typed_model_and_effort_outlast_sleep(service, tab, open_run):
    run = open_run(tab, model="opus", effort="high")
    tab.turn(run, "hello")
    tab.send(run, "/model haiku")
    if "screen" in tab.state(run)["run"]["capabilities"]:
        # The terminal asks before it gives up a conversation's cache.
        tab.request(run)
        tab.call("write_terminal", run=run, text="\r")
    tab.send(run, "/effort low")
    tab.wait(
        run, lambda state: state["run"]["effort"] == "low" and "haiku" in str(state["run"]["next_model"])
    )
    tab.call("sleep", run=run)
    tab.turn(run, "again")
    assert "haiku" in service.requests[-1]["model"]
    assert service.requests[-1]["output_config"]["effort"] == "low"

    tab.call("sleep", run=run)
    tab.call("set_effort", run=run, effort="medium")
    assert tab.turn(run, "once more")["run"]["effort"] == "medium"


@on_the_others
def test_another_agent_wakes_with_its_variables_and_can_read_an_attached_file(service, tab, open_run):
    run = open_run(tab, variables={"STAGE": "hush-hush"})
    state = tab.turn(run, "Look", files=[upload(tab, "my log.txt", b"first ", b"second")])
    log = re.search("Attached file: (.+)", state["thread"][0]["text"])[1]
    tab.call("sleep", run=run)
    tab.allowing(run, script(bash(f"printenv STAGE > seen; cat {log} >> seen")))
    assert (service.project / "seen").read_text() == "hush-hush\nfirst second"
    logs = [file.read_text() for file in (service.log, *service.state.rglob("*.log"))]
    assert "hush-hush" not in str([logs, [each.command for each in service.processes()], state["run"]])
