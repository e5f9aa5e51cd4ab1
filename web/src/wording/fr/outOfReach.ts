import type { outOfReach as english } from "../en/outOfReach";

export const outOfReach: typeof english = {
  reach: {
    about: (machine, reach) => `${machine} : ${reach.replace(/^./, (first) => first.toLowerCase())}`,
    removed: (machine) => `Aucune machine ne s’appelle ${machine} ici`,
    meanwhile: "Les messages et les réponses sont gardés, puis remis à son retour.",
    addAgain: "Retirer une machine n’arrête pas ses séances. Ajoutez-la de nouveau pour les voir.",
    tryNow: "Réessayer",
    machines: "Machines",
    unseen: "La conversation est inaccessible",
    answerHeld: (choice, machine) => `La réponse « ${choice} », donnée quand ${machine} était injoignable,`,
    messageHeld: (machine) => `Un message écrit quand ${machine} était injoignable`,
    tooLate: (answer) => `${answer} est arrivée trop tard : sa demande était déjà réglée.`,
    refused: (what, isAnswer) => `${what} n’a pas été ${isAnswer ? "remise" : "remis"}.`,
    seeRun: "Voir la séance",
  },
};
