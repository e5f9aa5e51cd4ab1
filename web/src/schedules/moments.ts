/** The times that "Send later" offers, in the browser's zone. All are in seconds since the epoch. */

const HOUR = 3600;
const EVENING = 21;
const MORNING = 9;

export type Offer = "hour" | "tonight" | "morning" | "tomorrow";

function atHour(now: number, hour: number, daysAhead = 0): number {
  const date = new Date(now * 1000);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysAhead, hour).getTime() / 1000;
}

/** Each is at least an hour away. In the small hours, the next morning is today's. */
export function offersAt(now: number): [Offer, number][] {
  const [soonest, morning, evening] = [Math.round(now) + HOUR, atHour(now, MORNING), atHour(now, EVENING)];
  const offers: [Offer, number][] = [
    ["hour", soonest],
    ["morning", morning],
    ["tonight", evening],
    ["tomorrow", atHour(now, MORNING, 1)],
  ];
  return offers.filter(([, at]) => at >= soonest);
}

/** As a `datetime-local` field holds it. */
export function asField(at: number): string {
  const offset = new Date(at * 1000).getTimezoneOffset() * 60;
  return new Date((at - offset) * 1000).toISOString().slice(0, 16);
}

export const fromField = (value: string): number => new Date(value).getTime() / 1000;
