export const remote = {
  remote: {
    on: (machine: string) => `On ${machine}`,
    outOfReach: "Out of reach",
    since: (time: string) => `Out of reach since ${time}`,
    connecting: "Connecting…",
    held: (machine: string) => `Waits for ${machine}`,
    heldHint: "It will be delivered even if you close this page",
    answerWaits: (choice: string, machine: string) =>
      `“${choice}” is kept, and goes as soon as ${machine} is back.`,
    mayHaveLeft: "It may have got through already, and then cannot be taken back.",
    unread: (machine: string) =>
      `This cannot be read while ${machine} is out of reach. It will show once it is back.`,
    undrawable: (machine: string) => `${machine} has sent something that this page cannot show.`,
    retry: "Try again",
    noEditor: (editor: string) => `${editor} has no link to a file on another machine`,
  },
};
