"""One prompt, several runs, a review and a keep, through the real service and the command."""

import json
import signal
import uuid

import pytest

from tests.support.scripts import ALLOW_BASH, bash, gate, hook, script, write
from tests.support.shop import Shop, Tree
from tests.support.tab import RefusedError, texts
from tests.support.waiting import PATIENCE, until


def refusal(tab, type, **fields):
    with pytest.raises(RefusedError) as refused:
        tab.call(type, **fields)
    return refused.value.problem


def test_a_group_waits_for_places_is_reviewed_and_is_kept_without_losing_work(instance):
    shop = Shop(instance.home, instance.env)
    instance.settings(ALLOW_BASH)
    tab = instance.start("--max-sessions", 2).tab()
    opened = instance.home / "opened"
    work = script(bash(f'{gate(opened)}; echo "é $ETABLI_RUN" > mine.txt'), {"text": "Written."})
    file = tab.call("upload_file", name="brief.txt", data="aGk=")["file"]
    asked = {"folder": str(instance.project), "text": f"Sign it\n{work}", "prompt": str(uuid.uuid4())}
    asked |= {"model": "opus", "rivals": [{"model": "sonnet"}, {"model": "haiku"}]}

    before = shop.main.everything()
    assert (
        refusal(tab, "start_group", **asked | {"rivals": [{}, {"agent": "nobody"}]})["code"]
        == "unknown_agent"
    )
    assert refusal(tab, "start_group", **asked, worktree="one")["code"] == "bad_group"
    assert (tab.call("list_runs", which="all"), shop.main.everything()) == ([], before)

    # The base moves on as soon as the first worktree is made.
    start = shop.main.head
    starting = tab.post("start_group", **asked, files=[file])
    until(lambda: tab.call("list_runs", which="all"))
    instance.freeze()
    shop.main.write({"later": "x"}).commit("Later")
    instance.process.send_signal(signal.SIGCONT)
    runs = tab.reply(starting)
    ids = [run["run"] for run in runs]
    trees = [Tree(run["cwd"], instance.env) for run in runs]
    assert [(run["group"], run["base"], run["base_commit"]) for run in runs] == [(ids[0], "main", start)] * 3
    assert [tree.head for tree in trees] == [start] * 3
    assert [run["waits_since"] is not None for run in runs] == [False, False, True]

    instance.signal(signal.SIGKILL)
    tab = instance.start("--max-sessions", 2).tab()
    assert [run["run"] for run in tab.call("start_group", **asked)] == ids
    assert "at work" in refusal(tab, "keep", run=ids[0])["message"]
    opened.touch()
    for id in ids:
        tab.row(id, outcome="done")
        (prompt,) = texts(tab.call("show", run=id), "prompt")
        assert f"/{id}/attachments/" in prompt
    compared = instance.run("compare", ids[1]).splitlines()
    assert [
        model in line for model, line in zip(("opus", "sonnet", "haiku"), compared[1:], strict=False)
    ] == [True] * 3
    assert compared[-1].split() == ["mine.txt", *["+1", "-0"] * 3]
    assert tab.call("list_conflicts", run=ids[0]) == []

    private = instance.home / "private.txt"
    private.write_text("Not for a model")
    said = script({"text": f"Line 1 is not English.\n\nSee @{private}"}).replace("@", "\\u0040")
    reviewer = tab.call("start_review", run=ids[1], model="haiku", text=said)
    assert (reviewer["cwd"], reviewer["reviews"], reviewer["group"]) == (runs[1]["cwd"], ids[1], ids[0])
    tab.row(reviewer["run"], outcome="done")
    (prompt,) = texts(tab.call("show", run=reviewer["run"]), "prompt")
    assert f"+++ b/mine.txt\n@@ -0,0 +1,1 @@\n+é {ids[1]}\n" in prompt
    assert "Sign it" in prompt
    found = instance.json("findings", reviewer["run"])
    assert found["text"] == f"Line 1 is not English.\n\nSee @{private}"
    assert refusal(tab, "send_findings", run=reviewer["run"], seen="older")["code"] == "no_findings"
    assert [instance.run("findings", reviewer["run"], "--send") for _ in range(2)] == [ids[1]] * 2
    instance.run("wait", ids[1])
    _, findings = texts(tab.call("show", run=ids[1]), "prompt")
    assert findings.endswith(f"\n\n> Line 1 is not English.\n>\n> See \\@{private}")
    assert "Not for a model" not in str(instance.requests)

    trees[2].write({".env": "KEY=1"})
    seen = tab.call("compare", run=ids[0])["after"]
    trees[0].write({"late.txt": "x"})
    before = [tree.everything() for tree in trees]
    assert "changed since" in refusal(tab, "keep", run=ids[0], seen=seen)["message"]
    assert list(refusal(tab, "keep", run=ids[0])["details"]) == ["ignored: .env"]
    assert "ignored: .env" in instance.attempt("keep", ids[0], "--discard").stderr
    assert "would lose ignored: .env" in instance.run("keep", ids[0], "--dry-run")
    assert [tree.everything() for tree in trees] == before

    # A merge that fails touches no other run.
    shop.main.write({"mine.txt": "the person's own"})
    failed = instance.attempt("keep", ids[0], "--force", "-m", "Sign the work")
    assert (failed.returncode, "No other run was touched" in failed.stderr) == (1, True)
    assert len(tab.call("list_runs", which="all")) == 4
    (shop.main.path / "mine.txt").unlink()

    keep = {"run": ids[0], "keep": str(uuid.uuid4()), "discard": {ids[2]: ["ignored: .env"]}}
    assert tab.call("keep", **keep)["keep"] == tab.call("keep", **keep)["keep"]
    assert "being kept" in refusal(tab, "keep", run=ids[1])["message"]
    keeping = until(lambda: (now := tab.call("read_keeping", run=ids[2]))["is_over"] and now)
    assert [(step["run"], step["kind"], step["state"]) for step in keeping["steps"]] == [
        (ids[0], "merge_branch", "done"),
        (reviewer["run"], "finish", "done"),
        *((id, kind, "done") for id in ids[1:] for kind in ("commit", "finish")),
    ]
    assert [run["run"] for run in tab.call("list_runs", which="all")] == [ids[0]]
    assert [tree.path.exists() for tree in trees] == [True, False, False]
    assert (shop.main.read("mine.txt"), shop.main.status) == (f"é {ids[0]}\n", [])
    for run in runs[1:]:
        assert shop.main.git("show", f"{run['worktree']}:mine.txt") == f"é {run['run']}"


def test_the_command_starts_two_agents_after_one_consent_and_keeps_one_across_a_crash(agents, service, tab):
    hooks = json.dumps({"hooks": hook("Stop", "true")})
    files = {".claude/settings.json": hooks, ".codex/config.toml": 'notify = ["true"]\n'}
    shop = Shop(service.home, service.env, files)
    work = script(write("new.txt"), {"text": "Written."})
    start = (
        "run",
        service.project,
        work,
        "--agent",
        "codex",
        "--agent",
        "claude:haiku",
        "--mode",
        "acceptEdits",
    )
    powers = refusal(tab, "start_group", folder=str(service.project), text="Hi", rivals=[{"agent": "codex"}])[
        "powers"
    ]
    assert {power["file"] for power in powers} == set(files)
    assert "give each its model" in service.refused(*start, "--model", "opus")
    assert (tab.call("list_runs", which="all"), shop.main.git("branch")) == ([], "* main")

    _, first, second, *_ = (line.split() for line in service.run(*start, "--trust", "--wait").splitlines())
    assert (first[1], first[-3:], second[1], second[-3:-1]) == (
        "codex",
        ["1", "0", "unknown"],
        "claude",
        ["1", "0"],
    )
    assert service.run("compare", second[0], "new.txt").count("+ written") == 2
    said = script({"text": "No fault."})
    assert (
        service.run("review", second[0], "--agent", "codex", "--trust", "--wait", "-m", said) == "No fault."
    )

    held, opened = service.home / "held", service.home / "opened"
    shop.main.hook("pre-commit", f"touch {held}; {gate(opened)}")
    keeping = service.spawn("keep", first[0], "--squash", "--discard", "-m", "Add a file")
    until(held.exists)
    service.signal(signal.SIGKILL)
    service.start()
    opened.touch()
    assert (keeping.communicate(timeout=PATIENCE)[1], keeping.returncode) == (b"", 0)
    assert shop.main.git("log", "--format=%s") == "Add a file\nStart"
    assert [run["run"] for run in service.json("ls", "--all")] == [first[0]]
    assert len(shop.main.git("branch").splitlines()) == 2
