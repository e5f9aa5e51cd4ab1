import type { Source } from "../terms";
import { count, number } from "./figures";
export const newRun = {
  home: {
    folder: "Folder",
    folderExample: "~/projects/app",
    recent: "Recent",
    latest: "Or go on with a session of this folder",
    isLive: "live",
    open: "Open",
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
    effortIs: (effort: string) => `${effort} effort`,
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
    base: {
      name: "Base",
      hint: "Where the branch starts, and what it is merged into",
      from: (name: string) => `From ${name}`,
      current: (name: string) => `${name} (checked out)`,
      currentHint: "Its last commit, without the changes that are not committed",
      presentCommit: "this commit",
      other: "Another branch, a tag or a commit…",
      typed: "Start from",
      example: "Branch, tag or commit",
    },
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

  worktrees: {
    branch: "Branch",
    branchExample: "Branch, new or existing",
    list: (worktrees: number) => `${count(worktrees, "worktree")} in this repository`,
    use: "Choose this worktree",
    detached: "No branch",
    unmerged: (commits: number) => `${count(commits, "commit")} not merged`,
    unsaved: "unsaved work",
    remove: (name: string) => `Remove ${name}`,
    removeTitle: "Remove this worktree?",
    removeVerb: "Remove",
    discardVerb: "Discard and remove",
    keeps: (branch: string) => `The branch ${branch} is kept, with all its commits.`,
    loses: "This is in no branch, and will be lost for good:",
  },

  rivals: {
    add: "Compare",
    addAnother: "Add a run",
    addHint: "Give the same prompt to another agent or model too",
    full: (most: number) => `One prompt starts ${number(most)} runs at most`,
    others: "Other runs of this prompt",
    run: (place: number) => `Run ${place}`,
    agentOf: (place: number) => `Agent of run ${place}`,
    agentHint: "The agent that does the work",
    modelOf: (place: number) => `Model of run ${place}`,
    remove: (place: number) => `Remove run ${place}`,
    about: (runs: number) =>
      `${count(runs, "run")} get the prompt, each in a new worktree. Each is paid for.`,
  },

  keys: {
    title: "Keys",
    hold: (modifiers: string) => `Hold ${modifiers}. They also work while you write`,
    needed: "Next run that needs you",
    next: "Next run",
    previous: "Previous run",
    back: "Back to the last run",
    new: "New run",
    filter: "Filter the list",
    numbered: "Run by its number",
  },

  agents: {
    hint: "A thread, with cards for tools and requests",
    missing: "not installed",
    noSandbox: "has no sandbox",
    isMissing: (agent: string, machine: string | null) =>
      `${agent} is not installed on ${machine ?? "this machine"}.`,
    installsNone: "Établi installs no agent and signs in to none. In a terminal there:",
    noProgram: (program: string) => `Its command in config.toml names ${program}, which was not found.`,
    notOffered: "Add it to config.toml there, or choose another agent.",
    onlyHere: (agents: string) =>
      `No other machine in reach has both this repository and ${agents}, so the run stays here.`,
    install: "Install",
    signIn: "Sign in",
    notSignedIn: (agent: string) => `${agent} is not signed in.`,
    signInThere: (machine: string | null) =>
      `Établi has no sign-in of its own. Sign in from a terminal on ${machine ?? "the machine where it runs"}, then stop this run and resume it.`,
    ownModel: (agent: string) => `Left to the settings of ${agent}`,
    otherModel: "Another model…",
    otherModelHint: "As the agent spells it. Its models are listed here once one of its runs has started.",
    modelOf: (agent: string) => `A model for ${agent}`,
    modelName: "Name of the model",
  },
};
