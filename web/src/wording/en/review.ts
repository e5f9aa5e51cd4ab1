import { count, number } from "./figures";

export const review = {
  decisions: {
    answers: {
      allow: "Allowed",
      always: "Always allowed",
      deny: "Denied",
      expired: "Denied: nobody answered",
      keyboard: "Answered in the terminal",
    },
    answered: "Answered",
    from: (device: string) => (device === "etabli" ? "command line" : device),
    quoted: (words: string) => `“${words}”`,
  },

  changes: {
    title: "Changes",
    hint: "What has changed in the folder since this run opened",
    none: "Nothing has changed since this run opened",
    since: (files: number) => `${count(files, "file")} changed since this run opened`,
    earlier: (files: number) => `${count(files, "file")} already changed before it`,
    more: (files: number) => `${number(files)} more are not listed.`,
    editsOnly:
      "Git does not know this folder, so only Claude’s own edits are shown, not what its commands did.",
    statuses: { added: "new", deleted: "deleted", renamed: "renamed" },
    opaque: { binary: "Binary file", huge: "Too large to compare", unkept: "Its earlier text was not kept" },
    noLines: {
      added: "Empty file",
      deleted: "Empty file",
      renamed: "Its text is the same",
      modified: "Only its permissions changed",
    },
    unended: "no line end",
    refresh: "Refresh",
    howToComment: "Pick a line to comment on it.",
    comment: "Comment",
    add: "Add to the message",
    commented: (comments: number) => `${count(comments, "comment")} in your next message.`,
    place: (path: string, line: number, removed: boolean) =>
      `${path}, ${removed ? "removed line" : "line"} ${line}:`,
  },

  rewind: {
    open: "Fork or rewind from here",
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
    restores: (files: number) =>
      files
        ? `${count(files, "file")} will be put back, or deleted if new. Later edits are lost, yours included:`
        : "Claude has edited no file since.",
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
