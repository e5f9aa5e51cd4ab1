import "@xterm/xterm/css/xterm.css";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hasTouchKeyboard } from "../browser/viewport";
import { Callout, Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { useFirstOf } from "../design/focus";
import { useRun, useService } from "../service/context";
import { t } from "../wording";
import { TerminalScreen } from "./TerminalScreen";

const KEYS = [
  ["escape", "Esc", "\x1b"],
  ["tab", "Tab", "\t"],
  ["shiftTab", "⇧Tab", "\x1b[Z"],
  ["up", "↑", "\x1b[A"],
  ["down", "↓", "\x1b[B"],
  ["enter", "↵", "\r"],
  ["cancel", "^C", "\x03"],
  ["left", "←", "\x1b[D"],
  ["right", "→", "\x1b[C"],
  ["pageUp", "PgUp", "\x1b[5~"],
  ["pageDown", "PgDn", "\x1b[6~"],
] as const;

// A window that is being dragged must not make the CLI redraw at every pixel.
const RESIZE_MS = 100;

interface Props {
  asking: boolean;
  /** Rises each time that a card sends the person here. */
  summoned: number;
}

export function TerminalPane({ asking, summoned }: Props): JSX.Element {
  const [service, run, firstOf] = [useService(), useRun().id, useFirstOf()];
  const frame = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<TerminalScreen | undefined>(undefined);

  useLayoutEffect(() => {
    const leave = (): void => firstOf(".composer textarea")?.focus();
    const opened = new TerminalScreen(service, run, frame.current as HTMLElement, leave);
    setScreen(opened);
    return () => opened.close();
  }, [service, run]);

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const resizes = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(() => screen?.claimSize(asking), RESIZE_MS);
    });
    resizes.observe(frame.current as HTMLElement);
    return () => {
      clearTimeout(timer);
      resizes.disconnect();
    };
  }, [screen, asking]);

  useLayoutEffect(() => {
    if (summoned && !hasTouchKeyboard()) requestAnimationFrame(() => screen?.focus());
  }, [summoned, screen]);

  function press(event: MouseEvent, keys: string): void {
    if (keys !== "\r" || !isRepeatedClick(event)) screen?.send(keys);
  }

  function dismiss(): void {
    if (screen) [screen.skipped.value, screen.failure.value] = [0, undefined];
  }

  return (
    <>
      <div class="terminal-notices">
        {screen && screen.skipped.value > 0 && (
          <Callout tone="warning" onDismiss={dismiss}>
            {t.terminal.skipped(screen.skipped.value)}
          </Callout>
        )}
        <Refusal of={{ failure: screen?.failure.value, dismiss }} />
      </div>
      <div class="terminal-frame" ref={frame} />
      <fieldset class="key-row" aria-label={t.terminal.keys}>
        {KEYS.map(([name, cap, keys]) => (
          <button
            key={name}
            type="button"
            aria-label={t.terminal.keyNames[name]}
            data-cap={cap}
            // The phone's keyboard stays as it is.
            onPointerDown={(event) => event.preventDefault()}
            onClick={(event) => press(event, keys)}
          />
        ))}
      </fieldset>
    </>
  );
}
