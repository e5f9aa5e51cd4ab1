import { glossary } from "../terms";

export const machinesScreen = {
  machines: {
    about: "Computers that you reach with ssh. Their runs go on while this one is off.",
    add: "Add a machine",
    states: { connected: "Connected", connecting: "Connecting", unreachable: "Out of reach" },
    since: (moment: string) => `since ${moment}`,
    version: (version: string) => `Établi ${version}`,
    awake: (awake: number, most: number) => `${awake} of ${most} runs awake`,
    steps: {
      looking: "Looking for Établi…",
      packing: "Packing this version…",
      copying: "Copying it there…",
      installing: "Installing it…",
      starting: "Starting its service…",
    },
    lacks: (features: string) => `Its version lacks: ${features}.`,
    features: glossary({
      agents: "other agents",
      groups: "comparing runs",
      listing: "lasting runs",
      review: "review of changes",
      branches: "commits and merges",
      files: "file browser",
      shells: "shells",
      previews: "previews",
      schedules: "schedules",
      sandbox: "sandbox",
    }),
    older: (version: string) => `It has an older Établi than the ${version} here.`,
    upgradeYours: (program: string) => `Upgrade ${program}, then run “etabli reload” there.`,
    retry: "Try now",
    more: (name: string) => `More for ${name}`,
    upgrade: "Upgrade",
    upgradeTitle: (name: string) => `Upgrade Établi on ${name}?`,
    upgradeWhy: (version: string) =>
      `Version ${version} is copied from here, and the service there restarts. Its runs go on.`,
    remove: "Remove",
    removeTitle: (name: string) => `Remove ${name}?`,
    removeHeld: (held: number) =>
      held === 1
        ? "The message or answer that waits for it will not be delivered."
        : `The ${held} messages or answers that wait for it will not be delivered.`,
    removeWhy:
      "Its runs and schedules go on, and nothing is deleted there. They leave your lists until you add it again.",
  },

  addMachine: {
    how: "Établi connects with your own ssh, so your keys, jump hosts and configuration apply. It cannot type a password for you.",
    destination: "Destination",
    destinationHint: "What you type after ssh",
    destinationExample: "me@desk.example.org",
    name: "Name",
    nameHint: "What lists and commands call it",
    more: "More options",
    sshConfig: "ssh configuration",
    sshConfigHint: "A file on this machine, in place of ~/.ssh/config",
    program: "Program",
    programHint: "The path of etabli there, if it is not found",
    submit: "Add",
    install: "Install Établi there",
    installWhy: (version: string) =>
      `Version ${version} is copied from here into that account’s home. It needs Python there, but no administrator’s rights.`,
  },
};
