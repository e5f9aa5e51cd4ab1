import type { changes as english } from "../en/changes";
import { number } from "./figures";

const agreeing = (value: number, one: string, several: string): string =>
  `${number(value)} ${value < 2 ? one : several}`;

export const changes: typeof english = {
  changes: {
    scope: "Portée",
    scopes: {
      run: {
        name: "Cette séance",
        hint: "Ce qui a changé depuis l’ouverture de cette séance, commits compris",
        none: "Rien n’a changé depuis l’ouverture de cette séance",
      },
      turn: {
        name: "Dernier tour",
        hint: "Ce qui a changé depuis que le dernier tour s’est mis au travail",
        none: "Le dernier tour n’a rien changé",
      },
      uncommitted: {
        name: "À valider",
        hint: "Ce qui a changé depuis le dernier commit",
        none: "Tout est validé",
      },
      branch: {
        name: "Branche",
        hint: "Ce qui a changé depuis que la branche a quitté sa base",
        none: "La branche n’ajoute rien à sa base",
      },
      ignored: {
        name: "Ignorés par git",
        hint: "Ce que les outils de l’agent ont écrit là où git ne regarde pas",
        none: "L’agent n’a modifié aucun fichier ignoré",
      },
    },
    summary: (files, viewed, base) =>
      `${agreeing(files, "fichier", "fichiers")}${base ? ` face à ${base}` : ""}${viewed ? `, ${agreeing(viewed, "vu", "vus")}` : ""}`,
    list: "Liste des fichiers",
    split: "Côte à côte",
    ignoreWhitespace: "Ignorer les espaces",
    viewed: "Vu",
    open: "Ouvrir le fichier",
    more: (files) => `${agreeing(files, "autre n’est pas listé", "autres ne sont pas listés")}.`,
    editsOnly:
      "Git ne connaît pas ce dossier : seules les modifications de l’agent sont montrées, pas l’effet de ses commandes.",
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
    onlyWhitespace: "Aucune ligne ne diffère, espaces mis à part",
    images: { old: "Avant", new: "Après" },
    showUnchanged: (lines) => `Voir ${agreeing(lines, "ligne inchangée", "lignes inchangées")}`,
    showNext: (lines) => `Voir les ${lines} lignes suivantes`,
    showPrevious: (lines) => `Voir les ${lines} lignes précédentes`,
    revertFile: "Rétablir le fichier",
    revertHunk: "Rétablir le bloc",
    reverted: (path, isHunk) => `${isHunk ? "Un bloc de " : ""}${path} a été rétabli.`,
    howToComment: "Choisissez une ligne pour la commenter.",
    lines: (first, last, removed) =>
      first === last
        ? `${removed ? "ancienne " : ""}ligne ${first}`
        : `${removed ? "anciennes " : ""}lignes ${first} à ${last}`,
    commentOn: (lines) => `Commenter : ${lines}`,
    comment: "Commentaire",
    addComment: "Ajouter à la revue",
    editComment: "Modifier le commentaire",
    deleteComment: "Supprimer le commentaire",
    outdated: "modifié depuis",
    comments: (comments) => agreeing(comments, "commentaire", "commentaires"),
    send: "Envoyer la revue",
    reviewOpening: "J’ai relu les modifications.",
    toMessage: "En faire un message",
    place: (path, lines, isOutdated) =>
      `${path}, ${lines}${isOutdated ? " (modifié depuis ce commentaire)" : ""} :`,
    askReview: "Faire relire par un autre agent",
  },

  undo: {
    title: "Rétablissements et restaurations",
    none: "Il n’y a rien à défaire.",
    kinds: { revert: "Rétabli", restore: "Restauré", undo: "Écrasé en défaisant" },
    verb: "Défaire",
    anyway: "Défaire quand même",
    overwrites:
      "Défaire quand même écrase ces modifications. Vous les retrouverez dans Modifications, sous Rétablissements et restaurations.",
  },

  rewind: {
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
    files: "Fichiers à restaurer",
    restores: (files) =>
      files
        ? `${agreeing(files, "fichier sera rétabli, ou supprimé s’il est nouveau", "fichiers seront rétablis, ou supprimés s’ils sont nouveaux")}.`
        : "Aucun fichier ne sera restauré.",
    noFile: "Claude n’a modifié aucun fichier depuis.",
    edited: "modifié par vous",
    editedHint:
      "Un fichier modifié par vous ou par une commande est laissé tel quel, sauf si vous le cochez.",
    undoable: "Une restauration se défait dans Modifications, sous Rétablissements et restaurations.",
    putBack: (files) => `${agreeing(files, "fichier rétabli", "fichiers rétablis")}.`,
    leftOut: "Laissés tels quels :",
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
