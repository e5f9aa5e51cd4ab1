import "./screen.css";
import "@xterm/xterm/css/xterm.css";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hasTouchKeyboard } from "../browser/viewport";
import { Callout, Refusal } from "../design/Callout";
import { useService } from "../service/context";
import { useLocalLinks } from "../service/localLinks";
import { t } from "../wording/terminalPane";
import { KeyRow } from "./KeyRow";
import type { Remote } from "./remotes";
import { TerminalScreen } from "./TerminalScreen";
import { useMessageBox } from "./useMessageBox";

// A window that is being dragged must not make the CLI redraw at every pixel.
const RESIZE_MS = 100;

interface Props {
  remote: Remote;
  asking?: boolean;
  /** Rises each time that the person is sent here. */
  summoned: number;
  /** What lies under the screen and its keys. */
  children?(screen: TerminalScreen): ComponentChildren;
}

export function TerminalPane({ remote, asking, summoned, children }: Props): JSX.Element {
  const [service, leave, showLink] = [useService(), useMessageBox(), useLocalLinks()];
  const frame = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<TerminalScreen | undefined>(undefined);

  useLayoutEffect(() => {
    const opened = new TerminalScreen(service, remote, frame.current as HTMLElement, { leave, showLink });
    setScreen(opened);
    return () => opened.close();
  }, [service, remote]);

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

  function dismiss(): void {
    if (screen) [screen.skipped.value, screen.failure.value] = [0, undefined];
  }

  return (
    <>
      <div class="terminal-notices">
        {screen && screen.skipped.value > 0 && (
          <Callout tone="warning" onDismiss={dismiss}>
            {t.terminalPane.skipped(screen.skipped.value)}
          </Callout>
        )}
        <Refusal of={{ failure: screen?.failure.value, dismiss }} />
      </div>
      <div class="terminal-frame" ref={frame} />
      <KeyRow screen={screen} isAgent={remote.isAgent} />
      {screen && children?.(screen)}
    </>
  );
}
