import type { Setup } from "../../protocol";
import { duration } from "./figures";

export const setup = {
  setup: {
    consentTitle: "Run this repository's commands?",
    consentWhy: "They run as you, with no further question. You will be asked again if one of them changes.",
    agree: "Agree and run",

    name: "Setup",
    statuses: {
      due: "Setting up the worktree",
      running: "Setting up the worktree",
      mending: "The agent is mending the setup",
      failed: "Setup failed",
      cut: "Setup was cut short",
      not_agreed: "The setup command has changed",
      done: "Worktree set up",
      skipped: "Setup skipped",
    } satisfies Record<Setup["status"], string>,
    steps: { files: "Copying the files of .worktreeinclude.", submodules: "Filling the submodules." },
    subjects: { files: "Copying", submodules: "Cloning a submodule", command: "The command" },
    exited: (what: string, code: number | null): string =>
      code === null ? "" : `${what} ended with ${code < 0 ? `signal ${-code}` : `code ${code}`}.`,
    waiting: (messages: number): string =>
      ["", "Your message waits for it."][messages] ?? "Your messages wait for it.",
    thenAgain: "It runs again after this turn.",
    took: (seconds: number) => `Worktree set up in ${duration(Math.max(seconds, 0.1))}`,
    retry: "Try again",
    again: "Run it again",
    review: "Review it…",
    skip: "Go on anyway",
    skipHint: "Let the messages go, with the worktree as it is",
    mend: "Ask the agent to mend it",
    mendHint: "It gets the command and its output. The setup then runs again",
  },
};
