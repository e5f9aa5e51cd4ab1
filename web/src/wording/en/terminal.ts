import { bytes } from "./figures";

export const terminal = {
  terminal: {
    name: "Terminal",
    input: "Terminal. Ctrl+] leaves it",
    view: "View",
    keys: "Keys",
    keyNames: {
      escape: "Escape",
      tab: "Tab",
      shiftTab: "Shift+Tab",
      left: "Left",
      up: "Up",
      down: "Down",
      right: "Right",
      enter: "Enter",
      cancel: "Ctrl+C",
      pageUp: "Page up",
      pageDown: "Page down",
      control: "Ctrl",
      pipe: "Vertical bar",
      tilde: "Tilde",
      slash: "Slash",
      dash: "Dash",
    },
    skipped: (size: number) =>
      `This tab fell behind and skipped ${bytes(size)} of output. The screen is up to date.`,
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
