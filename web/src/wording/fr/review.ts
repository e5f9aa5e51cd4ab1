import type { review as english } from "../en/review";
import { number } from "./figures";

const agreeing = (value: number, one: string, several: string): string =>
  `${number(value)} ${value < 2 ? one : several}`;

export const review: typeof english = {
  decisions: {
    answers: {
      allow: "Autorisé",
      always: "Toujours autorisé",
      deny: "Refusé",
      expired: "Refusé faute de réponse",
      keyboard: "Réglé dans le terminal",
    },
    answered: "Répondu",
    from: (device) => (device === "etabli" ? "ligne de commande" : device),
    quoted: (words) => `« ${words} »`,
  },

  changes: {
    title: "Modifications",
    hint: "Ce qui a changé dans le dossier depuis l’ouverture de cette séance",
    none: "Rien n’a changé depuis l’ouverture de cette séance",
    since: (files) =>
      `${agreeing(files, "fichier modifié", "fichiers modifiés")} depuis l’ouverture de la séance`,
    earlier: (files) => `${agreeing(files, "fichier déjà modifié", "fichiers déjà modifiés")} avant elle`,
    more: (files) => `${agreeing(files, "autre n’est pas listé", "autres ne sont pas listés")}.`,
    editsOnly:
      "Git ne connaît pas ce dossier : seules les modifications de Claude sont montrées, pas l’effet de ses commandes.",
    statuses: { added: "nouveau", deleted: "supprimé", renamed: "renommé" },
    opaque: {
      binary: "Fichier binaire",
      huge: "Trop gros pour être comparé",
      unkept: "Son ancien texte n’a pas été gardé",
    },
    noLines: {
      added: "Fichier vide",
      deleted: "Fichier vide",
      renamed: "Son texte est le même",
      modified: "Seuls ses droits ont changé",
    },
    unended: "sans fin de ligne",
    refresh: "Actualiser",
    howToComment: "Choisissez une ligne pour la commenter.",
    comment: "Commentaire",
    add: "Ajouter au message",
    commented: (comments) =>
      `${agreeing(comments, "commentaire", "commentaires")} dans votre prochain message.`,
    place: (path, line, removed) => `${path}, ${removed ? "ligne supprimée" : "ligne"} ${line} :`,
  },

  rewind: {
    open: "Dupliquer ou rembobiner ici",
    title: "Revenir avant ce message",
    forkTitle: "Dupliquer avant ce message",
    how: "Comment",
    ways: {
      fork: {
        name: "Dupliquer",
        hint: "Une nouvelle séance repart de là, sur une copie. Aucun fichier ne change.",
        verb: "Dupliquer",
      },
      conversation: {
        name: "Rembobiner la conversation",
        hint: "La copie remplace cette séance. L’originale reste dans son projet.",
        verb: "Rembobiner",
      },
      files: {
        name: "Restaurer les fichiers",
        hint: "La conversation reste telle quelle.",
        verb: "Restaurer",
      },
      both: {
        name: "Les deux",
        hint: "Restaurer les fichiers, puis rembobiner la conversation.",
        verb: "Restaurer et rembobiner",
      },
    },
    restores: (files) =>
      files
        ? `${agreeing(files, "fichier sera rétabli, ou supprimé s’il est nouveau", "fichiers seront rétablis, ou supprimés s’ils sont nouveaux")}. Les modifications ultérieures sont perdues, même les vôtres :`
        : "Claude n’a modifié aucun fichier depuis.",
    lasting: "Les autres effets des commandes shell et des sous-agents ne sont pas annulés.",
    commands: (commands) => `${agreeing(commands, "commande shell", "commandes shell")} depuis`,
    obstacles: {
      no_checkpoint: "Claude Code n’a pas gardé l’état des fichiers à ce message.",
      terminal: "Pour restaurer des fichiers, utilisez /rewind dans le terminal, ou quittez-le d’abord.",
    },
    busy: "Les fichiers ne se restaurent qu’entre deux tours. Interrompez d’abord celui-ci.",
    restart: "Claude Code redémarre, ce qui arrête ses commandes en arrière-plan.",
    cutShort: "Le tour en cours sera arrêté.",
    restored: "Les fichiers sont restaurés",
    untold: "Claude n’en a pas été informé, et se souvient de ses modifications.",
    filesOnly: "Les fichiers ont été restaurés, mais la conversation n’a pas changé.",
    partly: "Des fichiers n’ont pas été restaurés",
    unrestored: "La conversation n’a pas changé. Ceux-ci sont des liens, ou ne peuvent pas être écrits :",
  },
};
