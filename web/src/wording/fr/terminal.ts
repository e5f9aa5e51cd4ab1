import type { terminal as english } from "../en/terminal";
import { bytes, count } from "./figures";

export const terminal: typeof english = {
  terminal: {
    name: "Terminal",
    input: "Terminal. Ctrl+] pour en sortir",
    view: "Vue",
    keys: "Touches",
    keyNames: {
      escape: "Échap",
      tab: "Tabulation",
      shiftTab: "Maj+Tab",
      left: "Gauche",
      up: "Haut",
      down: "Bas",
      right: "Droite",
      enter: "Entrée",
      cancel: "Ctrl+C",
      pageUp: "Page précédente",
      pageDown: "Page suivante",
    },
    skipped: (size) => `Cet onglet a pris du retard et sauté ${bytes(size)} de sortie. L’écran est à jour.`,
    dialogTitle: "Le terminal pose une question",
    dialogWhy: "Ce dialogue ne peut pas être montré en entier dans une carte : répondez dans le terminal.",
    open: "Ouvrir le terminal",
    trustWhy:
      "Ses fichiers peuvent lancer du code sans rien demander. Claude Code s’en souviendra, pour tout son dépôt.",
    trustDenial: "Refuser met fin à la séance.",
  },

  move: {
    toTerminal: "Passer dans le terminal",
    toPage: "Sortir du terminal",
    title: "Déplacer cette session maintenant ?",
    why: "Claude Code redémarre sur la même conversation. Le tour en cours et les commandes en arrière-plan sont arrêtés.",
    verb: "Déplacer",
  },

  worktrees: {
    interface: "Interface",
    page: { name: "Page", hint: "Un fil, avec des cartes pour les outils et les demandes" },
    terminal: { name: "Terminal", hint: "L’interface de Claude Code, avec ses dialogues en cartes" },
    place: "Lieu",
    here: { name: "Ce dossier", hint: "Modifier les fichiers là où ils sont" },
    fresh: { name: "Un nouveau worktree", hint: "Une copie de travail à part, à côté du dépôt" },
    branch: "Branche",
    branchExample: "Branche, nouvelle ou non",
    remembered: "Claude Code retiendra que ce dossier est fiable.",
    list: (worktrees) => `${count(worktrees, "worktree")} dans ce dépôt`,
    use: "Choisir ce worktree",
    detached: "Sans branche",
    unmerged: (commits) => `${count(commits, "commit")} à fusionner`,
    unsaved: "travail non validé",
    remove: (name) => `Supprimer ${name}`,
    removeTitle: "Supprimer ce worktree ?",
    removeVerb: "Supprimer",
    discardVerb: "Abandonner et supprimer",
    keeps: (branch) => `La branche ${branch} est conservée, avec tous ses commits.`,
    loses: "Ceci n’est dans aucune branche, et sera perdu pour de bon :",
  },
};
