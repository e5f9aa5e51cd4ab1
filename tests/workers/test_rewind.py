"""Forks and rewinds, on the real CLI."""

import json

import pytest

from tests.support.git import repository
from tests.support.scripts import ALLOW_BASH, ENDLESS, bash, hook, script, write
from tests.support.tab import RefusedError, texts
from tests.support.terminal import open_terminal


def prompts(state):
    return [item["id"] for item in state["thread"] if item["kind"] == "prompt"]


def model_saw(service, *words):
    """Which of the words the last turn's request held."""
    request = service.last_asked()
    return [word for word in words if word in json.dumps(request["messages"])]


def test_a_fork_holds_what_came_before_any_prompt_and_leaves_the_original_alone(service, tab, run):
    for text in ("walnut", "hickory", "/compact", "larch", "spruce"):
        state = tab.turn(run, text)
    session, (first, compacted, _, last) = state["run"]["session"], prompts(state)
    tab.call("stop", run=run)
    original = service.transcript(session).read_bytes()
    for before, kept, told in (
        (last, ["walnut", "hickory", "larch"], ["larch"]),
        (compacted, ["walnut"], []),
        (first, [], []),
    ):
        fork = tab.watch(
            service.run("open", service.project, "--resume", session, "--fork", "--before", before)
        )
        assert texts(tab.state(fork), "prompt") == kept
        copy = tab.turn(fork, "rowan")["run"]["session"]
        assert model_saw(service, "larch", "spruce") == told
        tab.call("stop", run=fork)
        assert texts(service.json("replay", copy), "prompt") == [*kept, "rowan"]
    assert service.transcript(session).read_bytes() == original
    with pytest.raises(RefusedError, match="does not hold"):
        tab.open(service.project, resume=session, fork=True, before="absent")


def test_a_rewind_restores_just_the_files_that_it_named_and_keeps_the_conversation(service, tab):
    service.settings(ALLOW_BASH)
    old, new, tool = (service.project / name for name in ("old", "new", "tool"))
    repository(service, {"kept": ""})
    run = tab.open(service.project, mode="acceptEdits")
    tab.turn(run, script(write(old, "one"), write(tool)))
    state = tab.turn(run, script(write(old, "two"), write(new), bash("touch shell")))
    first, second = prompts(state)
    tool.chmod(0o755)
    assert tab.call("preview_rewind", run=run, prompt="absent")["obstacle"] == "no_checkpoint"
    files = tab.call("preview_rewind", run=run, prompt=second)["files"]
    assert (files, old.read_text()) == ([str(new), str(old), str(tool)], "two")
    with pytest.raises(RefusedError, match="no longer those"):
        tab.call("restore_files", run=run, prompt=second, files=files[:1])
    with pytest.raises(RefusedError, match="does not hold"):
        tab.call("rewind", run=run, prompt="absent")
    endless = tab.send(run, script(ENDLESS))
    with pytest.raises(RefusedError, match="at work"):
        tab.call("restore_files", run=run, prompt=second, files=files)
    tab.call("interrupt", run=run)
    tab.finish(run, endless)

    new.write_text("mine")
    assert tab.call("preview_rewind", run=run, prompt=second)["edited"] == [str(new)]
    sparing = tab.call("restore_files", run=run, prompt=second, files=files, keep=[str(new)])
    assert (sparing["unrestored"], old.read_text(), new.read_text()) == ([], "one", "mine")
    tab.call("undo", run=run, undo=sparing["undo"])
    whole = tab.call("restore_files", run=run, prompt=second, files=files)
    tab.call("undo", run=run, undo=whole["undo"])
    assert (old.read_text(), new.read_text(), tool.stat().st_mode & 0o777) == ("two", "mine", 0o755)
    assert tab.call("restore_files", run=run, prompt=second, files=files)["unrestored"] == []
    assert (old.read_text(), new.exists(), (service.project / "shell").exists()) == ("one", False, True)
    rewound = tab.watch(tab.call("rewind", run=run, prompt=second)["run"])
    assert (tab.state(run)["run"]["ending"]["reason"], prompts(tab.state(rewound))) == ("rewound", [first])
    assert len(prompts(service.json("replay", state["run"]["session"]))) == 3
    # The baseline and the checkpoints go with it.
    assert [each["path"] for each in tab.call("list_changes", run=rewound)["files"]] == [
        "old",
        "shell",
        "tool",
    ]
    assert tab.turn(rewound, "on")["run"]["mode"] == "acceptEdits"
    tab.call("restore_files", run=rewound, prompt=first, files=[str(old), str(tool)])
    assert not old.exists()
    service.settings({"hooks": hook("Stop", "true")}, service.project)
    with pytest.raises(RefusedError, match="run commands of its own"):
        tab.call("rewind", run=rewound, prompt=first)
    assert tab.state(rewound)["run"]["state"] == "ready"


def test_a_terminal_run_rewinds_into_another(service, tab):
    run, _ = open_terminal(service, tab)
    tab.turn(run, "walnut")
    second = prompts(tab.turn(run, "hickory"))[1]
    assert tab.call("preview_rewind", run=run, prompt=second)["obstacle"] == "terminal"
    state = tab.turn(tab.watch(tab.call("rewind", run=run, prompt=second)["run"]), "rowan")
    assert (state["run"]["terminal"], texts(state, "prompt")) == (True, ["walnut", "rowan"])
    assert model_saw(service, "walnut", "hickory") == ["walnut"]
