export const outOfReach = {
  reach: {
    about: (machine: string, reach: string) =>
      `${machine}: ${reach.replace(/^./, (first) => first.toLowerCase())}`,
    removed: (machine: string) => `There is no machine named ${machine} here`,
    meanwhile: "Messages and answers are kept, and delivered once it is back.",
    addAgain: "Removing a machine does not stop its runs. Add it again to see them.",
    tryNow: "Try now",
    machines: "Machines",
    unseen: "The conversation cannot be read yet",
    answerHeld: (choice: string, machine: string) => `“${choice}”, given while ${machine} was out of reach,`,
    messageHeld: (machine: string) => `A message written while ${machine} was out of reach`,
    tooLate: (answer: string) => `${answer} came too late: its request was already settled.`,
    refused: (what: string, _isAnswer: boolean) => `${what} was not delivered.`,
    seeRun: "See the run",
  },
};
