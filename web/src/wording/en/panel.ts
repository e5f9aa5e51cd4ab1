import { glossary } from "../terms";
import { compact, delay, formats } from "./figures";

const limitNames = glossary({
  "": "Rate limit",
  five_hour: "Five-hour limit",
  seven_day: "Weekly limit",
  seven_day_opus: "Weekly limit, Opus",
  seven_day_sonnet: "Weekly limit, Sonnet",
  overage: "Extra usage",
});

export const panel = {
  panel: {
    title: "Details",
    hint: "Tasks, background commands, context and resources",
    fold: "Fold",
    unfold: "Unfold",
    rules: "Rules",
    resources: "Resources",
    commands: "Background",
    timers: "Timers",
    repeats: "repeats",
  },

  tasks: {
    title: "Tasks",
    status: glossary({ pending: "to do", in_progress: "in progress", completed: "done" }),
  },

  context: {
    title: "Context",
    unknown: (agent: string) => `It will be measured at ${agent}'s next answer.`,
    used: (tokens: number) => `${compact(tokens)} ${tokens === 1 ? "token" : "tokens"} at the last turn`,
    usedOf: (tokens: number, window: number) => `${compact(tokens)} of ${compact(window)} tokens`,
    part: glossary({}),
    untold: (agent: string) => `${agent} has not told how much of it is used.`,
    cost: "Cost so far",
    noCost: "unknown",
    noCostHint: "The agent has not reported what it spent",
    costHint: "The agent's own estimate, at API prices",
    limit: limitNames,
    reached: "reached",
    within: "not reached",
    resets: (seconds: number, at: number) => `Resets in ${delay(seconds)} · ${formats.soon(at)}`,
    wasReset: "has reset",
  },
};
