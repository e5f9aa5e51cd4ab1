import type { Run } from "../../protocol";
import { glossary } from "../terms";
import { count, formats, span } from "./figures";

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
    shortAge: (seconds: number) => (seconds < 60 ? "now" : span(seconds)),
    tokens: (tokens: number) => count(tokens, "token"),
    ...formats,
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
    unusedCode: "This browser is already signed in. Open the pairing link on the other device.",
    revoked: "This device was revoked. Pair it again to come back.",
  },

  states: {
    ready: "Ready",
    working: "Working",
    waiting: "Waiting for you",
    ended: "Ended",
    failed: "Failed",
    stopping: "Stopping",
    silent: "Not responding",
    done: "Done",
    asked: "Asked you",
    error: "API error",
    limited: "Usage limit",
    over_budget: "Spending cap",
    expired: "Request expired",
    interrupted: "Interrupted",
    waking: "Waking",
    placeless: "Waiting for a place",
    paused: "Queue paused",
    blocked: "Cannot wake",
    setupFailed: "Setup failed",
    setupChanged: "Setup changed",
  },

  modes,

  manual: {
    title: "Manual",
    hint: "Manual (?)",
    pages: "Pages",
    newHere: "New to Établi?",
    tutorial: "Follow the tutorial",
    note: "",
    unfetched: "The manual will show here once the service is back.",
  },

  places: {
    label: "Screens",
    home: "Inbox",
    new: "New run",
    compare: "Comparison",
    history: "History",
    archived: "Archived",
    settings: "Settings",
    projects: "Projects",
    active: "Active",
    schedules: "Schedules",
    usage: "Usage",
    machines: "Machines",
    devices: "Devices",
    search: "Search",
    diagnostics: "Diagnostics",
    maintenance: "Maintenance",
    general: "General",
  },

  palette: {
    title: "Go to",
    hint: "Go to a screen, a run or a project (Ctrl+K)",
    placeholder: "A screen, a run, a project, or text to search for",
    kinds: { screen: "Screen", run: "Run", project: "Project", action: "Action" },
    searchFor: (text: string) => `Search all sessions for “${text}”`,
  },

  registry: {
    status: glossary({ idle: "Idle", busy: "Working", waiting: "Waiting" }),
    waitingFor: glossary({
      "permission prompt": "Waits for a permission",
      "input needed": "Waits for an answer",
      "dialog open": "Has a dialog open",
    }),
  },
};
