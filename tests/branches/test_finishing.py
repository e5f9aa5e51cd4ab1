"""Finishing, on real repositories: all that would be lost is named first, and nothing is left."""

import msgspec
from msgspec.structs import replace

from etabli.protocol.commands import Commit, Finish, MergeBranch, PushBranch, UpdateBranch
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import Launch, Record
from etabli.protocol.replies.branches import Done
from etabli.workers.branches.disk import known_worktrees, measure
from etabli.workers.branches.finish_plan import plan_finish
from etabli.workers.git.marks import keep_tree
from etabli.workers.setup.consent import agree_for_run


def plan(tree, *others):
    return plan_finish(tree.run, others)


def test_what_a_person_wrote_comes_first_and_all_is_named(shop):
    shop.main.write({".gitignore": ".env*\nnode_modules/\ndist/\n*.log\n"}).commit().write(
        {".env.same": "K=1"}
    )
    generated = [f"gen/{number:02}.js" for number in range(60)]
    work = shop.worktree().write(dict.fromkeys([*generated, "dist/app.js", "node_modules/a/b.js"], "x"))
    work.write({".env": "K=2", ".env.same": "K=1", "todo.txt": "x"}).edit("price.js", 1, "mine")

    losses = plan(work).losses
    assert losses[:4] == ("changed: price.js", "untracked: todo.txt", "ignored: .env", "ignored: dist/")
    assert losses[4:] == tuple(f"untracked: {name}" for name in generated)
    assert plan(work).rebuildable == ("node_modules/",)
    assert work.refused(Finish).details == losses
    assert "untracked: new" in work.write({"new": "x"}).refused(Finish, discard=losses).details
    work.do(Finish, discard=plan(work).losses)
    assert not work.path.parent.exists()


def test_only_a_merged_or_squashed_branch_goes_and_nothing_else_is_left(shop):
    main, names = shop.main, ("merged", "squashed", "on-origin", "unmerged", "undone")
    merged, squashed, on_origin, unmerged, undone = trees = [
        shop.worktree(name).write({name: "x", "node_modules/a": "x"}).commit() for name in names
    ]
    undone.git("revert", "--no-edit", "HEAD")
    on_origin.git("push", "-q", "origin", "HEAD:main")
    merged.do(MergeBranch)
    squashed.do(MergeBranch, squash=True)
    squashed.do(UpdateBranch)
    assert "already has all" in squashed.do(MergeBranch, squash=True).summary
    unmerged.do(PushBranch)
    keep_tree(main.path, "merged", "start", "HEAD^{tree}")
    assert [each.branch for each in known_worktrees([main.run])] == sorted(names)
    assert measure(merged.path) > 0

    notes = [tree.do(Finish).notes[0].split()[0] for tree in trees]

    assert notes == ["Deleted", "Deleted", "Deleted", "Kept", "Kept"]
    assert main.git("for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/etabli").split() == [
        *("main", "undone", "unmerged")
    ]
    assert (merged.path.parent.exists(), (main.path / ".git/worktrees").exists()) == (False, False)
    assert merged.do(Finish) == Done("The run is archived, and its worktree was already gone.")


def test_a_finish_that_was_killed_in_its_removal_is_taken_up(shop):
    work = shop.worktree()
    work.path.rename(half := work.path.with_name(".work.removed"))
    (half / "cart.js").unlink()
    work.do(Finish)
    assert (work.path.parent.exists(), shop.main.git("branch")) == (False, "* main")


def test_what_another_run_or_the_person_needs_is_kept(shop):
    work = shop.worktree()
    sleeper = replace(shop.tree(work.path / "src", "sleeper").run, asleep=True)
    assert (plan(work, sleeper).shared_with, plan(work, sleeper).worktree) == (("sleeper",), None)
    assert plan(work, replace(sleeper, archived=True)).deletes_branch
    assert not plan(work, shop.worktree("stacked", base="work").run).deletes_branch

    shop.main.git("worktree", "add", "-q", shop.home / "by-hand")
    for tree in (shop.main, shop.tree(shop.home / "by-hand", "guest")):
        assert (tree.do(Finish).summary, tree.path.exists()) == ("Archived the run.", True)
    shop.main.git("worktree", "lock", work.path)
    assert "is locked" in work.refused(Finish).message


def test_a_rebase_s_hidden_work_and_a_submodule_s_own_are_losses(shop):
    allowed = ("-c", "protocol.file.allow=always", "submodule", "-q")
    shop.main.git(*allowed, "add", shop.remote.path, "library")
    shop.main.commit()
    work = shop.worktree().edit("cart.js", 1, "work").commit()
    work.git(*allowed, "update", "--init")
    assert plan(work).losses == ()
    library = shop.tree(work.path / "library", "library").write({"a": "x"})
    assert plan(work).losses == ("submodule, with any work that is only there: library",)
    library.commit()
    (loss,) = plan(work.commit()).losses
    work.git("rm", "-q", "library")
    assert plan(work.commit()).losses == (loss,), "its commit is still only in the worktree's store"

    shop.main.edit("cart.js", 1, "main").commit()
    work.edit("notes.md", 1, "mine").git("rebase", "--autostash", "main", check=False)
    assert plan(work).losses[0].startswith("changes that git has set aside")


def test_a_staged_version_that_a_commit_passed_over_is_a_loss(shop):
    for tree in (shop.worktree(), shop.main):
        tree.write({"notes.md": "staged\n"}).git("add", "notes.md")
        tree.git("mv", "cart.js", "basket.js")
        tree.write({"notes.md": "later\n", "basket.js": "later\n"}).do(Commit, message="m", staged=True)
        (loss,) = tree.refused(Finish).details
        assert tree.git("show", loss.removeprefix("staged once, and never committed: ")) == "staged"
        tree.do(Finish, discard=(loss,))
    assert shop.main.git("for-each-ref", "refs/etabli") == ""


def test_the_teardown_needs_consent_and_its_failure_keeps_the_worktree(shop):
    script = "echo down $ETABLI_PORT $STACK; false"
    shop.main.write({".etabli.toml": f'teardown = "{script}"\n'}).commit()
    work = shop.worktree()
    work.run = replace(work.run, port=4100)
    assert (work.refused(Finish).code, bytes(work.output)) == ("not_agreed", b"")
    (shop.home / "etabli/runs/work").mkdir()
    launch = Launch(variables={"STACK": "own"}, idle_timeout=1, request_timeout=1)
    record = Record(launch=launch, summary=Summary(work.run), registry="")
    (shop.home / "etabli/runs/work/record.json").write_bytes(msgspec.json.encode(record))
    agree_for_run(work.run, list(plan(work).not_agreed))
    assert (work.refused(Finish).code, work.output.splitlines()[-1]) == ("teardown_failed", b"down 4100 own")
    work.write({".etabli.toml": "teardown = ["}).commit()
    assert work.refused(Finish).code == "bad_project_file"
    work.do(Finish, teardown=False)
    assert not work.path.exists()
