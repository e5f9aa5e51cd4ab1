import type { shells as english } from "../en/shells";

export const shells: typeof english = {
  shells: {
    list: "Shells",
    nth: (place) => `Shell ${place}`,
    new: "Nouveau shell",
    open: "Ouvrir un shell",
    none: "Aucun shell ouvert",
    noneWhy: "Un shell continue quand vous fermez cette page. Il démarre dans",
    close: (title) => `Fermer ${title}`,
    closeTitle: "Fermer ce shell ?",
    closeWhy: "Ce qui y tourne sera arrêté :",
    closeVerb: "Fermer le shell",
    run: (script) => `Lancer ${script}`,
    again: "Relancer",
    sendSelection: "Envoyer la sélection à l’agent",
    sendScreen: "Envoyer l’écran à l’agent",
    sendOutput: "Envoyer la sortie à l’agent",
    sendHint: "Le texte va dans votre message, que vous pouvez compléter",
  },

  preview: {
    frame: (port) => `Aperçu du port ${port}`,
    port: "Port",
    path: "Chemin",
    reload: "Recharger",
    narrow: "Largeur d’un téléphone",
    newTab: "Ouvrir dans un nouvel onglet",
    none: "Pas encore d’aperçu",
    noneWhy: "Un serveur lancé par l’agent ou par l’un de vos shells apparaît ici.",
    ownPort: "Cette séance a son propre port :",
    awaiting: (script) => `${script} n’a pas encore ouvert de port`,
    ended: (script) => `${script} est terminé`,
    silent: (port) => `Rien de cette séance n’écoute sur le port ${port}`,
    silentWhy: "Il apparaîtra ici dès que l’agent ou l’un de vos shells le servira.",
    direct: "Ouvrir l’adresse sur cet appareil",
    unreached: (origin) =>
      `Cet appareil n’atteint pas ${origin}. Les aperçus ont leurs propres ports, que votre tunnel ou votre proxy doit aussi relayer. Voir « Preview a web app » dans le manuel.`,
  },
};
