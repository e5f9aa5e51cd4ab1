import os
import subprocess
from datetime import UTC, datetime

import pytest

from etabli.protocol.commands import ListProjects, ListSessions, Search
from etabli.workers.drivers.claude.files import find_cli, folder_name
from etabli.workers.drivers.claude.transcript import catalogue
from etabli.workers.helpers.sessions import Sessions
from tests.support.git import repository
from tests.support.scripts import ALLOW_BASH, bash, script
from tests.support.transcripts import chat, encode, store, user

WEEK_AGO = 1_790_000_000


def at(seconds):
    return {"timestamp": datetime.fromtimestamp(seconds, UTC).isoformat()}


@pytest.fixture
def listed(ask):
    """The sessions of a folder, on which the opening screen and Projects must agree."""

    def listed(folder):
        sessions = ask(ListSessions(str(folder))).sessions
        assert catalogue.latest_sessions(folder) == sessions
        return sessions

    return listed


def claude(instance, folder, prompt, *flags):
    command = [find_cli(None), "--permission-mode", "default", *flags, "-p", prompt]
    subprocess.run(
        command, cwd=folder, env=instance.env, check=True, stdin=subprocess.DEVNULL, capture_output=True
    )


def test_a_session_that_enters_a_worktree_is_listed_and_found_in_both_folders(service, tab, ask, listed):
    service.settings(ALLOW_BASH)
    repository(service, {"a": ""})
    enter = {"tool": "EnterWorktree", "input": {"name": "side"}}
    claude(service, service.project, script(bash("seq 30000"), enter, {"text": "Moved"}))
    worktree = service.project / ".claude/worktrees/side"
    (stored,) = listed(service.project)
    assert service.transcript(stored.session).parent.name == folder_name(str(worktree))
    assert [(each.session, each.listed_by_cli) for each in listed(worktree)] == [(stored.session, False)]
    assert Sessions(service.state).recent_projects() == [str(service.project)]
    for folder in (worktree, service.project):
        (match,) = ask(Search("29999", str(folder))).matches
    replay = tab.call("replay", session=stored.session)
    assert (replay["cwd"], replay["listed_by_cli"], replay["title"]) == (str(worktree), False, stored.title)
    whole = tab.read_all("read_tool", session=stored.session, item=match.item, part="result")
    assert whole.split() == [str(n) for n in range(1, 30001)]


def test_long_and_colliding_names_list_their_own_sessions(instance, listed):
    long = "é 🎉 " + "long" * 50
    folders = [instance.folder(name) for name in ("a/b", "a-b", f"{long}/one", f"{long}/two")]
    for folder in folders:
        claude(instance, folder, f"In {folder.name}")
    assert [[each.title for each in listed(folder)] for folder in folders] == [
        [f"In {folder.name}"] for folder in folders
    ]
    assert {path.name[:200] for path in instance.claude.glob("projects/*")} == {
        folder_name(str(folder)) for folder in folders
    }


def test_a_session_is_also_listed_where_it_was_resumed_but_not_where_the_agent_went(instance, ask, listed):
    other, inner = instance.folder("other"), instance.folder("project/src")
    for name, folder in (("resumed", other), ("went", inner)):
        rows = [*chat(1, cwd=str(instance.project)), user("x", "a0", "More", cwd=str(folder))]
        store(instance, rows, name, folder_name(str(instance.project)))
    assert ([each.session for each in listed(other)], listed(inner)) == (["resumed"], [])
    assert len(listed(instance.project)) == 2


def test_transcripts_that_were_moved_with_a_renamed_project_are_offered_there(instance, ask, listed):
    path = store(instance, chat(1, cwd="/old/name"), folder=folder_name(str(instance.project)))
    assert [each.session for each in catalogue.latest_sessions(instance.project)] == [path.stem]
    with path.open("ab") as file:
        file.write(encode([user("x", "a0", "More", cwd=str(instance.project))]))
    assert [each.session for each in listed(instance.project)] == [path.stem]
    assert {each.cwd for each in ask(ListProjects()).projects} == {"/old/name", str(instance.project)}


def test_the_cli_lists_a_session_by_the_program_that_began_it(instance, listed):
    for name, first, second in (("ours", "sdk-py", "cli"), ("theirs", "cli", "sdk-py"), ("old", None, None)):
        rows = [user("u", None, "Hi", entrypoint=first), user("v", "u", "More", entrypoint=second)]
        store(instance, [row | {"cwd": str(instance.project)} for row in rows], name)
    expected = {"ours": False, "theirs": True, "old": True}
    assert {each.session: each.listed_by_cli for each in listed(instance.project)} == expected


def test_a_session_goes_by_its_last_message_whatever_touched_its_file_since(service, tab, ask, listed):
    ids = [f"5e551011-0000-4000-8000-00000000000{n}" for n in range(4)]
    folders = [service.project] * 3 + [service.folder("later")]
    paths = [
        store(service, chat(1, cwd=str(folder), **at(WEEK_AGO + n)), id)
        for n, (id, folder) in enumerate(zip(ids, folders, strict=True))
    ]
    os.utime(paths[0], (WEEK_AGO, WEEK_AGO))
    tab.call("rename", session=ids[0], title="From here")
    with paths[1].open("ab") as file:
        typed = user(
            "c", "a0", "<command-name>/rename</command-name>", cwd=str(folders[1]), **at(WEEK_AGO + 99)
        )
        file.write(encode([typed, {"type": "custom-title", "customTitle": "From a terminal"}]))
    assert [(each.title, each.modified_at - WEEK_AGO) for each in listed(service.project)] == [
        ("Question 0", 2),
        ("From a terminal", 1),
        ("From here", 0),
    ]
    assert [each.modified_at - WEEK_AGO for each in ask(ListProjects()).projects] == [3, 2]
    assert Sessions(service.state).recent_projects() == [str(folders[3]), str(service.project)]
    assert paths[0].stat().st_mtime == WEEK_AGO
