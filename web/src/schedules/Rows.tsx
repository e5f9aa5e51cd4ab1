import "./schedules.css";
import { CirclePause, Clock, Gauge, Repeat } from "lucide-preact";
import type { JSX } from "preact";
import { Link } from "../browser/routing";
import { useRemembered } from "../browser/visits";
import { arrowKeys } from "../design/arrowKeys";
import { Button } from "../design/buttons";
import { MachineTag } from "../design/MachineTag";
import { OnMachine } from "../design/OnMachine";
import { sentenceOf } from "../design/sentenceOf";
import type { Run, Schedule } from "../protocol";
import { useService } from "../service/context";
import { folderName, titleOf } from "../wording/format";
import { t } from "../wording/schedules";
import { scheduleAddress } from "./addresses";
import { Result } from "./Firings";
import { Moment } from "./Moment";
import { nameOf, runOf } from "./schedule";
import { ruleInWords } from "./words";

const PAGE = 25;
const ICONS = { cron: Repeat, later: Clock, limit: Gauge };

/** A schedule, with the machine that keeps it if that is not the hub. */
export type Kept = Schedule & { machine?: string | null };

export function targetOf(schedule: Schedule, runs: Run[] | undefined): string {
  if (schedule.opening) return t.schedules.newRunIn(folderName(schedule.opening.folder));
  const run = runOf(schedule, runs);
  return run ? t.schedules.toRun(titleOf(run)) : t.schedules.archivedRun;
}

/** A page at a time, since there can be thousands. `group` tells the lists of one screen apart. */
export function Rows({ group, schedules }: { group: string; schedules: Kept[] }): JSX.Element {
  const [shown, setShown] = useRemembered(`shown.${group}`, PAGE);
  const left = schedules.length - shown;
  return (
    <>
      <ul ref={arrowKeys} class="rows schedule-rows card plain-list">
        {schedules.slice(0, shown).map((schedule) => (
          <OnMachine key={`${schedule.machine} ${schedule.id}`} name={schedule.machine}>
            <Row schedule={schedule} />
          </OnMachine>
        ))}
      </ul>
      {left > 0 && (
        <Button tone="more" label={t.inbox.more(left)} onClick={() => setShown(shown + 2 * PAGE)} />
      )}
    </>
  );
}

function Row({ schedule }: { schedule: Schedule }): JSX.Element {
  const { id, kind, cron, next, paused, problem, firings } = schedule;
  const service = useService();
  const target = targetOf(schedule, service.listing.runs.value);
  const [Icon, last] = [paused ? CirclePause : ICONS[kind], firings.at(-1)];
  const at = next ?? (paused ? null : last?.at);
  return (
    <li class={problem ? "stuck" : undefined}>
      <Link href={scheduleAddress(service, id)}>
        <Icon />
        <strong class="ellipsis">{nameOf(schedule)}</strong>{" "}
        <span class="next">{at ? <Moment at={at} /> : paused && !problem && t.schedules.paused}</span>{" "}
        <span class="about">
          <MachineTag name={service.machine} after=" · " />
          {problem ? sentenceOf(problem) : cron ? `${ruleInWords(schedule)} · ${target}` : target}
        </span>{" "}
        {last && !problem && (
          <span class="last">
            {/* Alone under the next time, the result would seem to be that time's. */}
            {cron && <span class="small muted">{t.schedules.last}</span>} <Result of={last} />
          </span>
        )}
      </Link>
    </li>
  );
}
