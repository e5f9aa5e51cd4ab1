/** The word before the caret that opens a menu, and what takes its place. */

import { mentionOf } from "./mention";

export interface Trigger {
  sign: "@" | "/";
  query: string;
  start: number;
  end: number;
}

// An @ within a word opens no menu, or every email address would.
const MENTION = /(?<![\p{L}\p{N}@])@(?:"([^"\n]*)|([^\s"]*))$/u;
const COMMAND = /^\/([^\s/]*)$/;
const LOOK_BACK_CHARS = 500;

export function triggerAt(text: string, caret: number): Trigger | undefined {
  const before = text.slice(Math.max(0, caret - LOOK_BACK_CHARS), caret);
  const command = caret < LOOK_BACK_CHARS ? COMMAND.exec(before) : null;
  const found = command ?? MENTION.exec(before);
  if (!found) return undefined;
  return {
    sign: command ? "/" : "@",
    query: found[1] ?? found[2] ?? "",
    start: caret - found[0].length,
    end: caret,
  };
}

export function completed(
  text: string,
  { sign, start, end }: Trigger,
  choice: string,
): { text: string; caret: number } {
  const word = sign === "@" ? mentionOf(choice) : sign + choice;
  // The CLI finds a mention only after a space.
  const head = `${text.slice(0, start).replace(/\S$/, "$& ")}${word} `;
  return { text: head + text.slice(end).replace(/^ /, ""), caret: head.length };
}
