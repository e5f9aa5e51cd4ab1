import type { Caveat } from "../../protocol";

export const agents = {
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
    caveats: {
      may_not_ask: (agent) =>
        `Établi cannot make ${agent} ask. It may run commands and change files with no request, in any mode.`,
      unasked: (agent, what) => `${agent} asks first, except for ${what}.`,
    } as Record<Caveat["code"], (agent: string, subject: string) => string>,
    mayNotAsk: "may not ask",
    label: "Agent",
  },
};
