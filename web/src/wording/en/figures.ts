import { figures } from "../figures";

export const formats = figures("en", ["B", "kB", "MB", "GB"], "d");
export const { number, compact, percent, bytes, span, delay, duration } = formats;

export const count = (value: number, noun: string): string =>
  `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
