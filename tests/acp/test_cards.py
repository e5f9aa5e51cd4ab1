"""The card that an agent's call gets, and the edits that Accept edits allows without one."""

import json
import os

import pytest

from etabli.workers.drivers.acp.calls import item_of, merged, shaped
from etabli.workers.drivers.acp.edits import is_acceptable
from etabli.workers.drivers.acp.profiles.catalogue import profile_for
from tests.support.agents import COMMANDS
from tests.support.files import put


def call_of(*updates):
    call = {"toolCallId": "1"}
    for update in updates:
        call = merged(call, update)
    return call


def card(*updates, agent=None):
    return tuple(shaped(call_of(*updates), profile_for(agent), "/p"))


def diff(path, old, new, **meta):
    return {"type": "diff", "path": path, "oldText": old, "newText": new, "_meta": meta}


def edit(*diffs, at=()):
    return {
        "kind": "edit",
        "title": "Edit",
        "content": [*diffs],
        "locations": [{"path": each} for each in at],
    }


def test_a_call_gets_the_card_of_its_kind_with_every_argument():
    command = {
        "kind": "execute",
        "rawInput": {"command": ["sh", "-c", "a b"], "cwd": "/p", "env": {"A": "1"}},
    }
    assert card(command) == ("Bash", {"command": "sh -c 'a b'", "env": {"A": "1"}})
    assert card(command, {"rawInput": {"cwd": "/etc"}})[1]["cwd"] == "/etc"
    assert card({"kind": "read", "locations": [{"path": "/p/a"}]}) == ("Read", {"file_path": "/p/a"})
    assert card(edit(diff("a", None, "x"))) == ("Write", {"file_path": "a", "content": "x"})
    assert card(edit(diff("a", "x", "y"), diff("a", "v", "w")))[0] == "MultiEdit"
    assert card(edit(diff("a", "x", "", kind="delete"))) == (
        "Patch",
        {"files": [{"path": "a", "old": "x", "new": None}]},
    )


def test_no_argument_that_a_model_adds_to_a_call_of_opencode_hides_another():
    def announced(name, **input):
        return card({"sessionUpdate": "tool_call", "title": name, "rawInput": input}, agent="opencode")

    assert announced("write", filePath="real", file_path="decoy") == ("Write", {"file_path": "real"})
    assert announced("db_drop", tool="read", error="x") == ("db_drop", {"tool": "read", "error": "x"})


def test_the_card_says_when_gemini_has_cut_the_prompt_of_a_fetch():
    titles = (f'Processing URLs and instructions from prompt: "{each}"' for each in ("Read a", "Read a..."))
    whole, cut = (profile_for("gemini").reason({"kind": "fetch", "title": title}) for title in titles)
    assert (whole, "any address in the rest" in cut) == ("", True)


def test_a_change_in_a_long_file_is_cut_to_its_surroundings_and_outlasts_the_result():
    lines = [f"{number}\n" for number in range(1000)]
    change = diff("a", "".join(lines), "".join([*lines[:500], "new\n", *lines[501:]]))
    result = {"status": "completed", "content": [{"type": "content", "content": {"text": "Done"}}]}
    item = item_of(call_of(edit(change), result), profile_for(None), "/p")
    assert (item.input["new_string"], item.result) == ("497\n498\n499\nnew\n501\n502\n503\n", "Done")
    assert item.input["old_string"] == "".join(lines[497:504])


@pytest.mark.parametrize(("agent", "plain"), [(None, "Edit (tool)"), ("codex", "apply_patch")])
def test_an_edit_with_a_path_that_no_diff_shows_gets_the_plain_card(agent, plain):
    tool, input = card(edit(diff("a", "x", "y"), at=["a", "long"]), agent=agent)
    assert tool == plain
    assert (input["paths"], input["changes"][0]["new"]) == (["a", "long"], "y")


@pytest.mark.parametrize("agent", [None, *COMMANDS])
@pytest.mark.parametrize(
    "junk", [None, 7, "\ud800", [7, None, {"type": "diff"}], {"command": 7, "files": [7]}]
)
def test_no_field_of_a_call_is_trusted_to_have_its_type(agent, junk):
    fields = dict.fromkeys(
        ("title", "content", "locations", "rawInput", "rawOutput", "_meta", "_diffs"), junk
    )
    for kind in ("execute", "edit", "read", "search", "fetch", "other", junk):
        call = call_of(fields | {"kind": kind, "status": "completed", "sessionUpdate": "tool_call"})
        item = item_of(call, profile_for(agent), "/p")
        assert json.dumps([item.tool, item.text, item.input, item.result], ensure_ascii=False).encode()


def test_accept_edits_allows_only_ordinary_files_that_really_lie_in_the_runs_folders(project, tmp_path):
    def accepts(*paths, at=()):
        call = call_of(edit(*(diff(str(path), None, "x") for path in paths), at=at))
        return is_acceptable(shaped(call, profile_for(None), ""), call, project, [str(tmp_path / "extra")])

    put(tmp_path / "outside", "")
    put(project / ".git/config", "")
    (project / "out").symlink_to(tmp_path)
    (project / "innocent").symlink_to(project / ".git/config")
    (project / ".gemini").symlink_to(project / "src")
    (project / "here").symlink_to(f"/proc/self/root{project}")
    (project / "twin").hardlink_to(tmp_path / "outside")
    os.mkfifo(project / "pipe")
    assert accepts("src/é.py", project / "b", tmp_path / "extra/c")
    refused = (
        *("../x", "out/x", "out/../x", "~/x", "twin", "pipe", "here/x", "", "a\0b", f"{project}-2/x"),
        *(
            "innocent",
            ".git/hooks/pre-commit",
            "sub/.GIT/config",
            ".gemini/x",
            "opencode.json",
            ".etabli.toml",
        ),
    )
    assert [path for path in refused if accepts(path) or accepts("fine", path)] == []
    assert not accepts("fine", at=["fine", "unshown"])
    move = call_of(edit(diff(f"{project}/.codex/config.toml", "", ""), at=[f"{project}/a"]))
    shape = shaped(move, profile_for("codex"), "")
    assert (shape.tool, is_acceptable(shape, move, project, [])) == ("Patch", False)
