import { computed, signal } from "@preact/signals";
import type { Run, Schedule, Schedules } from "../protocol";

/** Whether it has a time left, or would have once resumed. A message that has been sent has none. */
export const isPending = ({ next, paused }: Schedule): boolean => next !== null || paused;

/** The schedules of one service, oldest first, each with its last firing only. */
export class ScheduleList {
  /** Undefined until the service has sent them. */
  readonly all = signal<Schedule[] | undefined>(undefined);
  /** Those that have paused by themselves, and wait for the person. */
  readonly stuck = computed(() => this.all.value?.filter(({ paused, problem }) => paused && problem) ?? []);

  /** What the person has scheduled for a run. Going on after a usage limit is told with the limit. */
  pendingFor({ work }: Run): Schedule[] {
    const all = this.all.value ?? [];
    return all.filter((each) => each.work === work && each.kind !== "limit" && isPending(each));
  }

  /** A new schedule can come in a reply before it comes in an event, and its screen must find it. */
  expect(schedule: Schedule): void {
    if (!this.all.peek()?.some(({ id }) => id === schedule.id))
      this.receive({ type: "schedules", whole: false, schedules: [schedule], removed: [] });
  }

  receive({ whole, schedules, removed }: Schedules): void {
    const before = whole ? [] : (this.all.peek() ?? []);
    const byId = new Map([...before, ...schedules].map((schedule) => [schedule.id, schedule]));
    for (const id of removed) byId.delete(id);
    this.all.value = [...byId.values()];
  }
}
