import type { replay as english } from "../en/replay";

export const replay: typeof english = {
  replay: {
    empty: "Rien n’a été dit dans cette session",
    unavailable: "Rien à afficher",
    rejoin: "Rejoindre",
    report: "Où sont passés son temps et ses jetons",
    watching: "en direct",
    movedOn: "Claude Code a quitté cette session pour une autre.",
    watchSequel: "Suivre celle-là",
    notOnBranch: "Ce passage n’est plus dans la conversation : un retour en arrière l’a écarté.",
    export: "Exporter",
    exportHint: "Enregistrer toute la session en Markdown",
  },

  unlisted: {
    title: "Dans un terminal",
    action: "Afficher la commande",
    hint: "Absente de la liste de claude --resume. Afficher la commande qui l’ouvre",
    caption: "Commande",
    legend:
      "ne liste pas les sessions qui portent cette icône. Pour en ouvrir une dans un terminal, appuyez sur l’icône et copiez la commande.",
    note: "ne liste pas cette session.",
    why: "`claude --resume` ne liste pas les sessions commencées par Établi ou un autre programme. Il ouvre celle-ci par son identifiant :",
    stopFirst: "Une séance a déjà ouvert cette session. Arrêtez-la d’abord, sinon les deux y écriraient.",
  },
};
