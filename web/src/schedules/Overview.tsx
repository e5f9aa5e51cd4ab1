import { CalendarClock, Plus } from "lucide-preact";
import type { JSX } from "preact";
import { useRemembered } from "../browser/visits";
import { ButtonLink } from "../design/buttons";
import { Fold } from "../design/Fold";
import { Placeholder } from "../design/Placeholder";
import { FilterField, Heading, Section } from "../history/parts";
import type { Schedule } from "../protocol";
import { useService } from "../service/context";
import { isPending } from "../service/ScheduleList";
import { holderOf } from "../wording/format";
import { t } from "../wording/schedules";
import { AgentTimers, useAgentTimers } from "./AgentTimers";
import { addAddress } from "./addresses";
import { Rows, targetOf } from "./Rows";

// Fewer are taken in at a glance.
const FILTERED_FROM = 8;
// Each key goes through every schedule, and a prompt can run to pages.
const SEARCHED_CHARS = 500;

function groupOf(schedule: Schedule): "stuck" | "repeating" | "later" | "sent" {
  if (schedule.paused && schedule.problem) return "stuck";
  if (schedule.cron) return "repeating";
  return isPending(schedule) ? "later" : "sent";
}

export function Overview({ schedules }: { schedules: Schedule[] }): JSX.Element {
  const { listing } = useService();
  const [filter, setFilter] = useRemembered("filter", "");
  const holds = holderOf(filter);
  const allTimers = useAgentTimers();
  const timers = allTimers?.filter(({ timer }) => holds(timer.prompt)) ?? [];
  const found = schedules.filter(
    (each) =>
      !filter || holds(`${each.text.slice(0, SEARCHED_CHARS)} ${targetOf(each, listing.runs.peek())}`),
  );
  const inGroup = (group: string): Schedule[] => found.filter((each) => groupOf(each) === group).reverse();
  const groups = {
    stuck: inGroup("stuck"),
    // The newest first: by their next times, rows would change places under the pointer.
    repeating: inGroup("repeating"),
    later: inGroup("later").sort((a, b) => (a.at ?? 0) - (b.at ?? 0)),
  };
  const sent = inGroup("sent");
  const isEmpty = allTimers?.length === 0 && schedules.every((each) => groupOf(each) === "sent");
  return (
    <>
      <Heading title={t.places.schedules} about={t.schedules.about}>
        <ButtonLink tone="primary" icon={Plus} label={t.schedules.add} href={addAddress()} />
      </Heading>
      {(schedules.length >= FILTERED_FROM || filter) && (
        <FilterField label={t.schedules.filter} value={filter} onInput={setFilter} />
      )}
      {(["stuck", "repeating", "later"] as const).map(
        (group) =>
          groups[group].length > 0 && (
            <Section key={group} title={t.schedules.groups[group]}>
              <Rows group={group} schedules={groups[group]} />
            </Section>
          ),
      )}
      {timers.length > 0 && <AgentTimers timers={timers} />}
      {filter
        ? found.length + timers.length === 0 && (
            <Placeholder icon={CalendarClock} title={t.schedules.noMatch} />
          )
        : isEmpty && <Empty />}
      {sent.length > 0 && (
        <Fold label={t.schedules.sent(sent.length)}>
          <Rows group="sent" schedules={sent} />
        </Fold>
      )}
    </>
  );
}

function Empty(): JSX.Element {
  return (
    <Placeholder icon={CalendarClock} title={t.schedules.none}>
      <p>{t.schedules.noneHow}</p>
      <div class="examples stack">
        {Object.entries(t.schedules.examples).map(([example, { name }]) => (
          <ButtonLink key={example} label={name} href={addAddress(example)} />
        ))}
      </div>
      <p class="small">{t.schedules.laterHow}</p>
    </Placeholder>
  );
}
