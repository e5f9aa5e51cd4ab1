/** Days and times in the page's language, and in the browser's zone. */

import { language } from "../wording";
import { t } from "../wording/schedules";

const DAY_MS = 24 * 3600 * 1000;

// Made once: a list draws hundreds of times, and each formatter costs a moment.
const formatter = (parts: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(language, parts);
const clock = formatter({ timeStyle: "short" });
const dayOfYear = formatter({ weekday: "short", month: "short", day: "numeric" });
const fullDay = formatter({ dateStyle: "medium" });
const weekdays = { long: formatter({ weekday: "long" }), short: formatter({ weekday: "short" }) };
const nearDay = new Intl.RelativeTimeFormat(language, { numeric: "auto" });

export const ownZone = clock.resolvedOptions().timeZone;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Of a time that is written as `21:30`. */
export const timeOfDay = (time: string): string => clock.format(new Date(`2023-01-01T${time}`));

/** By cron's number. 2023 began on a Sunday. */
export const weekday = (day: number, width: "long" | "short"): string =>
  weekdays[width].format(new Date(2023, 0, 1 + day));

const dayNumber = (date: Date): number =>
  Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY_MS;

/** As within a sentence: "tomorrow at 9:00 AM". */
export function momentInWords(at: number, now: number): string {
  const [date, today] = [new Date(at * 1000), new Date(now * 1000)];
  const ahead = dayNumber(date) - dayNumber(today);
  // Within half a year, a day without its year can only be read one way.
  const distant = Math.abs(ahead) < 180 ? dayOfYear : fullDay;
  const day = Math.abs(ahead) <= 1 ? nearDay.format(ahead, "day") : distant.format(date);
  return t.rule.at(day, clock.format(date));
}
