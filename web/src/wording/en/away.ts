export const away = {
  inbox: {
    title: "Inbox",
    empty: "Nothing needs you.",
    below: "Something needs you, under this form.",
    dismiss: "Dismiss",
    dismissHint: "Take it out of the inbox until it next does something",
    finished: (runs: number) => (runs === 1 ? "1 run to look at" : `${runs} runs to look at`),
    more: (runs: number) => `Show more (${runs} left)`,
    showRequests: (count: number) => (count === 1 ? "Show the request" : `Show the ${count} requests`),
    needing: (runs: number) => (runs === 1 ? "1 needs you" : `${runs} need you`),
    /** The service, or the tab, puts the agent's name in. */
    notifications: {
      waiting: "{agent} is waiting for you",
      reminder: "{agent} is still waiting for you",
      blocking: "A waiting request holds up another run",
      limited: "A run has reached a usage limit",
      gave_up: "A run has given up on its usage limit",
      over_budget: "A run has reached its spending cap",
      finished: "{agent} has finished",
      failed: "A run has failed",
      schedule: "A schedule needs you",
      test: "Notifications work",
    },
    keyHint: (keys: string) => `${keys} goes to the next run that needs you`,
  },
};
