/** Writes a review as one message, which cites each line where it is now. */

import type { Comparison, Run } from "../../protocol";
import { asFailure } from "../../service/Failure";
import type { Service } from "../../service/Service";
import { withoutMentions } from "../../service/shellOutput";
import { t } from "../../wording/changes";
import { relativeTo } from "../../wording/format";

import { locate, type Place } from "./anchors";
import { type Comment, wordsOf } from "./Comments";

// Of a longer range, only both ends are quoted.
const QUOTED_LINES = 12;

function quoted(lines: string[]): string {
  const spare = lines.length - QUOTED_LINES;
  const kept = spare > 1 ? lines.toSpliced(QUOTED_LINES / 2, spare, "…") : lines;
  return withoutMentions(kept.map((line) => `> ${line}`.trimEnd()).join("\n"));
}

async function placeNow(
  call: Service["call"],
  run: string,
  comment: Comment,
  now: Comparison,
): Promise<Place> {
  const { path, before, anchor } = comment;
  if (anchor.side === "old") return { ...anchor, isOutdated: false };
  try {
    const diff = await call({ type: "read_diff", run, path, before, after: before && now.after });
    return locate(anchor, diff.lines);
  } catch (error) {
    if (asFailure(error).code !== "no_changes") throw error;
    // The file is gone, or is no longer text.
    return { ...anchor, isOutdated: true };
  }
}

export async function reviewMessage(
  call: Service["call"],
  { run, cwd }: Run,
  comments: Comment[],
): Promise<string> {
  const now = await call({
    type: "compare",
    run,
    scope: comments.some((each) => each.before) ? "uncommitted" : "run",
  });
  const cited = [];
  for (const comment of comments) {
    const path = now.files?.find((each) => each.renamed_from === comment.path)?.path ?? comment.path;
    cited.push({ comment, path, place: await placeNow(call, run, { ...comment, path }, now) });
  }
  cited.sort((a, b) => a.path.localeCompare(b.path) || a.place.first - b.place.first);
  const parts = cited.map(({ comment, path, place }) => {
    const lines = t.changes.lines(place.first, place.last, place.side === "old");
    const heading = t.changes.place(relativeTo(cwd, `${now.root}/${path}`), lines, place.isOutdated);
    return `${withoutMentions(heading)}\n${quoted(comment.anchor.lines)}\n${wordsOf(comment)}`;
  });
  // A path must not come first: one that starts with / or ! would be read as a command.
  return [t.changes.reviewOpening, ...parts].join("\n\n");
}
