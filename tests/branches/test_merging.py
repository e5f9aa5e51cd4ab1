"""Standing, conflicts, updates, merges and pushes, on real repositories."""

import pytest

from etabli.protocol.commands import Commit, MergeBranch, OpenPullRequest, PushBranch, UpdateBranch
from etabli.workers.branches import trial
from etabli.workers.branches.conflicts import find_conflicts
from etabli.workers.branches.standing import describe_branch
from tests.support.files import executable


def standing(tree):
    branch = describe_branch(tree.position)
    return branch.ahead, branch.behind, branch.merged


def conflicts(tree, *others):
    return [(each.path, each.other) for each in find_conflicts(tree.position, [each.run for each in others])]


@pytest.mark.parametrize("is_recent_git", [True, False])
def test_conflicts_are_told_before_any_merge_and_reading_runs_nothing(shop, monkeypatch, is_recent_git):
    monkeypatch.setattr(trial, "has_merge_tree", lambda real=trial.has_merge_tree: is_recent_git and real())
    shop.main.write({".gitattributes": "* merge=a=b filter=own\n"}).commit()
    one, two, three = map(shop.worktree, ("one", "two", "three"))
    one.edit("cart.js", 1, "one").edit("price.js", 1, "one").commit()
    two.edit("cart.js", 1, "two")
    three.git("mv", "price.js", "cost.js")
    three.edit("cart.js", 20, "three").commit()
    spy = executable(shop.home / "spy", f"touch {shop.home}/ran; cat")
    settings = ("merge.a=b.driver", "filter.own.clean", "filter.own.smudge", "core.fsmonitor")
    for key in settings:
        shop.main.git("config", key, spy)

    assert conflicts(one, two, three, shop.main) == [("cart.js", "two")]
    assert conflicts(two, one, three) == [("cart.js", "one")]
    assert conflicts(three, one, two) == []
    assert (standing(one), describe_branch(two.position).uncommitted) == ((1, 0, False), 1)
    assert not (shop.home / "ran").exists()

    for key in settings:
        shop.main.git("config", "--unset", key)
    one.do(MergeBranch, squash=True)
    assert conflicts(two, one, three) == [("cart.js", "main")]
    assert conflicts(one, two) == []


def test_a_merge_keeps_all_that_the_person_has_in_the_base_s_checkout(shop):
    main, work = shop.main, shop.worktree("fix/café$(x)")
    work.edit("cart.js", 1, "work").commit().write({"later.js": "x"})
    main.edit("cart.js", 20, "main").commit()
    main.write({"notes.md": "stashed\n"}).git("stash", "-q")
    main.write({"staged": "s"}).edit("price.js", 1, "half").git("add", ".")
    main.edit("price.js", 2, "other half").write({"untracked": "u", ".env": "K=1"})
    main.git("config", "merge.autoStash", "true")
    main.hook("post-merge", 'pwd >> "$HOME/merged-in"')
    index = main.git("diff", "--cached")

    done = work.do(MergeBranch)

    assert main.git("log", "-1", "--format=%s") == "Merge branch 'fix/café$(x)' into main"
    assert main.read("cart.js").splitlines()[::19] == ["work", "main"]
    assert (main.status, main.git("diff", "--cached")) == (
        ["MM price.js", "A  staged", "?? untracked"],
        index,
    )
    assert (main.read(".env"), len(main.git("stash", "list").splitlines())) == ("K=1", 1)
    assert (shop.home / "merged-in").read_text() == f"{main.path}\n"
    assert (done.notes, standing(work)) == (("The run's uncommitted files were not merged.",), (0, 2, True))
    assert work.refused(MergeBranch, main).details == ("later.js",)
    assert len(main.git("worktree", "list").splitlines()) == 2


@pytest.mark.parametrize(
    ("name", "prepare"),
    [
        ("cart.js", lambda main: main.edit("cart.js", 20, "mine")),
        ("cart.js", lambda main: (main.path / "cart.js").unlink()),
        ("new.js", lambda main: main.write({"new.js": "mine"})),
        (".env", lambda main: main.write({".env": "mine"})),
    ],
)
def test_a_merge_that_would_touch_uncommitted_work_is_refused_by_name(shop, name, prepare):
    work = shop.worktree().edit("cart.js", 1, "work").write({"new.js": "x", ".env": "theirs"})
    work.git("add", "-f", ".env")
    work.commit()
    prepare(shop.main)
    problem = work.refused(MergeBranch, shop.main)
    assert (problem.code, problem.details) == ("in_the_way", (name,))


def test_a_conflict_changes_nothing_and_names_its_files(shop):
    main, work = shop.main, shop.worktree()
    work.edit("cart.js", 1, "work").write({"é.js": "work"}).commit()
    main.edit("cart.js", 1, "main").write({"é.js": "main"}).commit()
    for command, fields in ((UpdateBranch, {}), (MergeBranch, {}), (MergeBranch, {"squash": True})):
        problem = work.refused(command, main, **fields)
        assert (problem.code, problem.subject, problem.details) == ("conflict", "main", ("cart.js", "é.js"))
    assert (work.output.count(b"conflict in cart.js"), b"fix conflicts" in work.output) == (3, False)

    # In an action, the person's own merge driver has its say.
    main.git("config", "merge.keep.driver", "true")
    main.write({".git/info/attributes": "* merge=keep\n"})
    work.do(UpdateBranch)
    assert (standing(work), work.do(UpdateBranch).summary) == (
        (2, 0, False),
        "work is already up to date with main.",
    )
    work.do(MergeBranch)
    assert main.head == work.head


def test_a_base_in_the_middle_of_something_is_left_alone(shop):
    main, work = shop.main, shop.worktree().write({"a": "x"}).commit()
    shop.worktree("side").edit("cart.js", 1, "side").commit()
    main.edit("cart.js", 1, "main").commit()
    for operation in ("merge", "rebase"):
        main.git(operation, "side", check=False)
        assert f"a {operation} is under way in {main.path}" in work.refused(MergeBranch, main).message
        main.git(operation, "--abort")
    (lock := main.path / ".git/index.lock").touch()
    assert f"another git holds {lock}" in work.refused(MergeBranch, main).message
    lock.unlink()

    main.git("switch", "-q", "--detach")
    before = main.head
    work.do(MergeBranch)
    assert (main.git("show", "main:a"), main.head, main.status) == ("x", before, [])


def test_hooks_judge_a_merge_and_a_squash_even_from_an_ignored_folder(shop):
    main, work = shop.main, shop.worktree().write({"a": "x"}).commit("One").write({"b": "y"}).commit("Two")
    main.write({".gitignore": ".husky\n"}).commit().git("config", "core.hooksPath", ".husky/_")
    hook = main.hook("commit-msg", "echo 'no ticket'; exit 1")
    for squash in (False, True):
        assert work.refused(MergeBranch, main, squash=squash).subject == "commit-msg"
    hook.unlink()

    work.do(MergeBranch, squash=True)
    assert main.git("log", "-1", "--format=%B") == "Round the prices\n\n- One\n- Two"
    assert (len(main.git("log", "-1", "--format=%P").split()), standing(work)) == (1, (2, 2, True))
    assert work.do(MergeBranch, squash=True).summary == "main already has all of work."
    main.write({"a": "changed since"}).commit()
    assert standing(work) == (2, 3, True)
    assert standing(work.write({"b": " y"}).commit()) == (3, 3, False)


def test_an_update_fetches_a_remote_base_and_keeps_what_is_not_committed(shop):
    work = shop.worktree(base="origin/main").edit("cart.js", 1, "work").commit()
    shop.colleague().edit("price.js", 1, "theirs").commit().git("push", "-q")
    work.write({"mine": "x"}).git("add", "mine")
    work.edit("notes.md", 1, "edited").do(UpdateBranch)
    assert (work.read("price.js")[:6], work.status) == ("theirs", ["A  mine", " M notes.md"])
    assert "not a local branch" in work.refused(MergeBranch).message


def test_with_no_branch_commit_or_base_each_job_says_so(shop):
    work, fresh = shop.worktree(), shop.tree(shop.home / "fresh", "fresh").write({"a": "x"})
    fresh.git("init", "-q")
    assert describe_branch(fresh.position).uncommitted == 1
    assert "no commit that main lacks" in work.refused(OpenPullRequest).message
    assert "has no base" in shop.main.refused(MergeBranch).message
    shop.main.git("branch", "-m", "trunk")
    assert "main, no longer exists" in work.refused(UpdateBranch).message
    work.git("switch", "-q", "--detach")
    for command in (UpdateBranch, MergeBranch, PushBranch, OpenPullRequest):
        assert "HEAD is detached" in work.refused(command).message
        assert "no commit yet" in fresh.refused(command).message
    fresh.do(Commit, message="First")
    assert "no remote" in fresh.refused(PushBranch).message


def test_a_push_is_never_forced(shop):
    work = shop.worktree("+work").write({"a": "x"}).commit()
    work.git("config", "remote.origin.push", "+refs/heads/+work:refs/heads/main")
    assert describe_branch(work.position).unpushed is None
    work.do(PushBranch)
    assert (shop.remote.git("rev-parse", "+work", "main").split()) == [work.head, shop.main.head]

    assert describe_branch(work.write({"b": "x"}).commit().position).unpushed == 1
    hook = work.hook("pre-push", "echo 'tests fail'; exit 1")
    assert work.refused(PushBranch).subject == "pre-push"
    hook.unlink()
    hook = shop.remote.hook("pre-receive", "echo protected; exit 1")
    assert "pre-receive hook declined" in work.refused(PushBranch).message
    hook.unlink()

    colleague = shop.colleague()
    colleague.git("switch", "-q", "+work")
    colleague.write({"c": "x"}).commit().git("push", "-q")
    assert "has commits that this one lacks" in work.refused(PushBranch).message
    assert shop.remote.git("rev-parse", "+work") == colleague.head
