import type { Resource, Rule } from "../../protocol";
import { glossary, type Source } from "../terms";
import { delay, number, span } from "./figures";
export const panelTabs = {
  rules: {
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

  background: {
    output: "Output",
    finished: (commands: number) => `${number(commands)} finished`,
    stoppedCount: (commands: number) => `${number(commands)} stopped`,
    stop: "End this command",
    stopped: "stopped",
    ended: "ended",
    silent: (time: string) => `silent for ${time}`,
    deadline: (seconds: number) => `${span(seconds)} left`,
    deadlineHint: "Claude Code then stops it",
  },

  timers: {
    firesIn: (seconds: number) => `in ${delay(seconds)}`,
    due: "due",
    hint: "The agent set these. They keep this run open, and do not fire once it is stopped.",
  },
};
