/** Days as the columns of a chart. */

import type { Day, Spend } from "../protocol";

export const TOKEN_KINDS = [
  "input_tokens",
  "output_tokens",
  "cache_read_tokens",
  "cache_write_tokens",
] as const;
export type Measure = "cost" | (typeof TOKEN_KINDS)[number];

export interface Column {
  /** Its first day. */
  day: string;
  /** One for each series, and a last for all other models. */
  values: number[];
}

const DAY_MS = 86_400_000;
const MOST_DAYS = 92;
const MOST_MONTHS = 60;

export const amount = (spend: Spend | Day["models"][number], measure: Measure): number => spend[measure] ?? 0;

/** With no gap from the first day to the last: by day, or by month if they are far apart. */
export function columnsOf(
  days: Day[],
  series: string[],
  measure: Measure,
): { unit: "day" | "month"; columns: Column[] } {
  const [first, last] = [days[0], days.at(-1)].map((day) => Date.parse(day?.name ?? "")) as [number, number];
  const unit = last - first < MOST_DAYS * DAY_MS ? "day" : "month";
  const keyOf = (day: string): string => (unit === "day" ? day : `${day.slice(0, 7)}-01`);
  const sums = new Map<string, number[]>();
  for (let at = Math.max(first, last - MOST_MONTHS * 31 * DAY_MS); at <= last; at += DAY_MS) {
    sums.set(keyOf(new Date(at).toISOString().slice(0, 10)), Array(series.length + 1).fill(0));
  }
  for (const day of days) {
    const values = sums.get(keyOf(day.name)) ?? [];
    for (const model of day.models) {
      const place = series.includes(model.name) ? series.indexOf(model.name) : series.length;
      values[place] = (values[place] ?? 0) + amount(model, measure);
    }
  }
  return { unit, columns: [...sums].map(([day, values]) => ({ day, values })) };
}

/** Round values for an axis, from 0 to at least the highest. */
export function ticksUpTo(highest: number): number[] {
  const power = 10 ** Math.floor(Math.log10((highest || 1) / 4));
  const step = power * ([1, 2, 5].find((factor) => 4 * factor * power >= highest) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(highest / step)) + 1 }, (_, index) => index * step);
}

/**
 * Whether the agent reports no token counts. Every message has some tokens, so all zeros mean that they are unknown.
 */
export const lacksTokens = (spend: Spend): boolean =>
  spend.messages > 0 && TOKEN_KINDS.every((kind) => !spend[kind]);
