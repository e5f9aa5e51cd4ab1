import type { shell as english } from "../en/shell";
import { glossary } from "../terms";
import { count, formats, span } from "./figures";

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
    shortAge: (seconds) => (seconds < 60 ? `<${span(60)}` : span(seconds)),
    tokens: (tokens) => count(tokens, "jeton"),
    ...formats,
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
    unusedCode: "Ce navigateur est déjà connecté. Ouvrez le lien d’appairage sur l’autre appareil.",
    revoked: "Cet appareil a été révoqué. Appairez-le de nouveau pour revenir.",
  },

  states: {
    ready: "Prête",
    working: "Au travail",
    waiting: "Vous attend",
    ended: "Terminée",
    failed: "En échec",
    stopping: "Arrêt en cours",
    silent: "Ne répond pas",
    done: "Fait",
    asked: "Question posée",
    error: "Erreur d’API",
    limited: "Limite atteinte",
    over_budget: "Plafond atteint",
    expired: "Demande expirée",
    interrupted: "Interrompue",
    setupFailed: "Échec de la préparation",
    setupChanged: "Préparation modifiée",
    waking: "Réveil",
    placeless: "Attend une place",
    paused: "File en pause",
    blocked: "Réveil impossible",
  },

  modes,

  manual: {
    title: "Aide",
    hint: "Aide (?)",
    pages: "Pages",
    newHere: "Vous découvrez Établi ?",
    tutorial: "Suivre le tutoriel",
    note: "L’aide est en anglais.",
    unfetched: "L’aide s’affichera ici au retour du service.",
  },

  places: {
    label: "Écrans",
    home: "À traiter",
    new: "Nouvelle séance",
    compare: "Comparaison",
    history: "Historique",
    archived: "Archives",
    settings: "Réglages",
    projects: "Projets",
    active: "Actives",
    schedules: "Planning",
    usage: "Usage",
    machines: "Machines",
    devices: "Appareils",
    search: "Recherche",
    diagnostics: "Diagnostic",
    maintenance: "Entretien",
    general: "Général",
  },

  palette: {
    title: "Aller à",
    hint: "Aller à un écran, une séance ou un projet (Ctrl+K)",
    placeholder: "Un écran, une séance, un projet, ou un texte à chercher",
    kinds: { screen: "Écran", run: "Séance", project: "Projet", action: "Action" },
    searchFor: (text) => `Chercher « ${text} » dans toutes les sessions`,
  },

  registry: {
    status: glossary({ idle: "Au repos", busy: "Au travail", waiting: "En attente" }),
    waitingFor: glossary({
      "permission prompt": "Attend une autorisation",
      "input needed": "Attend une réponse",
      "dialog open": "Dialogue ouvert",
    }),
  },
};
