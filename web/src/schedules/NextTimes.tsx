import type { JSX } from "preact";
import { t } from "../wording/schedules";
import { Moment } from "./Moment";
import { ownZone } from "./times";

const SHOWN = 3;

/** Times are told in the browser's zone, which is worth saying if the rule has another. */
export const nextLabel = (zone: string): string => (zone === ownZone ? t.schedule.next : t.schedule.nextHere);

export function NextTimes({ times }: { times: number[] }): JSX.Element {
  return (
    <ol class="next-times plain-list">
      {times.slice(0, SHOWN).map((at) => (
        <li key={at}>
          <Moment at={at} />
        </li>
      ))}
    </ol>
  );
}
