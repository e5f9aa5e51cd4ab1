import type { JSX } from "preact";
import { isRepeatedClick } from "../design/clicks";
import { t } from "../wording/terminalPane";
import type { TerminalScreen } from "./TerminalScreen";

const KEYS = {
  escape: ["Esc", "\x1b"],
  tab: ["Tab", "\t"],
  shiftTab: ["⇧Tab", "\x1b[Z"],
  control: ["Ctrl", ""],
  up: ["↑", "\x1b[A"],
  down: ["↓", "\x1b[B"],
  enter: ["↵", "\r"],
  cancel: ["^C", "\x03"],
  left: ["←", "\x1b[D"],
  right: ["→", "\x1b[C"],
  pageUp: ["PgUp", "\x1b[5~"],
  pageDown: ["PgDn", "\x1b[6~"],
  pipe: ["|", "|"],
  tilde: ["~", "~"],
  slash: ["/", "/"],
  dash: ["-", "-"],
} as const;
type Key = keyof typeof KEYS;

const OF_AGENT: Key[] = [
  "escape",
  "tab",
  "shiftTab",
  "up",
  "down",
  "enter",
  "cancel",
  "left",
  "right",
  "pageUp",
  "pageDown",
];
const OF_SHELL: Key[] = [
  "escape",
  "tab",
  "control",
  "cancel",
  "up",
  "down",
  "enter",
  "left",
  "right",
  "pipe",
  "tilde",
  "slash",
  "dash",
];

/** The keys that a touch keyboard lacks. */
export function KeyRow({
  screen,
  isAgent,
}: {
  screen: TerminalScreen | undefined;
  isAgent: boolean;
}): JSX.Element {
  function press(event: MouseEvent, name: Key): void {
    if (name === "control") screen?.toggleControl();
    else if (name !== "enter" || !isRepeatedClick(event)) screen?.press(KEYS[name][1]);
  }

  return (
    <fieldset class="key-row" aria-label={t.terminalPane.keys}>
      {(isAgent ? OF_AGENT : OF_SHELL).map((name) => (
        <button
          key={name}
          type="button"
          aria-label={t.terminalPane.keyNames[name]}
          aria-pressed={name === "control" ? Boolean(screen?.holdsControl.value) : undefined}
          data-cap={KEYS[name][0]}
          // The key takes no focus, so the phone's keyboard neither opens nor closes.
          onPointerDown={(event) => event.preventDefault()}
          onClick={(event) => press(event, name)}
        />
      ))}
    </fieldset>
  );
}
