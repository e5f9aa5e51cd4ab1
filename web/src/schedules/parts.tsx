/** What the list, a schedule's own screen and a run's dock have in common. */

import "./schedules.css";
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Run, Schedule } from "../protocol";
import { splitAttached } from "../service/attachedFiles";
import { useService } from "../service/context";
import { t } from "../wording/schedules";
import { capitalised, momentInWords } from "./times";

// As much as one line of a heading holds.
const NAME_CHARS = 72;

export function Moment({ at }: { at: number }): JSX.Element {
  const { now } = useService().clock;
  // The text changes far less often than the clock ticks.
  const text = useMemo(() => computed(() => capitalised(momentInWords(at, now.value))), [at, now]);
  return <time dateTime={new Date(at * 1000).toISOString()}>{text.value}</time>;
}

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
