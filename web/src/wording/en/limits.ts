import { formats } from "./figures";

export const limits = {
  limitChoices: {
    about: "How far the run goes while nobody watches.",
    budget: "Spending cap",
    budgetHint:
      "In US dollars, subagents included. At the cap the run pauses; the answer that crosses it is still paid for.",
    noBudget: "No cap",
    spent: (dollars: number) => `${formats.dollars(dollars)} spent so far.`,
    badBudget: "Give an amount above 0, such as 2.50, or leave it empty.",
    timeout: "Unanswered requests",
    timeoutHint: "A request that waits reminds you. It is never allowed because time has passed.",
    deniedAfter: (seconds: number) =>
      `Deny after ${(seconds % 3600 ? formats.delay : formats.span)(seconds)}`,
    never: "Wait with no deadline",
    afterLimit: "At a usage limit",
    afterLimitHint: (tries: number) =>
      `Going on sends a message once the limit resets, ${tries} times at most.`,
    goesOn: "Go on after the reset",
    waits: "Wait for me",
    usual: (choice: string) => `${choice} (setting)`,
    usualUnknown: "As in the settings",
    unavailable: "Only Claude Code can do this, and not in a terminal.",
  },
  holdups: {
    spentOf: (spent: number, cap: number) => `${formats.dollars(spent)} spent of ${formats.dollars(cap)}.`,
    wasCut: "Its work was stopped, and goes on once you raise the cap.",
    holds: "Messages wait until you raise the cap.",
    guessed: (models: string) => `Claude Code has no price for ${models}, so this counts its guess.`,
    raise: "Raise the cap…",
    resets: (moment: number) => `It resets at ${formats.soon(moment)}`,
    inTime: (seconds: number) => `in ${formats.delay(seconds)}`,
    hasReset: "The limit has reset since.",
    resetUnknown: "The agent did not say when it resets.",
    goesOnThen: "The run goes on by itself then.",
    triesAt: (moment: number) => `The run tries again at ${formats.soon(moment)}.`,
    gaveUp: (tries: number) => `The run gave up after ${tries} tries.`,
    goOn: "Go on after the reset",
    goOnHint: "From now on, this run goes on by itself once a usage limit resets",
    callOff: "Call off",
    callOffHint: "This time, do not go on by itself",
    heldBy: "These runs keep their places while they wait for your answer:",
  },
};
