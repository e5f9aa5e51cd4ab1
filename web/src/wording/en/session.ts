import type { Ending } from "../../protocol";
import type { Sentence } from "../terms";

export const session = {
  bar: {
    home: "All runs",
    mode: "Permission mode",
    switchTo: (mode: string) => `Switch to ${mode} mode`,
    resumed: "resumed",
    forked: "forked",
    rewound: "rewound",
    autoScroll: "Auto-scroll",
    autoScrollHint: "Auto-scroll: stay at the end",
    followLive: "Follow live",
    followLiveHint: "Follow live: unfold the tool or track at work",
    replay: "Replay",
    replayHint: "Replay the transcript",
    stop: "Stop",
    stopHint: "End this run. Its conversation is kept",
    agent: "Agent",
    mayNotAsk: "may not ask",
  },

  refusal: {
    about: (subject: string) => `${subject}.`,
    unread: "This cannot be read while the service is away. It will show once the service is back.",
  },

  beginning: {
    title: "What shall we work on?",
    running: (agent: string) => `${agent} is in`,
    where: (agent: string) => `${agent} will start in`,
  },

  ending: {
    label: "End of the run",
    gone: "This run is gone",
    reasons: {
      stopped: () => "This run was stopped",
      idle: () => "This run was stopped after going unused",
      shutdown: () => "This run was stopped with the service",
      moved: () => "This session moved to another run",
      rewound: () => "This run was rewound into another",
      exited: (agent) => `${agent} was closed from its terminal`,
      cli_not_started: (agent) => `${agent} did not start`,
      cli_died: (agent) => `${agent} quit unexpectedly`,
      worker_died: () => "This run's worker died",
    } as Record<Ending["reason"], Sentence>,
    killed: "It did not leave when asked, and was killed.",
    kept: "The conversation is kept, and can go on from here.",
    nothingKept: "It has no stored conversation.",
    unsent: "Never sent. Resuming puts this back in the box:",
    keptUnsent: "Not sent, and kept for when you resume:",
    resume: "Resume",
  },
};
