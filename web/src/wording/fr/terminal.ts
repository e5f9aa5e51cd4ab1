import type { terminal as english } from "../en/terminal";
import { bytes } from "./figures";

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
      control: "Ctrl",
      pipe: "Barre verticale",
      tilde: "Tilde",
      slash: "Barre oblique",
      dash: "Tiret",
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
};
