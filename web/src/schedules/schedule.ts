/** A schedule's name and its run, neither of which the service sends. */

import type { Run, Schedule } from "../protocol";
import { splitAttached } from "../service/attachedFiles";
import { t } from "../wording/schedules";

// As much as one line of a heading holds.
const NAME_CHARS = 72;

/** A schedule goes by the first line of its prompt. */
export function nameOf({ kind, text, images, problem }: Schedule): string {
  if (problem?.code === "schedule_damaged") return t.schedules.damaged;
  if (kind === "limit") return t.schedules.afterLimit;
  const { words, files } = splitAttached(text);
  const line = [...(words.match(/\S.*/)?.[0] ?? "").slice(0, 2 * NAME_CHARS + 1)];
  if (line.length === 0) return files[0]?.name ?? t.thread.images(images);
  return line.length > NAME_CHARS
    ? `${line
        .slice(0, NAME_CHARS)
        .join("")
        .replace(/\s+\S*$/, "")}…`
    : line.join("");
}

/** The run that it sends to, or the one that has taken that run's place. */
export const runOf = ({ work }: Schedule, runs: Run[] | undefined): Run | undefined =>
  runs?.find((run) => run.work === work);
