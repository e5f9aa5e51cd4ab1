import type { Run } from "../../protocol";
import { bytes, compact, count, date, dollars, duration, moment, number, percent, span } from "./figures";

const modes = {
  default: { name: "Ask", hint: "Ask before edits and commands" },
  auto: { name: "Auto", hint: "A classifier approves what looks safe" },
  acceptEdits: { name: "Edits", hint: "Edit files in the folder without asking" },
  plan: { name: "Plan", hint: "Explore, and propose a plan before acting" },
} satisfies Record<Run["mode"], { name: string; hint: string }>;

export const shell = {
  name: "Établi",

  common: {
    back: "Back",
    cancel: "Cancel",
    close: "Close",
    copied: "Copied",
    copy: "Copy",
    dismiss: "Dismiss",
    language: "Language",
    listSeparator: "; ",
    loading: "Loading…",
    next: "Next",
    save: "Save",
    age: (seconds: number) => (seconds < 60 ? "just now" : span(seconds)),
    tokens: (tokens: number) => count(tokens, "token"),
    bytes,
    date,
    duration,
    moment,
    number,
    compact,
    dollars,
    percent,
  },

  service: {
    label: "Service",
    demo: "This is a demo: the real Claude Code, on a scripted model.",
    offline: "Offline. Reconnecting…",
  },

  signIn: {
    title: "This browser is not signed in",
    how: "On the machine where Établi runs, this command prints the address to visit:\n\n```\netabli url\n```\n\nOn another device, type the code that `etabli pair` shows.",
    code: "Pairing code",
    pair: "Pair",
  },

  states: {
    ready: "Ready",
    working: "Working",
    waiting: "Waiting for you",
    ended: "Ended",
    failed: "Failed",
    stopping: "Stopping",
    silent: "Not responding",
  },

  modes,

  manual: {
    title: "Manual",
    hint: "Manual (?)",
    pages: "Pages",
    note: "",
  },
};
