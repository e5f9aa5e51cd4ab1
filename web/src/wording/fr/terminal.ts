import type { terminal as english } from "../en/terminal";

export const terminal: typeof english = {
  terminal: {
    name: "Terminal",
    view: "Vue",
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
};
