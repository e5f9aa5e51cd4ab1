import { count, number } from "./figures";

export const groups = {
  comparing: {
    commentsFor: (run: string) => `Comments for ${run}`,
    files: "Their changes",
    none: "No run of this group is on the list",
    noneWhy: "They are archived, and their conversations are in History.",
    nothingYet: "No run has changed a file yet",
    open: "Conversation",
    answer: "Last answer",
    unknownCost: "cost unknown",
    fileCount: (files: number) => (files ? count(files, "file") : "No file changed"),
    more: (files: number) => `${count(files, "more file")} not listed`,
    unchanged: "Not changed",
    sameAs: (run: string) => `The same as ${run}`,
    sameInAll: "the same in all",
    changedBy: (some: number, all: number) => `${number(some)} of ${number(all)}`,
    of: (path: string, run: string) => `${path}, by ${run}`,
    keep: "Keep…",
    kept: "Kept",
    from: (runs: number, base: string) => `${count(runs, "run")} from ${base}`,
  },

  keeping: {
    title: (run: string) => `Keep the work of ${run}?`,
    verb: "Keep",
    mergeVerb: "Keep and merge",
    discardVerb: "Discard and keep",
    discardMergeVerb: "Discard and merge",
    how: "What to do with it",
    ways: { merge: "Merge", squash: "Squash", leave: "Do not merge" },
    commits: (files: number) =>
      files === 1
        ? "Its uncommitted file is committed."
        : `Its ${count(files, "uncommitted file")} are committed.`,
    merges: (branch: string, base: string) => `${branch} is merged into ${base}. Nothing is pushed.`,
    squashes: (branch: string, base: string) => `${branch} is squashed into ${base}. Nothing is pushed.`,
    leaves: "It stays as it is, as for a pull request.",
    finishes: (runs: string[]) => `These are archived, and their worktrees removed: ${runs.join(", ")}.`,
    reviewers: (runs: number): string =>
      runs === 1 ? "The review is archived." : "The reviews are archived.",
    stops: (run: string) => `${run} is still at work, and will be stopped.`,
    save: "Commit the others’ files to their own branches, which stay",
    loses: (run: string) => `This exists only in the worktree of ${run}, and will be lost for good:`,
    unsentComments: (run: string) => `You have not sent your comments to ${run}.`,
    progress: "Keeping a run",
    underWay: (run: string) => `Keeping the work of ${run}…`,
    done: (run: string) => `The work of ${run} is kept.`,
    notMerged: (run: string) => `The work of ${run} was not merged, so no other run was touched.`,
    partly: (run: string) =>
      `The work of ${run} is kept, but a run could not be finished. It stays on the list.`,
    steps: "Steps",
    kinds: { commit: "Commit", merge_branch: "Merge", finish: "Finish" },
    skipped: "Not done.",
  },

  reviewer: {
    ask: "Review…",
    title: (run: string) => `Have “${run}” reviewed`,
    titleAmong: (run: string) => `Have the work of ${run} reviewed`,
    verb: "Start the review",
    agent: "Reviewer",
    model: "Reviewer’s model",
    request: "What to ask",
    about: "A new run gets this, with the task and the diff. It works in the same folder, in Ask mode.",
    runTitle: (run: string) => `Review: ${run}`,
    prompt:
      "Review the change below, which another agent made in this folder. Look for bugs, missed cases and needless code. Change no file. Answer with your findings, the most serious first, each with its file and line. If you find nothing, say so.",
    preface:
      "Another agent has reviewed your change, and its findings follow. Check each one. Mend those that are right, and tell me why you reject the others.",
    findings: "Findings",
    reviews: "Review of",
    send: (agent: string) => `Send the findings to ${agent}`,
    sent: "Findings sent",
  },
};
