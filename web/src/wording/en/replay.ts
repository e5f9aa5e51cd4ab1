export const replay = {
  replay: {
    empty: "Nothing was said in this session",
    unavailable: "Nothing to show",
    rejoin: "Rejoin",
    report: "Where its time and tokens went",
    watching: "watching",
    movedOn: "Claude Code has left this session for another.",
    watchSequel: "Watch that one",
    notOnBranch: "That passage is no longer in the conversation: a rewind left it behind.",
    export: "Export",
    exportHint: "Save the whole session as Markdown",
  },

  unlisted: {
    title: "In a terminal",
    action: "Show the command",
    hint: "Not listed by claude --resume. Show the command that opens it",
    caption: "Command",
    /** This and the note follow `claude --resume`. */
    legend:
      "leaves the sessions with this icon out of its list. To open one in a terminal, press the icon and copy the command.",
    note: "does not list this session.",
    why: "`claude --resume` does not list the sessions that Établi or another program began. It opens this one by its id:",
    stopFirst: "The session is open in a run here. Stop that run first, or both would write to it.",
  },
};
