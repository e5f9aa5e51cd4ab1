import type { remote as english } from "../en/remote";

export const remote: typeof english = {
  remote: {
    on: (machine) => `Sur ${machine}`,
    outOfReach: "Injoignable",
    since: (time) => `Injoignable depuis ${time}`,
    connecting: "Connexion…",
    held: (machine) => `Attend ${machine}`,
    heldHint: "Il sera remis même si vous fermez cette page",
    answerWaits: (choice, machine) =>
      `La réponse « ${choice} » est gardée, et partira dès le retour de ${machine}.`,
    mayHaveLeft: "Elle est peut-être déjà passée, et ne pourrait alors plus être retirée.",
    unread: (machine) =>
      `Lecture impossible tant que ${machine} est injoignable. Ceci s’affichera dès son retour.`,
    undrawable: (machine) => `${machine} a envoyé quelque chose que cette page ne sait pas afficher.`,
    retry: "Réessayer",
    noEditor: (editor) => `${editor} n’a pas de lien vers un fichier d’une autre machine`,
  },
};
