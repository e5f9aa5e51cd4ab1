export const sandbox = {
  sandbox: {
    label: "Sandbox",
    off: { name: "No sandbox", hint: "Commands run as you, once they are allowed" },
    on: { name: "Sandboxed", hint: "Commands run without asking, and write only in the run’s folders" },
    cards: {
      outside: {
        title: "Leave the sandbox?",
        warning:
          "This call would act outside the sandbox, with all your rights. Allow it only if you trust it as your own.",
      },
      host: {
        title: "Let commands reach this host?",
        warning: "The run’s commands could then send it anything that they can read, until the run sleeps.",
      },
      page: {
        title: "Reach this host, outside the sandbox?",
        warning: "The page is fetched once. Its address can carry anything that the agent has read.",
      },
    },
  },
};
