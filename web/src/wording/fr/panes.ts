import type { panes as english } from "../en/panes";
import { number } from "./figures";

export const panes: typeof english = {
  panes: {
    title: "Volets",
    names: { changes: "Modifications", files: "Fichiers", shell: "Shell", preview: "Aperçu" },
    conflicts: "Conflits",
    close: "Fermer le volet",
    width: "Largeur du volet",
    back: (requests) =>
      requests
        ? `Retour à la conversation, ${number(requests)} demande${requests > 1 ? "s" : ""}`
        : "Retour à la conversation",
    showPort: (port) => `Aperçu du port ${port}`,
  },
};
