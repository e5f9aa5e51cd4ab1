/** When a request goes before its card is sent, what was written on the card moves to the run's message box. */

import { effect } from "@preact/signals";
import type { Decision } from "../protocol";
import { carries, isOnItsWay, unsent } from "./Answers";
import { type Draft, draftKey, drafts } from "./drafts";
import { outboxOf } from "./Outbox";
import { runList } from "./runList";
import { stateOf } from "./stateOf";

function worthKeeping({ message = "", remarks = [] }: Draft, decision: Decision | undefined): string {
  // Mere choices have no use once the person has answered from somewhere else.
  const isAnswered = decision !== undefined && decision.answer !== "expired";
  const lines = remarks.filter(({ typed }) => typed || !isAnswered).map(({ text }) => text);
  return [decision && carries(decision, message) ? "" : message, ...lines].filter(Boolean).join("\n");
}

async function reclaim(key: string, run: string): Promise<void> {
  // This tab's list of runs can be older than a draft that another tab has begun.
  const state = await stateOf(run);
  const draft = drafts.get(key);
  if (!draft || isOnItsWay(draft) || state?.run.asking.includes(draft.request)) return;
  const renewed = state?.requests.find((request) => draftKey(run, request) === key);
  if (renewed) return drafts.set(key, { ...draft, request: renewed.id });
  const decision = state?.decisions.find(({ id }) => id === draft.request);
  outboxOf(run).giveBack(worthKeeping(draft, decision));
  drafts.set(key, undefined);
}

// On every screen, since the card may be in another run.
effect(() => {
  const runs = runList.value?.runs;
  // An answer that is settled or taken back can leave a draft behind.
  unsent.value;
  for (const [key, draft] of runs ? drafts.all.value : []) {
    const run = runs?.find((each) => each.run === draft.run);
    const waits = run?.asking.includes(draft.request) || run?.trouble || isOnItsWay(draft);
    // If this fails, the next list of runs tries again.
    if (!waits) reclaim(key, draft.run).catch(() => {});
  }
});
