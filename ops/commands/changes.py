"""changes, revert and undo."""

import os
import time
from argparse import Namespace
from collections.abc import Iterator

from etabli.ops.client.connection import Client, connect
from etabli.ops.commands.branch_views import with_titles
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import one_line, print_json, print_table, visible
from etabli.ops.output.times import age
from etabli.protocol import commands
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Comparison, FileChange, TextDiff, Undoable
from etabli.workers.helpers.review.diffs import hunks, neighbours


async def _compare(client: Client, options: Namespace) -> Comparison:
    return await client.call(commands.Compare(options.run, options.scope, options.ignore_whitespace))


def _change_at(comparison: Comparison, path: str) -> FileChange:
    for change in comparison.files or ():
        if os.path.normpath(path) in (change.path, change.renamed_from):
            return change
    raise CommandError(f"{path} is not among the changes. Give it from the repository's root.")


async def _diff(client: Client, options: Namespace, comparison: Comparison, change: FileChange) -> TextDiff:
    trees = comparison.before, comparison.after
    return await client.call(commands.ReadDiff(options.run, change.path, *trees, options.ignore_whitespace))


async def changes(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        comparison = await _compare(client, options)
        if options.path:
            diff = await _diff(client, options, comparison, _change_at(comparison, options.path))
            return print_json(diff) if options.json else print("\n".join(diff_lines(diff)))
        conflicts = await client.call(commands.ListConflicts(options.run))
        titled = await with_titles(client, conflicts)
    if options.json:
        return print_json({"files": comparison.files, "conflicts": conflicts, "more": comparison.more})
    _print_files(comparison)
    for conflict in titled:
        print(f"{one_line(conflict.path)} conflicts with {one_line(conflict.other)}.")
    return None


def _print_files(comparison: Comparison) -> None:
    if not comparison.files:
        return print("No changes.")
    rows = [["FILE", "CHANGE", "ADDED", "REMOVED"]]
    for each in comparison.files:
        name = " -> ".join(one_line(path) for path in (each.renamed_from, each.path) if path)
        counts = ("-", "-") if each.opaque == "binary" else (str(each.added), str(each.removed))
        rows.append([name, each.status, *counts])
    print_table(rows, figure_columns=2)
    return print(f"{comparison.more:,} more are not listed.") if comparison.more else None


def diff_lines(diff: TextDiff) -> Iterator[str]:
    for number, hunk in enumerate(hunks(diff), 1):
        yield f"Hunk {number}"
        yield from (f"{line.number:>6} {line.sign} {visible(line.text)}" for line in hunk)


async def revert(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        comparison = await _compare(client, options)
        change, replacements = _change_at(comparison, options.path), None
        if options.hunk:
            groups = neighbours((await _diff(client, options, comparison, change)).replacements)
            if options.hunk > len(groups):
                raise CommandError(f"{options.path} has no hunk {options.hunk}.")
            replacements = tuple(groups[options.hunk - 1])
        asked = (change.path, change.version, comparison.before, replacements, options.ignore_whitespace)
        done = await client.call(commands.Revert(options.run, *asked))
    print(f"Reverted. To undo it: etabli undo {options.run} {done.undo}")


async def undo(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        listed = await client.call(commands.ListUndoable(options.run))
        if options.json:
            return print_json(listed)
        if options.list:
            return _print_undoable(listed)
        if not (id := options.id or next((each.id for each in listed if not each.undone), None)):
            raise CommandError("There is nothing to undo.")
        try:
            done = await client.call(commands.Undo(options.run, id, options.force))
        except Refusal as refusal:
            if refusal.problem.code == "undo_clashes":
                raise CommandError(f"{refusal} --force overwrites those edits.") from refusal
            raise
    return print(
        f"Undone. To get back the edits that it overwrote: etabli undo {options.run} {done.undo}"
        if done.undo
        else "Undone."
    )


def _print_undoable(listed: list[Undoable]) -> None:
    rows = [
        [each.id, each.kind, age(time.time() - each.at), ", ".join(map(one_line, each.files))]
        for each in listed
        if not each.undone
    ]
    return print_table([["ID", "WHAT", "AGE", "FILES"], *rows]) if rows else print("Nothing to undo.")
