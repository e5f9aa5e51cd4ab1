import type { rivals as english } from "../en/rivals";
import { count, number } from "./figures";

export const rivals: typeof english = {
  rivals: {
    add: "Comparer",
    addAnother: "Ajouter une séance",
    addHint: "Donner aussi la même consigne à un autre agent ou modèle",
    full: (most) => `Une consigne lance ${number(most)} séances au plus`,
    others: "Autres séances de cette consigne",
    run: (place) => `Séance ${place}`,
    agentOf: (place) => `Agent de la séance ${place}`,
    agentHint: "L’agent qui fait le travail",
    modelOf: (place) => `Modèle de la séance ${place}`,
    remove: (place) => `Retirer la séance ${place}`,
    about: (runs) =>
      `${count(runs, "séance")} reçoivent la consigne, chacune dans un nouveau worktree. Chacune est facturée.`,
    compare: (runs) => `Comparer ${count(runs, "séance")}`,
    from: (runs, base) => `${count(runs, "séance")} depuis ${base}`,
    reviewBy: (agent) => `Relecture par ${agent}`,
    askReview: "Faire relire par un autre agent",
  },
};
