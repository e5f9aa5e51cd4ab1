import { count, number } from "./figures";

export const rivals = {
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
    compare: (runs: number) => `Compare ${count(runs, "run")}`,
    from: (runs: number, base: string) => `${count(runs, "run")} from ${base}`,
    reviewBy: (agent: string) => `Review by ${agent}`,
    askReview: "Have another agent review it",
  },
};
