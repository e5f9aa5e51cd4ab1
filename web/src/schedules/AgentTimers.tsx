import { AlarmClock } from "lucide-preact";
import type { JSX } from "preact";
import { Link, runAddress } from "../browser/routing";
import { arrowKeys } from "../design/arrowKeys";
import { Section } from "../history/parts";
import type { RunTimer } from "../protocol";
import { useService } from "../service/context";
import { usePolled } from "../service/useLookup";
import { titleOf } from "../wording/format";
import { t } from "../wording/schedules";
import { Moment } from "./parts";
import { cronInWords } from "./words";

/** No event tells of a timer that has moved on to its next time, so they are asked for while there are any. */
export function useAgentTimers(): RunTimer[] | undefined {
  const hasAny = useService().listing.runs.value?.some((run) => run.timers > 0 && !run.ending);
  const { value, failure } = usePolled(hasAny ? { type: "list_timers" } : undefined);
  return hasAny && !failure ? value : (value ?? []);
}

export function AgentTimers({ timers }: { timers: RunTimer[] }): JSX.Element {
  const { listing } = useService();
  return (
    <Section title={t.schedules.groups.timers}>
      <ul ref={arrowKeys} class="rows schedule-rows card plain-list">
        {timers.map(({ run: id, timer }) => {
          const run = listing.find(id);
          const about = [
            timer.schedule && cronInWords(timer.schedule),
            run && t.schedules.toRun(titleOf(run)),
          ];
          return (
            <li key={`${id} ${timer.id}`}>
              <Link href={runAddress(run ?? { run: id, session: null })}>
                <AlarmClock />
                <strong class="ellipsis">{timer.prompt}</strong>{" "}
                <span class="next">{timer.fires_at && <Moment at={timer.fires_at} />}</span>{" "}
                <span class="about">{about.filter(Boolean).join(" · ")}</span>
              </Link>
            </li>
          );
        })}
      </ul>
      <p class="small muted">{t.schedules.timersHint}</p>
    </Section>
  );
}
