import { count, number } from "./figures";
export const changes = {
  changes: {
    scope: "Scope",
    scopes: {
      run: {
        name: "This run",
        hint: "What has changed since this run opened, commits included",
        none: "Nothing has changed since this run opened",
      },
      turn: {
        name: "Last turn",
        hint: "What has changed since the last turn began its work",
        none: "The last turn changed nothing",
      },
      uncommitted: {
        name: "Uncommitted",
        hint: "What has changed since the last commit",
        none: "Everything is committed",
      },
      branch: {
        name: "Branch",
        hint: "What has changed since the branch left its base",
        none: "The branch adds nothing to its base",
      },
      ignored: {
        name: "Ignored by git",
        hint: "What the agent’s own tools wrote where git does not look",
        none: "The agent has edited no ignored file",
      },
    },
    summary: (files: number, viewed: number, base: string | null) =>
      `${count(files, "file")}${base ? ` against ${base}` : ""}${viewed ? `, ${number(viewed)} viewed` : ""}`,
    list: "List of files",
    split: "Side by side",
    ignoreWhitespace: "Ignore whitespace",
    viewed: "Viewed",
    open: "Open the file",
    more: (files: number) => `${number(files)} more are not listed.`,
    editsOnly:
      "Git does not know this folder, so only the agent’s own edits are shown, not what its commands did.",
    statuses: { added: "new", deleted: "deleted", renamed: "renamed" },
    opaque: { binary: "Binary file", huge: "Too large to compare", unkept: "Its earlier text was not kept" },
    noLines: {
      added: "Empty file",
      deleted: "Empty file",
      renamed: "Its text is the same",
      modified: "Only its permissions changed",
    },
    unended: "no line end",
    onlyWhitespace: "No line differs, whitespace aside",
    images: { old: "Before", new: "After" },
    showUnchanged: (lines: number) => `Show ${count(lines, "unchanged line")}`,
    showNext: (lines: number) => `Show the next ${lines} lines`,
    showPrevious: (lines: number) => `Show the previous ${lines} lines`,
    revertFile: "Revert the file",
    revertHunk: "Revert the hunk",
    reverted: (path: string, isHunk: boolean) => `Reverted ${isHunk ? "a hunk of " : ""}${path}.`,
    howToComment: "Pick a line to comment on it.",
    lines: (first: number, last: number, removed: boolean) =>
      `${removed ? "old " : ""}${first === last ? `line ${first}` : `lines ${first}–${last}`}`,
    commentOn: (lines: string) => `Comment on ${lines}`,
    comment: "Comment",
    addComment: "Add to the review",
    editComment: "Edit the comment",
    deleteComment: "Delete the comment",
    outdated: "changed since",
    comments: (comments: number) => count(comments, "comment"),
    send: "Send the review",
    reviewOpening: "I have reviewed the changes.",
    toMessage: "Edit as a message",
    place: (path: string, lines: string, isOutdated: boolean) =>
      `${path}, ${lines}${isOutdated ? " (changed since this comment)" : ""}:`,
    askReview: "Have another agent review it",
  },

  undo: {
    title: "Reverts and restores",
    none: "There is nothing to undo.",
    kinds: { revert: "Reverted", restore: "Restored", undo: "Overwritten by an undo" },
    verb: "Undo",
    anyway: "Undo anyway",
    overwrites:
      "Undoing it anyway overwrites those edits. You can get them back in Changes, under Reverts and restores.",
  },

  rewind: {
    title: "Go back to before this prompt",
    forkTitle: "Fork from before this prompt",
    how: "How",
    ways: {
      fork: { name: "Fork", hint: "A new run goes on from there, in a copy. No file changes.", verb: "Fork" },
      conversation: {
        name: "Rewind the conversation",
        hint: "The copy takes this run’s place. The original stays in its project.",
        verb: "Rewind",
      },
      files: { name: "Restore the files", hint: "The conversation stays as it is.", verb: "Restore" },
      both: {
        name: "Both",
        hint: "Restore the files, then rewind the conversation.",
        verb: "Restore and rewind",
      },
    },
    files: "Files to restore",
    restores: (files: number) =>
      files ? `${count(files, "file")} will be put back, or deleted if new.` : "No file will be restored.",
    noFile: "Claude has edited no file since.",
    edited: "has your edits",
    editedHint: "A file that you or a command edited is left out, unless you tick it.",
    undoable: "You can undo a restore in Changes, under Reverts and restores.",
    putBack: (files: number) => `${count(files, "file")} put back.`,
    leftOut: "Left as they were:",
    lasting: "What shell commands and subagents did is otherwise not undone.",
    commands: (commands: number) => `${count(commands, "shell command")} since`,
    obstacles: {
      no_checkpoint: "Claude Code kept no checkpoint of the files at this prompt.",
      terminal: "To restore files, use /rewind in the terminal, or move out of it first.",
    },
    busy: "Files can be restored only between turns. Interrupt this one first.",
    restart: "Claude Code restarts, which stops its background commands.",
    cutShort: "The present turn will be stopped.",
    restored: "The files are restored",
    untold: "Claude has not been told, and still remembers its edits.",
    filesOnly: "The files were restored, but the conversation was not rewound.",
    partly: "Some files were not restored",
    unrestored: "The conversation is as it was. These are links, or cannot be written:",
  },
};
