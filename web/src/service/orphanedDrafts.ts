/** When a request goes before its card is sent, what was written on the card moves to the run's message box. */

import { effect, type ReadonlySignal } from "@preact/signals";
import type { Decision, Runs } from "../protocol";
import { type Answers, carries } from "./Answers";
import { type Draft, draftKey } from "./drafts";

function worthKeeping({ message = "", remarks = [] }: Draft, decision: Decision | undefined): string {
  // Once the person has answered from somewhere else, only typed text is worth keeping.
  const isAnswered = decision !== undefined && decision.answer !== "expired";
  const lines = remarks.filter(({ typed }) => typed || !isAnswered).map(({ text }) => text);
  return [decision && carries(decision, message) ? "" : message, ...lines].filter(Boolean).join("\n");
}

async function rescue(answers: Answers, key: string, run: string): Promise<void> {
  // This tab's list of runs can be older than a draft that another tab has begun.
  const state = await answers.connection.stateOf(run);
  const draft = answers.drafts.get(key);
  if (!draft || answers.isOnItsWay(draft) || state?.run.asking.includes(draft.request)) return;
  const renewed = state?.requests.find((request) => draftKey(run, request) === key);
  if (renewed) return answers.drafts.set(key, { ...draft, request: renewed.id });
  const decision = state?.decisions.find(({ id }) => id === draft.request);
  answers.giveBack(run, worthKeeping(draft, decision));
  answers.drafts.set(key, undefined);
}

/** Watches the drafts of all runs from now on, whichever screen is shown. */
export function rescueOrphanedDrafts(answers: Answers, runList: ReadonlySignal<Runs | undefined>): void {
  effect(() => {
    const runs = runList.value?.runs;
    // An answer that is settled or taken back can leave a draft behind.
    answers.unsent.value;
    for (const [key, draft] of runs ? Object.entries(answers.drafts.all.value) : []) {
      const run = runs?.find((each) => each.run === draft.run);
      const waits = run?.asking.includes(draft.request) || run?.trouble || answers.isOnItsWay(draft);
      // If this fails, the next list of runs tries again.
      if (!waits) rescue(answers, key, draft.run).catch(() => {});
    }
  });
}
