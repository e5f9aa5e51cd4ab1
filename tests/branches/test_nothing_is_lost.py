"""After any sequence of a person's git habits and our jobs, all that the person wrote can still be had."""

import os
import random
import re

import pytest

from etabli.protocol.commands import Commit, Finish, MergeBranch, PushBranch, UpdateBranch
from etabli.protocol.refusals import Refusal

# `SEEDS=200 pytest tests/branches/test_nothing_is_lost.py` makes a campaign of it.
SEEDS = range(int(os.environ.get("SEEDS", "2")))
ROUNDS = 12
NAMES = ("cart.js", "price.js", "new.js", "src/é.js", ".env")
REASONS = ("job_refused", "in_the_way", "conflict", "hook_failed", "push_rejected", "worktree_has_work")
WORDS = re.compile(r"word-\d+-")


class Person:
    """Each thing that they write is a word of its own."""

    def __init__(self, shop, chance):
        self._shop, self._chance, self._written = shop, chance, 0

    def write(self, tree):
        name, self._written = self._chance.choice(NAMES), self._written + 1
        lines = tree.read(name).splitlines() if (tree.path / name).exists() else [""]
        lines[self._chance.choice((0, -1))] = f"word-{self._written}-"
        tree.write({name: "\n".join(lines) + "\n"})
        return name

    def act(self, tree):
        name = self.write(tree)
        other = "main" if tree.run.base else "one"
        habits = [
            *[()] * 3,
            *[[("add", name), ("commit", "-qm", "By hand", "--", name)]] * 4,
            *[[("add", name)]] * 2,
            [("add", "-f", name), ("commit", "-qam", "All")],
            [("add", "-N", name)],
            [("stash", "-q")],
            [("commit", "-qam", "All"), (self._chance.choice(("merge", "rebase")), other)],
            [("merge", "--abort"), ("rebase", "--abort")],
        ]
        for arguments in self._chance.choice(habits):
            tree.git(*arguments, check=False)
        if self._chance.random() < 0.15:
            tree.git("add", name, check=False)
            self.write(tree)

    def ask(self):
        some = tuple(self._chance.sample(NAMES[:-1], 1))
        return self._chance.choice(
            [
                *[(Commit, {"message": "m"}), (Commit, {"message": "m", "staged": True})] * 2,
                (Commit, {"message": "m", "paths": some}),
                *[(UpdateBranch, {}), (MergeBranch, {}), (MergeBranch, {"squash": True})] * 2,
                (PushBranch, {}),
                (Finish, {}),
            ]
        )


def held(shop, trees):
    """The words in any file, index, stash or ref. Reflogs do not count."""
    there = [tree for tree in trees if tree.path.exists()]
    files = [
        (tree.path / name).read_text() for tree in there for name in NAMES if (tree.path / name).exists()
    ]
    staged = [tree.git("grep", "--cached", "word-", check=False) for tree in there]
    stashes = shop.main.git("stash", "list", "--format=%H").split()
    history = shop.main.git("log", "--all", *stashes, "-p", "-m", "--format=")
    kept = shop.main.git("for-each-ref", "--format=%(refname)", "refs/etabli").split()
    under_refs = shop.main.git("grep", "word-", *kept, check=False) if kept else ""
    return set(WORDS.findall("".join([*files, *staged, history, under_refs])))


def staged_in(tree):
    return set(tree.git("diff", "--cached", "--raw", "--no-renames").splitlines())


def files_and_branches(shop, trees):
    return [tree.everything()[0] for tree in trees], shop.main.git("for-each-ref", "refs/heads")


def attempt(tree, command, fields):
    try:
        tree.do(command, **fields)
    except Refusal as refusal:
        return refusal.problem
    return None


@pytest.mark.parametrize("seed", SEEDS)
def test_no_job_loses_a_word_or_touches_what_is_staged(shop, seed):
    chance = random.Random(seed)
    person, trees = Person(shop, chance), [shop.main, shop.worktree("one"), shop.worktree("two")]
    for _ in range(ROUNDS):
        for tree in chance.choices(trees, k=2):
            person.act(tree)
        tree, (command, fields) = chance.choice(trees[1:]), person.ask()
        hook = shop.main.hook("commit-msg", f"exit {int(chance.random() < 0.1)}")
        words, staged = held(shop, trees), {each: staged_in(each) for each in trees}
        before = files_and_branches(shop, trees)

        problem = attempt(tree, command, fields)

        hook.unlink()
        if problem:
            assert (problem.code in REASONS, files_and_branches(shop, trees)) == (True, before), problem
        elif command is Finish:
            # A squash and a finish are meant to forget the drafts on the way. The last text must remain.
            words = set(WORDS.findall(str(before[0])))
            del staged[tree]
            trees[trees.index(tree)] = shop.worktree(f"after-{chance.random()}")
        elif fields.get("staged") or fields.get("paths"):
            del staged[tree]
        assert words - held(shop, trees) == set(), command
        assert {each: staged_in(each) for each in staged} == staged, command
