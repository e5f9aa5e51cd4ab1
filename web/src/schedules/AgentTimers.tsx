import { AlarmClock } from "lucide-preact";
import type { JSX } from "preact";
import { Link, runAddress } from "../browser/routing";
import { arrowKeys } from "../design/arrowKeys";
import { MachineTag } from "../design/MachineTag";
import type { RunTimer } from "../protocol";
import { Section } from "../screens/layout";
import { useHub, useService } from "../service/context";
import { useEvery } from "../service/useEvery";
import { useLastRead } from "../service/useLookup";
import { titleOf } from "../wording/format";
import { t } from "../wording/schedules";
import { Moment } from "./Moment";
import { cronInWords } from "./words";

const POLL_MS = 30_000;
const NONE: RunTimer[] = [];

/** The timers that agents have set. No event gives their next times, so they are read after each turn, and polled. */
export function useAgentTimers(): RunTimer[] | undefined {
  const owners = useService().listing.runs.value?.filter((run) => run.timers > 0 && !run.ending) ?? [];
  const hasAny = owners.length > 0;
  const version = owners.map(({ run, timers, state }) => [run, timers, state]);
  const { value, failure, refresh } = useLastRead(hasAny ? { type: "list_timers" } : undefined, version);
  useEvery(hasAny && POLL_MS, refresh, []);
  return hasAny && !failure ? value : (value ?? NONE);
}

export function AgentTimers({ timers }: { timers: RunTimer[] }): JSX.Element {
  const { everywhere } = useHub();
  return (
    <Section title={t.schedules.groups.timers}>
      <ul ref={arrowKeys} class="rows schedule-rows card plain-list">
        {timers.map(({ run: id, timer }) => {
          const run = everywhere.find(id);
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
                <span class="about">
                  <MachineTag name={run?.machine} after=" · " />
                  {about.filter(Boolean).join(" · ")}
                </span>
              </Link>
            </li>
          );
        })}
      </ul>
      <p class="small muted">{t.schedules.timersHint}</p>
    </Section>
  );
}
