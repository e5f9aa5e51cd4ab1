export const terminal = {
  terminal: {
    name: "Terminal",
    view: "View",
    dialogTitle: "The terminal is asking something",
    dialogWhy: "This dialog cannot be shown whole as a card, so it is answered there.",
    open: "Open the terminal",
    trustWhy: "Its files can run code without asking. Claude Code remembers this, for its whole repository.",
    trustDenial: "Denying ends the run.",
  },

  move: {
    toTerminal: "Move to the terminal",
    toPage: "Move out of the terminal",
    title: "Move this session now?",
    why: "Claude Code restarts on the same conversation. Its present turn and its background commands are stopped.",
    verb: "Move",
  },
};
