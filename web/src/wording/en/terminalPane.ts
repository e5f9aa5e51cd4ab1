import { bytes } from "./figures";

export const terminalPane = {
  terminalPane: {
    input: "Terminal. Ctrl+] leaves it",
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
  },
};
