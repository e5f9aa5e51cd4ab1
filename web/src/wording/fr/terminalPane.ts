import type { terminalPane as english } from "../en/terminalPane";
import { bytes } from "./figures";

export const terminalPane: typeof english = {
  terminalPane: {
    input: "Terminal. Ctrl+] pour en sortir",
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
  },
};
