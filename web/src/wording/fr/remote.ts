import type { remote as english } from "../en/remote";

export const remote: typeof english = {
  remote: {
    on: (machine) => `Sur ${machine}`,
    machines: "Machines",
    outOfReach: "Injoignable",
    since: (time) => `Injoignable depuis ${time}`,
    connecting: "Connexion…",
    about: (machine, reach) => `${machine} : ${reach.replace(/^./, (first) => first.toLowerCase())}`,
    meanwhile: "Les messages et les réponses sont gardés, puis remis à son retour.",
    removed: (machine) => `Aucune machine ne s’appelle ${machine} ici`,
    addAgain: "Retirer une machine n’arrête pas ses séances. Ajoutez-la de nouveau pour les voir.",
    tryNow: "Réessayer",
    unseen: "La conversation est inaccessible",
    held: (machine) => `Attend ${machine}`,
    heldHint: "Il sera remis même si vous fermez cette page",
    answerWaits: (choice, machine) =>
      `La réponse « ${choice} » est gardée, et partira dès le retour de ${machine}.`,
    mayHaveLeft: "Elle est peut-être déjà passée, et ne pourrait alors plus être retirée.",
    answerHeld: (choice, machine) => `La réponse « ${choice} », donnée quand ${machine} était injoignable,`,
    messageHeld: (machine) => `Un message écrit quand ${machine} était injoignable`,
    tooLate: (answer) => `${answer} est arrivée trop tard : sa demande était déjà réglée.`,
    refused: (what, isAnswer) => `${what} n’a pas été ${isAnswer ? "remise" : "remis"}.`,
    seeRun: "Voir la séance",
    unread: (machine) =>
      `Lecture impossible tant que ${machine} est injoignable. Ceci s’affichera dès son retour.`,
    undrawable: (machine) => `${machine} a envoyé quelque chose que cette page ne sait pas afficher.`,
    retry: "Réessayer",
    noEditor: (editor) => `${editor} n’a pas de lien vers un fichier d’une autre machine`,
  },
};
