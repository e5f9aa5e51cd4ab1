import "./tabs.css";
import { Repeat } from "lucide-preact";
import type { JSX } from "preact";
import { onDemand } from "../design/onDemand";
import type { Timer } from "../protocol";
import { useNow } from "../service/context";
import { t } from "../wording/panelTabs";

const useCron = onDemand(() => import("./cron"));

export function Timers({ timers }: { timers: Timer[] }): JSX.Element {
  return (
    <>
      <ul class="timers plain-list stack">
        {timers.map((timer) => (
          <li key={timer.id}>
            <span class="ellipsis" title={timer.prompt}>
              {timer.prompt}
            </span>
            <When timer={timer} />
          </li>
        ))}
      </ul>
      <p class="muted small">{t.timers.hint}</p>
    </>
  );
}

function When({ timer: { schedule, fires_at } }: { timer: Timer }): JSX.Element {
  const left = (fires_at ?? 0) - useNow();
  const words = useCron(Boolean(schedule))?.inWords(schedule ?? "");
  return (
    <>
      <span class="command-state">
        {left > 0
          ? `${t.timers.firesIn(left)} · ${t.common.moment(fires_at ?? 0)}`
          : !schedule && t.timers.due}
      </span>
      {schedule && (
        <span class="command-state schedule with-icon" title={schedule}>
          <Repeat role="img" aria-label={t.panel.repeats} /> {words ?? <code>{schedule}</code>}
        </span>
      )}
    </>
  );
}
