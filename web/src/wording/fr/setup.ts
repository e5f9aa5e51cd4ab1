import type { setup as english } from "../en/setup";
import { duration } from "./figures";

export const setup: typeof english = {
  setup: {
    consentTitle: "Exécuter les commandes de ce dépôt ?",
    consentWhy:
      "Elles s’exécutent en votre nom, sans autre question. Si l’une change, votre accord sera redemandé.",
    agree: "Accepter et exécuter",

    name: "Préparation",
    statuses: {
      due: "Préparation du worktree",
      running: "Préparation du worktree",
      mending: "L’agent répare la préparation",
      failed: "La préparation a échoué",
      cut: "La préparation a été coupée",
      not_agreed: "La commande de préparation a changé",
      done: "Worktree préparé",
      skipped: "Préparation passée",
    },
    steps: { files: "Copie des fichiers de .worktreeinclude.", submodules: "Récupération des sous-modules." },
    subjects: { files: "La copie", submodules: "La récupération d’un sous-module", command: "La commande" },
    exited: (what, code) =>
      code === null ? "" : `${what} s’est terminée avec le ${code < 0 ? `signal ${-code}` : `code ${code}`}.`,
    waiting: (messages) => ["", "Votre message attend."][messages] ?? "Vos messages attendent.",
    thenAgain: "Elle sera relancée après ce tour.",
    took: (seconds) => `Worktree préparé en ${duration(Math.max(seconds, 0.1))}`,
    retry: "Réessayer",
    again: "Relancer",
    review: "L’examiner…",
    skip: "Continuer quand même",
    skipHint: "Laisser partir les messages, avec le worktree tel qu’il est",
    mend: "Demander à l’agent de réparer",
    mendHint: "Il reçoit la commande et sa sortie. La préparation est ensuite relancée",
  },
};
