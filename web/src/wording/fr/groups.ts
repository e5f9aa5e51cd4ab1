import type { groups as english } from "../en/groups";
import { count, de, number } from "./figures";

export const groups: typeof english = {
  comparing: {
    commentsFor: (run) => `Commentaires pour ${run}`,
    files: "Leurs modifications",
    none: "Aucune séance de ce groupe n’est dans la liste",
    noneWhy: "Elles sont archivées, et leurs conversations sont dans l’historique.",
    nothingYet: "Aucune séance n’a encore modifié de fichier",
    open: "Conversation",
    answer: "Dernière réponse",
    unknownCost: "coût inconnu",
    fileCount: (files) => (files ? count(files, "fichier") : "Aucun fichier modifié"),
    more: (files) => count(files, "autre fichier non listé", "autres fichiers non listés"),
    unchanged: "Non modifié",
    sameAs: (run) => `Identique à ${run}`,
    sameInAll: "identique partout",
    changedBy: (some, all) => `${number(some)} sur ${number(all)}`,
    of: (path, run) => `${path}, par ${run}`,
    keep: "Retenir…",
    kept: "Retenue",
    from: (runs, base) => `${count(runs, "séance")} depuis ${base}`,
  },

  keeping: {
    title: (run) => `Retenir le travail ${de(run)} ?`,
    verb: "Retenir",
    mergeVerb: "Retenir et fusionner",
    discardVerb: "Abandonner le reste et retenir",
    discardMergeVerb: "Abandonner le reste et fusionner",
    how: "Qu’en faire",
    ways: { merge: "Fusionner", squash: "En un commit", leave: "Ne pas fusionner" },
    commits: (files) =>
      `Un commit prend ${files === 1 ? "son fichier modifié" : `ses ${number(files)} fichiers modifiés`}.`,
    merges: (branch, base) => `${branch} est fusionnée dans ${base}. Rien n’est poussé.`,
    squashes: (branch, base) => `${branch} entre dans ${base} en un seul commit. Rien n’est poussé.`,
    leaves: "Elle reste telle quelle, par exemple pour une pull request.",
    finishes: (runs) => `Ces séances sont archivées, et leurs worktrees supprimés : ${runs.join(", ")}.`,
    reviewers: (runs) => (runs === 1 ? "La relecture est archivée." : "Les relectures sont archivées."),
    stops: (run) => `${run} travaille encore, et sera arrêté.`,
    save: "Faire un commit des fichiers des autres sur leurs branches, qui restent",
    loses: (run) => `Ceci n’existe que dans le worktree ${de(run)}, et sera perdu pour de bon :`,
    unsentComments: (run) => `Vous n’avez pas envoyé vos commentaires à ${run}.`,
    progress: "Séance retenue",
    underWay: (run) => `Le travail ${de(run)} est en train d’être retenu…`,
    done: (run) => `Le travail ${de(run)} est retenu.`,
    notMerged: (run) => `Le travail ${de(run)} n’a pas été fusionné ; aucune autre séance n’a été touchée.`,
    partly: (run) =>
      `Le travail ${de(run)} est retenu, mais une séance n’a pas pu être terminée. Elle reste dans la liste.`,
    steps: "Étapes",
    kinds: { commit: "Commit", merge_branch: "Fusion", finish: "Fin" },
    skipped: "Non fait.",
  },

  reviewer: {
    ask: "Faire relire…",
    title: (run) => `Faire relire « ${run} »`,
    titleAmong: (run) => `Faire relire le travail ${de(run)}`,
    verb: "Lancer la relecture",
    agent: "Relecteur",
    model: "Modèle du relecteur",
    request: "Ce qu’on lui demande",
    about:
      "Une nouvelle séance reçoit ceci, avec la tâche et le diff. Elle travaille dans le même dossier, en mode Manuel.",
    runTitle: (run) => `Relecture : ${run}`,
    prompt:
      "Relis la modification ci-dessous, qu’un autre agent a faite dans ce dossier. Cherche les bogues, les cas oubliés et le code inutile. Ne modifie aucun fichier. Réponds par tes remarques, les plus graves d’abord, chacune avec son fichier et sa ligne. Si tu ne trouves rien, dis-le.",
    preface:
      "Un autre agent a relu ta modification, et voici ses remarques. Vérifie chacune. Corrige celles qui sont justes, et dis-moi pourquoi tu rejettes les autres.",
    findings: "Remarques",
    reviews: "Relecture de",
    send: (agent) => `Envoyer les remarques à ${agent}`,
    sent: "Remarques envoyées",
  },
};
