import type { workspace as english } from "../en/workspace";
import { count, formats } from "./figures";

export const workspace: typeof english = {
  runs: {
    label: "Séances",
    filter: "Filtrer les séances",
    nameless: "Séance sans nom",
    unknownFolder: "Dossier inconnu",
    filterBriefly: "Filtrer",
    none: "Vos séances s’afficheront ici, par dépôt.",
    noMatch: "Aucune séance ne correspond.",
    newHere: "Nouvelle séance ici",
    unread: "non lue",
    draft: "a un brouillon",
    asleep: "en veille",
    until: (moment) => `retour : ${formats.soon(moment)}`,
    commands: (commands) => `${count(commands, "commande")} en cours`,
    messages: (messages) => count(messages, "message"),
    rank: (rank) => (rank === 1 ? "1re" : `${rank}e`),
    beside: "Afficher côte à côte",
    closeHalf: "Fermer ce côté",
    title: "Titre",
    rename: "Renommer la séance",
    more: "Plus",
    compare: (runs) => `Comparer ${count(runs, "séance")}`,
    reviewBy: (agent) => `Relecture par ${agent}`,
    timers: (timers) => count(timers, "minuterie"),
  },

  life: {
    asleep: "En veille. Un message la réveille.",
    wakeHint: "La réveiller maintenant, sans message",
    placeless:
      "Aucune séance ne peut céder sa place pour l’instant. Celle-ci démarre dès qu’une place se libère.",
    why: {
      interrupted: "Son tour a été coupé.",
      error: "Le tour s’est terminé sur une erreur de l’API.",
      expired: "Faute de réponse à temps, la demande a été refusée.",
    },
    answerLost: "Si une réponse était en cours d’écriture, elle n’a pas été gardée.",
    wasAsking: "Elle demandait :",
    continue: "Continuer",
    continueHint: "Dire à l’agent de reprendre là où il en était",
    continueIt: "La continuer",
    continueAll: "Tout continuer",
    cut: (runs) => count(runs, "séance coupée", "séances coupées"),
    blocked: "Cette séance ne peut pas se réveiller en l’état",
    folder: "Dossier",
    otherFolder: "Remettez-le en place, ou indiquez le dossier où continuer.",
    anew: "Commencer une nouvelle session",
    anewWhy:
      "La séance peut continuer dans son dossier avec une nouvelle session, sans souvenir de celle-ci.",
    toOther: "Aller à cette séance",
    archived: "Cette séance est archivée",
    archivedTag: "archivée",
    archivedWhy: "Elle a quitté la liste, et sa conversation est conservée.",
    unarchive: "Désarchiver",
  },

  limits: {
    title: "Limites",
    hint: "Plafond de dépense, demandes sans réponse et limites d’usage",
    cap: (dollars) => `Plafond de ${formats.dollars(dollars)}`,
    share: (spent, cap) => `${formats.dollars(spent)} sur ${formats.dollars(cap)}`,
    goesOn: (moment) => `reprise : ${formats.soon(moment)}`,
  },

  parting: {
    stop: {
      verb: "Arrêter",
      title: (run) => `Arrêter « ${run} » ?`,
      kept: "Elle reste dans la liste, et Reprendre la relance.",
    },
    archive: {
      verb: "Archiver",
      hint: "Archiver : l’arrêter et la retirer de la liste",
      title: (run) => `Archiver « ${run} » ?`,
      kept: "Vous pourrez la désarchiver depuis l’Historique.",
    },
    stakes: {
      turn: "Elle est au travail. Son tour sera coupé.",
      commands: "Ses commandes en arrière-plan seront arrêtées.",
      timers: "Ses minuteries seront abandonnées.",
      schedules: "Ce qui est planifié pour elle ne sera pas envoyé, sauf si elle est reprise à temps.",
      draft: "Elle contient un brouillon non envoyé. Il est conservé.",
    },
    archived: (run) => `« ${run} » est archivée`,
    undo: "Annuler",
    endsShells: "Ses shells seront fermés, ce qui arrêtera :",
  },
};
