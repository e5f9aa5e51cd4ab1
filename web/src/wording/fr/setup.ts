import type { setup as english } from "../en/setup";

export const setup: typeof english = {
  setup: {
    consentTitle: "Exécuter les commandes de ce dépôt ?",
    consentWhy:
      "Elles s’exécutent en votre nom, sans autre question. Si l’une change, votre accord sera redemandé.",
    agree: "Accepter et exécuter",
  },
};
