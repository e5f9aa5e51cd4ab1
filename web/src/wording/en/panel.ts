import type { Resource, Rule } from "../../protocol";
import { glossary, type Source } from "../terms";
import { compact, count, delay, formats, number, span } from "./figures";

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
  },

  tasks: {
    title: "Tasks",
    status: glossary({ pending: "to do", in_progress: "in progress", completed: "done" }),
  },

  background: {
    title: "Background",
    output: "Output",
    finished: (commands: number) => `${number(commands)} finished`,
    stoppedCount: (commands: number) => `${number(commands)} stopped`,
    stop: "End this command",
    stopped: "stopped",
    ended: "ended",
    exit: (code: number) => `exit ${code}`,
    port: (port: number) => `port ${port}`,
    silent: (time: string) => `silent for ${time}`,
    deadline: (seconds: number) => `${span(seconds)} left`,
    deadlineHint: "Claude Code then stops it",
  },

  timers: {
    title: "Timers",
    count: (timers: number) => count(timers, "timer"),
    firesIn: (seconds: number) => `in ${delay(seconds)}`,
    due: "due",
    repeats: "repeats",
    hint: "The agent set these. They keep this run open, and do not fire once it is stopped.",
    fired: (prompt: string) => `A timer fired: ${prompt}`,
  },

  context: {
    title: "Context",
    unknown: (agent: string) => `It will be measured at ${agent}'s next answer.`,
    used: (tokens: number) => `${compact(tokens)} tokens at the last turn`,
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

  rules: {
    title: "Rules",
    listed: "Allow rules",
    some: "These calls run without asking.",
    none: "No rule lets a call run without asking.",
    asleep: "Only Claude Code knows the rules in force, and this run is asleep.",
    wake: "Wake it and list them",
    fresh: "New rule",
    scope: "Where the rule holds",
    add: "Add",
    remove: (rule: string) => `Remove ${rule}`,
    sources: {
      session: "run",
      project: "project",
      shared: "shared",
      user: "user",
      managed: "managed",
      cli: "session",
    } satisfies Record<Rule["source"], string>,
    scopes: {
      session: "This run, until it sleeps",
      project: "This project, for me",
      shared: "This project, for everyone",
      user: "All my projects",
      managed: "Set by your organisation",
      cli: "Held by Claude Code until the run sleeps",
    } satisfies Record<Rule["source"], string>,
  },

  servers: {
    reconnect: "Reconnect",
    switchOn: "Switch on",
    switchOff: "Switch off",
    switchHint: "Claude Code remembers this for the project",
  },

  resources: {
    title: "Resources",
    none: "No memory file, skill, command, agent, hook or MCP server is set up for this folder.",
    kinds: {
      memory: "Memory files",
      skill: "Skills",
      command: "Commands",
      agent: "Agents",
      hook: "Hooks",
      server: "MCP servers",
    } satisfies Record<Resource["kind"], string>,
    sources: {
      managed: "managed",
      local: "local",
      project: "project",
      user: "user",
      environment: "environment",
    } satisfies Record<Source, string>,
    status: glossary({ "needs-auth": "needs sign-in", disabled: "off", pending: "connecting" }),
  },
};
