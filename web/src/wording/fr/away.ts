import type { away as english } from "../en/away";

export const away: typeof english = {
  inbox: {
    title: "À traiter",
    empty: "Rien ne vous attend.",
    below: "Quelque chose vous attend, sous ce formulaire.",
    dismiss: "Écarter",
    dismissHint: "La retirer d’ici jusqu’à sa prochaine activité",
    finished: (runs) => (runs < 2 ? "1 séance à voir" : `${runs} séances à voir`),
    more: (runs) => `Afficher la suite (encore ${runs})`,
    showRequests: (count) => (count < 2 ? "Afficher la demande" : `Afficher les ${count} demandes`),
    needing: (runs) => (runs < 2 ? "1 vous attend" : `${runs} vous attendent`),
    notifications: {
      waiting: "{agent} vous attend",
      reminder: "{agent} vous attend toujours",
      blocking: "Une demande en attente retient une autre séance",
      limited: "Une séance a atteint une limite d’usage",
      gave_up: "Une séance a renoncé face à sa limite d’usage",
      over_budget: "Une séance a atteint son plafond de dépense",
      finished: "{agent} a terminé",
      failed: "Une séance a échoué",
      schedule: "Une planification a besoin de vous",
      test: "Les notifications fonctionnent",
    },
    keyHint: (keys) => `${keys} mène à la prochaine séance qui vous attend`,
  },
};
