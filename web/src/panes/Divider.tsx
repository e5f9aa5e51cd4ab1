import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { preferences } from "../browser/storage";
import { t } from "../wording";

const SHARES = { least: 30, usual: 56, most: 72 };
const KEY_STEPS: Record<string, number> = { ArrowLeft: 4, ArrowRight: -4 };

/** How much of the width a docked pane takes, in per cent. It is the same for every run. */
export const paneShare = signal(preferences.load<number>("paneShare") ?? SHARES.usual);

function resize(share: number): void {
  paneShare.value = Math.min(Math.max(share, SHARES.least), SHARES.most);
  preferences.save("paneShare", paneShare.value);
}

/** The edge between the thread and a docked pane. */
export function Divider(): JSX.Element {
  function drag({ currentTarget, pointerId, clientX }: PointerEvent & { currentTarget: HTMLElement }): void {
    const whole = currentTarget.parentElement?.getBoundingClientRect();
    if (whole && currentTarget.hasPointerCapture(pointerId))
      resize((100 * (whole.right - clientX)) / whole.width);
  }

  return (
    <hr
      class="pane-divider"
      tabIndex={0}
      aria-label={t.panes.width}
      aria-orientation="vertical"
      aria-valuemin={SHARES.least}
      aria-valuemax={SHARES.most}
      aria-valuenow={Math.round(paneShare.value)}
      onPointerDown={(event) => {
        // Otherwise the drag would select text.
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onDblClick={() => resize(SHARES.usual)}
      onKeyDown={({ key }) => resize(paneShare.value + (KEY_STEPS[key] ?? 0))}
    />
  );
}
