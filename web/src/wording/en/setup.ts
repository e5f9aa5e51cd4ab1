export const setup = {
  setup: {
    consentTitle: "Run this repository's commands?",
    consentWhy: "They run as you, with no further question. You will be asked again if one of them changes.",
    agree: "Agree and run",
  },
};
