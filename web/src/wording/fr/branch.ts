import type { branch as english } from "../en/branch";
import { bytes, count, number } from "./figures";

export const branch: typeof english = {
  branch: {
    name: "Branche",
    none: "Aucune branche",
    position: {
      detached: "HEAD détachée",
      against: (base, ahead, behind) => {
        if (!ahead) return behind ? `${number(behind)} de retard sur ${base}` : `Au niveau de ${base}`;
        return `${number(ahead)} d’avance sur ${base}${behind ? `, ${number(behind)} de retard` : ""}`;
      },
      merged: (base) => `Fusionnée dans ${base}`,
      uncommitted: (files) => `${count(files, "fichier")} à valider`,
      unpushed: (commits) => `${count(commits, "commit")} à pousser`,
      clean: "Rien à valider",
    },
    allSteps: "Actions de la branche",
    steps: {
      commit: "Valider…",
      merge: "Fusionner…",
      push: "Pousser",
      request: "Pull request…",
      finish: "Terminer…",
    },
    updateFrom: (base) => `Mettre à jour depuis ${base ?? "la base"}`,
    underWay: (operation) =>
      `Un ${operation} est en cours. Il faut que l’agent, ou vous dans un shell, le termine ou l’abandonne.`,
    leftOut: (files) => `Cela laisse de côté les modifications non validées de ${count(files, "fichier")}.`,
    more: (files) => `et ${count(files, "autre")}`,
    resolve: "Demander à l’agent de résoudre",
    complete: "Demander à l’agent de le terminer",
    send: "Envoyer à l’agent",
    asked: "Envoyé à l’agent",

    conflicts: { with: "En conflit avec", whoeverIsSecond: "(à résoudre par la seconde à être fusionnée)" },

    job: {
      waiting: "En attente d’une autre opération dans ce dépôt",
      running: {
        commit: "Validation",
        update_branch: "Mise à jour",
        merge_branch: "Fusion",
        push_branch: "Envoi",
        open_pull_request: "Ouverture de la pull request",
        finish: "Clôture",
      },
      stop: "Arrêter l’opération",
      output: "Sortie",
      address: "Ouvrir la page",
    },

    commit: {
      title: (branch) => `Valider sur ${branch}`,
      verb: (files) => `Valider ${count(files, "fichier")}`,
      message: "Message du commit",
      draft: "Demander à l’agent de le rédiger",
      drafting: "L’agent le rédige",
      agentAsks: "L’agent a une demande pour vous. Fermez ceci pour y répondre ; votre message est conservé.",
      files: "Fichiers à valider",
      all: "Tous les fichiers",
      staged: { wholly: "indexé", partly: "indexé en partie" },
      statuses: { added: "nouveau", deleted: "supprimé", renamed: "renommé", unmerged: "en conflit" },
      aboutStaged:
        "Un fichier indexé le reste, sauf si vous le cochez. Il est alors validé tel qu’il est maintenant.",
    },

    merge: {
      title: (branch, base) => `Fusionner ${branch} dans ${base}`,
      how: "Façon de fusionner",
      keep: (commits) => (commits === 1 ? "Garder le commit" : `Garder ${number(commits)} commits`),
      squash: "Réunir en un seul",
      about: (base) => `Rien n’est poussé. En cas de conflit, ${base} ne change pas.`,
      verb: "Fusionner",
      squashVerb: "Réunir et fusionner",
    },

    newRequest: {
      title: "Ouvrir une pull request",
      about: (branch, remote, base) =>
        `Cela pousse ${branch} vers ${remote}, et demande sa fusion dans ${base}.`,
      message: "Titre, puis description",
      draft: "L’ouvrir comme brouillon",
      verb: "Pousser et ouvrir",
    },

    request: {
      name: (id) => `Pull request nº ${id}`,
      states: { open: "Ouverte", draft: "Brouillon", merged: "Fusionnée", closed: "Fermée" },
      reviews: { approved: "Approuvée", changes_requested: "Modifications demandées" },
      checks: "Vérifications",
      seeChecks: "Voir les vérifications",
      noChecks: "Aucune pour l’instant.",
      checkStates: { failed: "en échec", pending: "en cours", passed: "réussie", skipped: "ignorée" },
      tally: {
        failed: (checks) => `${count(checks, "vérification")} en échec`,
        pending: (checks) => `${count(checks, "vérification")} en cours`,
        passed: (checks) => count(checks, "vérification réussie", "vérifications réussies"),
        skipped: (checks) => count(checks, "vérification ignorée", "vérifications ignorées"),
      },
      comments: "Commentaires",
      commentCount: (comments) => count(comments, "commentaire"),
      refresh: "Actualiser",
      onForge: (forge) => `Ouvrir sur ${forge}`,
    },

    finish: {
      title: (run) => `Terminer « ${run} » ?`,
      verb: "Terminer",
      discardVerb: "Abandonner et terminer",
      loses: "Ceci n’existe nulle part ailleurs, et sera perdu pour de bon :",
      unsentComments: (comments) =>
        `Vous n’avez pas envoyé votre revue, de ${count(comments, "commentaire")}.`,
      archives: "La séance est archivée. Ses shells et ses aperçus prennent fin.",
      removes: (path) => `Le worktree ${path} est supprimé.`,
      rebuildable: (names, more) =>
        `Ses dépendances et ses caches partent avec lui : ${names}${more > 0 ? ` et ${count(more, "autre")}` : ""}.`,
      shared: "Le worktree et sa branche sont conservés, car une autre séance y travaille.",
      noWorktree: "Son dossier et sa branche restent tels quels.",
      deletes: (branch) =>
        `La branche ${branch} est supprimée, car il ne lui reste aucun commit à fusionner.`,
      keeps: (branch) => `La branche ${branch} est conservée, avec ses commits.`,
      teardown: "Lancer d’abord le nettoyage :",
      noTeardown: "Aucun nettoyage ne sera lancé.",
      done: "Terminé",
      leave: "Retour à l’accueil",
    },

    prompts: {
      draft: (files) =>
        `Rédige un message de commit pour les modifications non validées de ces fichiers, dans le style et la langue du journal de ce dépôt. Ne valide rien. Réponds par le message seul.\n\n${files}`,
      resolve: (base, files) =>
        `Cette branche est en conflit avec \`${base}\` dans ces fichiers :\n\n${files}\n\nValide ton travail s’il le faut, puis fusionne \`${base}\` dans cette branche. Résous les conflits en gardant l’intention des deux côtés, vérifie le résultat, et valide la fusion. Ne modifie pas \`${base}\`, et ne pousse rien.`,
      complete: (operation) =>
        `Un git ${operation} est en cours dans ce dossier. Résous les éventuels conflits en gardant l’intention des deux côtés, vérifie le résultat, et termine-le. Ne pousse rien.`,
      rejected: (output) =>
        `L’envoi de cette branche a été refusé avec la sortie ci-dessous. Si la branche distante a des commits qui manquent à celle-ci, fusionne-les. Sinon, dis-moi la cause. Ne pousse rien.\n\n${output}`,
      hook: (hook, output) =>
        `Le hook ${hook} a échoué avec la sortie ci-dessous. Corrige la cause, sans contourner le hook.\n\n${output}`,
      check: (log) =>
        `Cette vérification de la pull request a échoué. Trouve la cause et corrige-la.\n\n${log}`,
      comment: (comment) =>
        `Ce commentaire a été laissé sur la pull request. Prends-le en compte dans le code, ou dis-moi pourquoi non.\n\n${comment}`,
    },
  },

  diskUse: {
    title: "Worktrees sur le disque",
    none: "Il n’y a aucun worktree.",
    noRun: "sans séance",
    measuring: "Mesure en cours…",
    total: (worktrees, size) => `${bytes(size)} dans ${count(worktrees, "worktree")}.`,
    howToFree: "Terminer une séance, dans Modifications, supprime son worktree.",
  },
};
