export const remote = {
  remote: {
    on: (machine: string) => `On ${machine}`,
    machines: "Machines",
    outOfReach: "Out of reach",
    since: (time: string) => `Out of reach since ${time}`,
    connecting: "Connecting…",
    about: (machine: string, reach: string) =>
      `${machine}: ${reach.replace(/^./, (first) => first.toLowerCase())}`,
    meanwhile: "Messages and answers are kept, and delivered once it is back.",
    removed: (machine: string) => `There is no machine named ${machine} here`,
    addAgain: "Removing a machine does not stop its runs. Add it again to see them.",
    tryNow: "Try now",
    unseen: "The conversation cannot be read yet",
    held: (machine: string) => `Waits for ${machine}`,
    heldHint: "It will be delivered even if you close this page",
    answerWaits: (choice: string, machine: string) =>
      `“${choice}” is kept, and goes as soon as ${machine} is back.`,
    mayHaveLeft: "It may have got through already, and then cannot be taken back.",
    answerHeld: (choice: string, machine: string) => `“${choice}”, given while ${machine} was out of reach,`,
    messageHeld: (machine: string) => `A message written while ${machine} was out of reach`,
    tooLate: (answer: string) => `${answer} came too late: its request was already settled.`,
    refused: (what: string, _isAnswer: boolean) => `${what} was not delivered.`,
    seeRun: "See the run",
    unread: (machine: string) =>
      `This cannot be read while ${machine} is out of reach. It will show once it is back.`,
    undrawable: (machine: string) => `${machine} has sent something that this page cannot show.`,
    retry: "Try again",
    noEditor: (editor: string) => `${editor} has no link to a file on another machine`,
  },
};
