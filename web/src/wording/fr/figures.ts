import { figures } from "../figures";

export const formats = figures("fr", ["o", "ko", "Mo", "Go"], "j");
export const { number, compact, percent, bytes, span, delay, duration } = formats;

export const count = (value: number, one: string, many = `${one}s`): string =>
  `${number(value)} ${value < 2 ? one : many}`;

/** « de Codex », but « d’OpenCode ». */
export const de = (name: string): string => (/^[aeiouéè]/i.test(name) ? `d’${name}` : `de ${name}`);
