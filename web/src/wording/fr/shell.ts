import type { shell as english } from "../en/shell";
import { bytes, compact, count, date, dollars, duration, moment, number, percent, span } from "./figures";

const modes = {
  default: { name: "Manuel", hint: "Demander avant les modifications et les commandes" },
  auto: { name: "Auto", hint: "Un classifieur approuve ce qui paraît sûr" },
  acceptEdits: { name: "Édition", hint: "Modifier les fichiers du dossier sans demander" },
  plan: { name: "Plan", hint: "Explorer, et proposer un plan avant d’agir" },
};

export const shell: typeof english = {
  name: "Établi",

  common: {
    back: "Retour",
    cancel: "Annuler",
    close: "Fermer",
    copied: "Copié",
    copy: "Copier",
    dismiss: "Masquer",
    language: "Langue",
    listSeparator: " ; ",
    loading: "Chargement…",
    next: "Suivant",
    save: "Enregistrer",
    age: (seconds) => (seconds < 60 ? "à l’instant" : span(seconds)),
    tokens: (tokens) => count(tokens, "jeton"),
    bytes,
    date,
    duration,
    moment,
    number,
    compact,
    dollars,
    percent,
  },

  service: {
    label: "Service",
    demo: "Ceci est une démo : le vrai Claude Code, sur un modèle scénarisé.",
    offline: "Hors ligne. Reconnexion…",
  },

  signIn: {
    title: "Ce navigateur n’est pas connecté",
    how: "Sur la machine où tourne Établi, cette commande affiche l’adresse à ouvrir :\n\n```\netabli url\n```\n\nSur un autre appareil, saisissez le code qu’affiche `etabli pair`.",
    code: "Code d’appairage",
    pair: "Appairer",
  },

  states: {
    ready: "Prête",
    working: "Au travail",
    waiting: "Vous attend",
    ended: "Terminée",
    failed: "En échec",
    stopping: "Arrêt en cours",
    silent: "Ne répond pas",
  },

  modes,

  manual: {
    title: "Aide",
    hint: "Aide (?)",
    pages: "Pages",
    note: "L’aide est en anglais.",
  },
};
