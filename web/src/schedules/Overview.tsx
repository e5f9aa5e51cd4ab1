import { CalendarClock, Plus } from "lucide-preact";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useRemembered } from "../browser/visits";
import { ButtonLink } from "../design/buttons";
import { Fold } from "../design/Fold";
import { Loading, Placeholder } from "../design/Placeholder";
import type { RunTimer, Schedule } from "../protocol";
import { FilterField, Heading, Section } from "../screens/layout";
import { having, listOf, optional, text, time } from "../screens/shapes";
import { type Read, useEverywhere } from "../screens/useEverywhere";
import { useHub, useService } from "../service/context";
import { isPending } from "../service/ScheduleList";
import { holderOf } from "../wording/format";
import { t } from "../wording/schedules";
import { AgentTimers, useAgentTimers } from "./AgentTimers";
import { addAddress } from "./addresses";
import { type Kept, Rows, targetOf } from "./Rows";

// The filter is shown from this many schedules on.
const FILTERED_FROM = 8;
// The filter reads only the start of each prompt, since it runs over every schedule at each keystroke.
const SEARCHED_CHARS = 500;

function groupOf(schedule: Schedule): "stuck" | "repeating" | "later" | "sent" {
  if (schedule.paused && schedule.problem) return "stuck";
  if (schedule.cron) return "repeating";
  return isPending(schedule) ? "later" : "sent";
}

const NONE: Schedule[] = [];
const TIMER = having({ prompt: text, schedule: optional(text), fires_at: optional(time) });
const SHAPE = having({
  schedules: listOf(having({ id: text, text, opening: optional(having({ folder: text })) })),
  timers: optional(listOf(having({ run: text, timer: TIMER }))),
});

function useSchedules(): Read<{ schedules: Schedule[]; timers: RunTimer[] | undefined }> {
  const [service, timers] = [useService(), useAgentTimers()];
  const isTooOld = useHub().machineNamed(service.machine)?.lacks.includes("schedules");
  const schedules = isTooOld ? NONE : service.schedules.all.value;
  return { value: useMemo(() => schedules && { schedules, timers }, [schedules, timers]), busy: !timers };
}

export function Overview(): JSX.Element {
  const hub = useHub();
  const { own, answers, isShared, busy, others } = useEverywhere(useSchedules, SHAPE);
  const schedules: Kept[] = answers.flatMap(({ service: { machine }, value }) =>
    machine ? value.schedules.map((schedule) => ({ ...schedule, machine })) : value.schedules,
  );
  if (isShared) schedules.sort((a, b) => a.created_at - b.created_at);
  const [filter, setFilter] = useRemembered("filter", "");
  const holds = holderOf(filter);
  const allTimers = answers.flatMap(({ value }) => value.timers ?? []);
  const timers = allTimers.filter(({ timer }) => holds(timer.prompt));
  const found = schedules.filter(
    (each) =>
      !filter ||
      holds(
        `${each.text.slice(0, SEARCHED_CHARS)} ${targetOf(each, hub.everywhere.runs.peek())} ${each.machine ?? ""}`,
      ),
  );
  const inGroup = (group: string): Kept[] => found.filter((each) => groupOf(each) === group).reverse();
  const groups = {
    stuck: inGroup("stuck"),
    // The newest first: by their next times, rows would change places under the pointer.
    repeating: inGroup("repeating"),
    later: inGroup("later").sort((a, b) => (a.at ?? 0) - (b.at ?? 0)),
  };
  const sent = inGroup("sent");
  const isEmpty = !busy && allTimers.length === 0 && schedules.every((each) => groupOf(each) === "sent");
  if (!own.value || !hub.everywhere.runs.value) return <Loading />;
  return (
    <>
      <Heading title={t.places.schedules} about={t.schedules.about}>
        <ButtonLink tone="primary" icon={Plus} label={t.schedules.add} href={addAddress(hub)} />
      </Heading>
      {others}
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
  const hub = useHub();
  return (
    <Placeholder icon={CalendarClock} title={t.schedules.none}>
      <p>{t.schedules.noneHow}</p>
      <div class="examples stack">
        {Object.entries(t.schedules.examples).map(([example, { name }]) => (
          <ButtonLink key={example} label={name} href={addAddress(hub, example)} />
        ))}
      </div>
      <p class="small">{t.schedules.laterHow}</p>
    </Placeholder>
  );
}
