"""Commits, on real repositories: what the person has staged is never swept in, nor lost."""

import os
import signal
import subprocess
import threading

import pytest

from etabli.protocol.commands import Commit
from etabli.protocol.refusals import Refusal
from etabli.workers.git.console import Console
from etabli.workers.git.locking import write_lock
from tests.support.files import executable
from tests.support.waiting import until


def committed(tree):
    return tree.git(
        "-c", "core.quotePath=false", "show", "--format=", "--name-only", "--no-renames"
    ).splitlines()


def test_all_means_all_that_is_not_staged_ignored_or_stashed(shop):
    work = shop.worktree()
    work.write({"notes.md": "stashed\n"}).git("stash", "-q")
    work.write({"mine.txt": "staged\n"}).edit("price.js", 1, "half").git("add", "mine.txt", "price.js")
    work.edit("price.js", 1, "other half").edit("cart.js", 1, "agent").write({"src/é.js": "x", ".env": "K=1"})
    (work.path / "notes.md").unlink()

    done = work.do(Commit, message="\ufeff#12: Arrondir à 2 décimales $(touch x)\r\n\r\n- `body`\r\n")

    assert committed(work) == ["cart.js", "notes.md", "src/é.js"]
    assert (
        work.git("log", "-1", "--format=%an|%B")
        == "Zoé Martin|#12: Arrondir à 2 décimales $(touch x)\n\n- `body`"
    )
    assert work.status == ["A  mine.txt", "MM price.js"]
    assert work.git("show", ":price.js").startswith("half\n")
    assert work.git("show", "stash:notes.md") == "stashed"
    assert done.notes == ("Still staged, and not committed: mine.txt, price.js.",)
    assert work.refused(Commit, message="Again").details == ("mine.txt", "price.js")


def test_a_staged_file_goes_in_once_it_is_named_and_a_half_staged_one_only_with_consent(shop):
    work = shop.worktree().write({"mine.txt": "staged\n", "half.txt": "first\n", ".env": "forced"})
    work.git("add", "-f", "mine.txt", "half.txt", ".env")
    work.write({"half.txt": "second\n"})
    work.do(Commit, message="Mine", paths=("mine.txt", ".env"))
    assert (committed(work), work.status) == ([".env", "mine.txt"], ["AM half.txt"])

    assert work.refused(Commit, message="Half", paths=("half.txt",)).details == ("half.txt",)
    (note,) = work.do(Commit, message="Half", staged=True).notes
    kept = note.removesuffix(".").rpartition(" ")[2]
    assert (work.git("show", "HEAD:half.txt"), work.git("show", f"{kept}:half.txt")) == ("second", "first")
    assert work.status == []


def test_paths_are_text_and_start_at_the_root(shop):
    odd = ["*.js", "-f", ":(top)a", "line\nbreak", os.fsdecode(b"caf\xe9")]
    work = shop.worktree().write(dict.fromkeys([*odd, "other.js", "src/a", "src/deep/b", "srcs"], "x"))
    (work.path / "notes.md").unlink()
    work.write({"notes.md/inside": "x"})
    inner = shop.tree(work.path / "src", "inner", base="main")
    assert work.refused(Commit, message="m", paths=("a", "../project/cart.js")).details == (
        "a",
        "../project/cart.js",
    )
    inner.do(Commit, message="m", paths=(*odd[:4], "caf\ufffd", "src/", str(work.path / "notes.md")))
    assert work.status == ["?? other.js", "?? srcs"]


def test_a_failing_hook_shows_its_output_and_leaves_everything_as_it_was(shop):
    work = shop.worktree().write({"new.js": "x", "mine.txt": "y"})
    work.git("add", "mine.txt")
    hook = work.hook(
        "pre-commit", "git diff --cached --name-only -- '*.js' '*.txt'; echo 'lint: é' >&2; exit 1"
    )
    problem = work.refused(Commit, message="m")
    assert (problem.code, problem.subject, work.output.decode()) == (
        "hook_failed",
        "pre-commit",
        "new.js\nlint: é\n",
    )

    executable(hook, "echo formatted > new.js; git add new.js; sleep 20 &\necho $! > ../daemon")
    work.hook("commit-msg", 'echo "Ticket: 7" >> "$1"')
    work.do(Commit, message="m")
    os.kill(int((work.path.parent / "daemon").read_text()), signal.SIGTERM)
    assert (work.git("show", "HEAD:new.js"), work.git("log", "-1", "--format=%B")) == (
        "formatted",
        "m\nTicket: 7",
    )
    assert work.status == ["A  mine.txt"]


def test_a_commit_is_signed_and_a_passphrase_is_never_waited_for(shop):
    work, key = shop.worktree().write({"a": "x"}), shop.home / "key"
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key], env=shop.env, check=True)
    for setting in (("gpg.format", "ssh"), ("user.signingKey", key), ("commit.gpgSign", "true")):
        work.git("config", *setting)
    work.do(Commit, message="Signed")
    assert "BEGIN SSH SIGNATURE" in work.git("cat-file", "commit", "HEAD")

    # A real job has no terminal to ask for a passphrase on. pytest may have one, which `setsid` takes away.
    signer = executable(shop.home / "signer", 'exec setsid -w ssh-keygen "$@"')
    work.git("config", "gpg.ssh.program", signer)
    subprocess.run(["ssh-keygen", "-qpa1", "-P", "", "-N", "secret", "-f", key], env=shop.env, check=True)
    assert "could not sign" in work.write({"b": "x"}).refused(Commit, message="m").message


def test_each_state_in_which_git_cannot_commit_has_its_sentence(shop):
    work = shop.worktree()
    assert "nothing to commit" in work.refused(Commit, message="m").message
    work.edit("cart.js", 1, "ours").commit().write({"a": "x"})
    shop.main.edit("cart.js", 1, "theirs").commit()
    for operation in ("merge", "rebase", "cherry-pick"):
        work.git(operation, "main", check=False)
        assert f"a {operation} is under way in {work.path}" in work.refused(Commit, message="m").message
        work.git(operation, "--abort")

    lock = shop.main.path / ".git/worktrees/work/index.lock"
    lock.touch()
    assert f"another git holds {lock}" in work.refused(Commit, message="m").message
    lock.rename(lock := shop.main.path / ".git/refs/heads/work.lock")
    assert f"another git holds {lock}" in work.refused(Commit, message="m").message
    lock.unlink()

    (shop.home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    assert "does not know who you are" in work.refused(Commit, message="m").message
    work.git("switch", "-q", "--detach")
    assert "HEAD is detached" in work.refused(Commit, message="m").message


def test_the_first_commit_of_a_repository(shop):
    fresh = shop.tree(shop.home / "fresh", "fresh").write({"a": "x", "mine": "y"})
    fresh.git("init", "-q")
    fresh.do(Commit, message="First", paths=("a",))
    assert (committed(fresh), fresh.status) == (["a"], ["?? mine"])


@pytest.mark.parametrize(("hook", "is_committed"), [("pre-commit", False), ("post-commit", True)])
def test_a_stop_ends_the_hook_and_tells_the_truth(shop, hook, is_committed):
    work, before = shop.worktree().write({"a": "x"}), shop.main.head
    work.hook(hook, "echo begun; sleep 600")
    console = Console(lambda _: setattr(console, "must_stop", True))
    try:
        told = work.do(Commit, console, message="m").summary
    except Refusal as refusal:
        told = str(refusal)
    assert (told.startswith("Committed"), work.head != before) == (is_committed, is_committed)
    assert work.status == ([] if is_committed else ["?? a"])


def test_one_write_at_a_time_in_a_repository(shop):
    work, waits = shop.worktree().write({"a": "x"}), []
    console = Console()
    console.check_not_stopped = lambda: waits.append(work.head)
    job = threading.Thread(target=work.do, args=(Commit, console), kwargs={"message": "m"})
    with write_lock(shop.main.path):
        job.start()
        until(lambda: len(waits) > 3)
        assert set(waits) == {shop.main.head}
    job.join()
    assert committed(work) == ["a"]
