import type { Power, Run } from "../../protocol";
import type { Source } from "../terms";
import { number } from "./figures";

export const opening = {
  home: {
    newRun: "New run",
    folder: "Folder",
    folderExample: "~/projects/app",
    recent: "Recent",
    latest: "Or go on with a session of this folder",
    resumeHint: "Resume this session",
    isLive: "live",
    open: "Open",
    stop: (folder: string) => `Stop ${folder}`,
  },

  runsOn: {
    label: "Machine",
    here: { name: "This machine", hint: "Where this service runs" },
    any: {
      name: "Any machine with room",
      face: "Any machine",
      hint: "Of the machines that have this repository, the one with most room.",
    },
    free: (places: number) => (places ? `room for ${places}` : "full"),
    away: "out of reach",
    isAway: (machine: string) => `${machine} is out of reach. What you write is kept.`,
    onlyHere: "No other machine in reach has this repository, so the run stays here.",
    goesTo: (machine: string | null, folder: string, free: number) =>
      `Would run on ${machine ?? "this machine"}, in ${folder}${free ? "" : ", once a place is made"}.`,
  },

  newRun: {
    prompt: "Prompt",
    promptHint: "What should the agent do?",
    start: "Start",
    startHint: "Start a run with this prompt (Enter)",
    openHint: "Open a run here, and send nothing yet",
    agent: "Agent",
    agents: {
      page: { name: "Claude Code", hint: "A thread, with cards for tools and requests" },
      terminal: {
        name: "Claude Code in a terminal",
        face: "In a terminal",
        hint: "Claude Code’s own interface, with its dialogs as cards",
      },
    },
    defaultModel: "Default model",
    effort: "Effort",
    usualEffort: { name: "As in the settings", face: "Effort", hint: "Left to the agent’s settings" },
    efforts: {
      low: "Low",
      medium: "Medium",
      high: "High",
      xhigh: "Very high",
      max: "Maximum",
    } satisfies Record<NonNullable<Run["effort"]>, string>,
    effortIs: (effort: string) => `${effort} effort`,
    effortHint: "How hard the model thinks",
    modeIs: (mode: string, origin: string) => `${mode} mode · ${origin}`,
    place: "Work in",
    places: {
      here: { name: "This checkout", hint: "Change the files where they are" },
      fresh: {
        name: "A new worktree",
        face: "New worktree",
        hint: "A checkout of its own, on a branch named after the prompt",
      },
      named: {
        name: "A worktree on a branch that I name",
        face: "Worktree on",
        hint: "A checkout of its own, on a new or existing branch",
      },
    },
    more: "More options",
    moreHint: "Other directories, and variables",
    extraFolders: {
      name: "Other directories",
      example: "~/projects/shared-lib",
      hint: "The agent can work in these too. One on each line.",
    },
    variables: {
      name: "Variables",
      example: "NAME=value",
      hint: "For the agent and its commands. One on each line. This browser does not keep them.",
    },
    notVariable: (line: string) => `a variable is written NAME=value, and not “${line}”`,
  },

  presets: {
    model: "Model",
    mode: "Mode",
    settingsModel: (model: string) => `Settings: ${model}`,
    defaultModel: "default",
    noModel: "Your settings name no model, so Claude Code picks the default of your account",
    from: (source: string) => `From ${source}`,
    refusedMode: (mode: string, source: string) =>
      `In place of ${mode}, from ${source}, which lets tools run unseen`,
    sources: {
      managed: "your organisation's settings",
      local: "this project's local settings",
      project: "this project's settings",
      user: "your user settings",
      environment: "the service's environment",
    } satisfies Record<Source, string>,
    models: {
      opus: { name: "Opus", hint: "The latest Opus, for complex work" },
      sonnet: { name: "Sonnet", hint: "The latest Sonnet, for simpler work" },
      haiku: { name: "Haiku", hint: "The latest Haiku, the fastest" },
      fable: { name: "Fable", hint: "The latest Fable, for the hardest work" },
    },
  },

  browse: {
    start: "Browse…",
    behind: "A folder dialog has opened on the service's machine. It may be behind this window.",
    hereInstead: "Choose here instead",
    title: "Choose a folder",
    up: "Parent folder",
    none: "No folder inside this one.",
    more: (folders: number) => `${number(folders)} more. Type a path to reach them.`,
    choose: "Choose this folder",
  },

  opening: {
    consentTitle: "Trust this folder?",
    consentWhy: "Once a run starts here, these act with your rights and without asking.",
    consentKept: "Établi remembers your answer for this folder, and asks again only about what is new.",
    groups: {
      runs: "Runs commands or can redirect traffic",
      others: "Other changes",
      allows: "Allows without asking",
    },
    detail: "{name}:",
    /** Each is followed by the value. */
    powers: {
      setup: "Before a new worktree's first prompt:",
      teardown: "When you finish a run, before its worktree goes:",
      script: "The button {name}:",
      variable: "Variable {name}:",
      hook: "{name} hook:",
      helper: "Helper program {name}:",
      server: "MCP server {name}:",
      approval: "Approves MCP servers ({name}):",
      directory: "Opens another folder to the agent:",
      mode: "Default mode:",
      sandbox: "Sandbox setting {name}:",
      plugin: "Plugin {name}:",
      marketplace: "Plugin marketplace {name}:",
      agent: "Agent {name},",
      skill: "Skill {name},",
      command: "Command {name},",
      shell: "Using {name} runs:",
      workflow: "Workflow {name}:",
      schedule: "Prompt scheduled for {name}:",
      outside: "Shows the model a file outside the project:",
      setting: "Setting {name}, not known to be harmless:",
      unreadable: "Cannot be read, and may hold hooks or servers.",
      too_large: "Has too many folders to search, and may hold skills or agents.",
    } satisfies Record<Exclude<Power["kind"], "allow">, string>,
    agree: "Trust and open",
    watch: "Watch",
    watchHint: "Follow it here, read-only",
    fork: "Fork",
    forkHint: "Go on in a copy of the conversation",
  },
};
