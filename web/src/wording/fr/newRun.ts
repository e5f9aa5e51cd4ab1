import type { newRun as english } from "../en/newRun";
import { count, de, number } from "./figures";

export const newRun: typeof english = {
  home: {
    folder: "Dossier",
    folderExample: "~/projets/appli",
    recent: "Récents",
    latest: "Ou reprendre une session de ce dossier",
    isLive: "en cours",
    open: "Ouvrir",
  },

  runsOn: {
    label: "Machine",
    here: { name: "Cette machine", hint: "Là où tourne ce service" },
    any: {
      name: "Toute machine qui a de la place",
      face: "Toute machine",
      hint: "Parmi les machines qui ont ce dépôt, celle qui a le plus de place.",
    },
    free: (places) => (places ? `${places} ${places > 1 ? "places" : "place"}` : "pleine"),
    away: "injoignable",
    isAway: (machine) => `${machine} est injoignable. Ce que vous écrivez est conservé.`,
    onlyHere: "Aucune autre machine joignable n’a ce dépôt : la séance reste ici.",
    goesTo: (machine, folder, free) =>
      `Irait sur ${machine ?? "cette machine"}, dans ${folder}${free ? "" : ", dès qu’une place est faite"}.`,
  },

  newRun: {
    prompt: "Consigne",
    promptHint: "Que doit faire l’agent ?",
    start: "Lancer",
    startHint: "Lancer une séance avec cette consigne (Entrée)",
    openHint: "Ouvrir une séance ici, sans rien envoyer",
    agents: {
      page: { name: "Claude Code", hint: "Un fil, avec des cartes pour les outils et les demandes" },
      terminal: {
        name: "Claude Code dans un terminal",
        face: "Dans un terminal",
        hint: "L’interface de Claude Code, avec ses dialogues en cartes",
      },
    },
    defaultModel: "Modèle par défaut",
    effort: "Effort",
    usualEffort: { name: "Selon les réglages", face: "Effort", hint: "Laissé aux réglages de l’agent" },
    effortIs: (effort) => `Effort ${effort.toLowerCase()}`,
    modeIs: (mode, origin) => `Mode ${mode} · ${origin}`,
    place: "Travailler dans",
    places: {
      here: { name: "Sur place", hint: "Modifier les fichiers là où ils sont" },
      fresh: {
        name: "Un nouveau worktree",
        face: "Nouveau worktree",
        hint: "Une copie de travail à part, sur une branche nommée d’après la consigne",
      },
      named: {
        name: "Un worktree sur une branche à nommer",
        face: "Worktree sur",
        hint: "Une copie de travail à part, sur une branche nouvelle ou existante",
      },
    },
    more: "Plus d’options",
    moreHint: "Autres répertoires et variables",
    extraFolders: {
      name: "Autres répertoires",
      example: "~/projets/bibliotheque",
      hint: "L’agent peut aussi y travailler. Un par ligne.",
    },
    variables: {
      name: "Variables",
      example: "NOM=valeur",
      hint: "Pour l’agent et ses commandes. Une par ligne. Ce navigateur ne les garde pas.",
    },
    notVariable: (line) => `une variable s’écrit NOM=valeur, et non « ${line} »`,
    base: {
      name: "Base",
      hint: "D’où part la branche, et où elle sera fusionnée",
      from: (name) => `Depuis ${name}`,
      current: (name) => `${name} (actuelle)`,
      currentHint: "Son dernier commit, sans les modifications non validées",
      presentCommit: "ce commit",
      other: "Une autre branche, une étiquette ou un commit…",
      typed: "Partir de",
      example: "Branche, étiquette ou commit",
    },
  },

  presets: {
    model: "Modèle",
    mode: "Mode",
    settingsModel: (model) => `Réglages : ${model}`,
    defaultModel: "par défaut",
    noModel: "Vos réglages ne nomment aucun modèle : Claude Code prend celui de votre compte",
    from: (source) => `D’après ${source}`,
    refusedMode: (mode, source) =>
      `Au lieu de ${mode}, d’après ${source}, qui laisse agir les outils à votre insu`,
    sources: {
      managed: "les réglages de votre organisation",
      local: "les réglages locaux de ce projet",
      project: "les réglages de ce projet",
      user: "vos réglages personnels",
      environment: "l’environnement du service",
    },
    models: {
      opus: { name: "Opus", hint: "Le dernier Opus, pour le travail complexe" },
      sonnet: { name: "Sonnet", hint: "Le dernier Sonnet, pour le travail plus simple" },
      haiku: { name: "Haiku", hint: "Le dernier Haiku, le plus rapide" },
      fable: { name: "Fable", hint: "Le dernier Fable, pour le travail le plus ardu" },
    },
  },

  browse: {
    start: "Parcourir…",
    behind:
      "Une boîte de dialogue s’est ouverte sur la machine du service, peut-être derrière cette fenêtre.",
    hereInstead: "Choisir plutôt ici",
    title: "Choisir un dossier",
    up: "Dossier parent",
    none: "Aucun dossier dans celui-ci.",
    more: (folders) => `${number(folders)} de plus. Saisissez un chemin pour y accéder.`,
    choose: "Choisir ce dossier",
  },

  worktrees: {
    branch: "Branche",
    branchExample: "Branche, nouvelle ou non",
    list: (worktrees) => `${count(worktrees, "worktree")} dans ce dépôt`,
    use: "Choisir ce worktree",
    detached: "Sans branche",
    unmerged: (commits) => `${count(commits, "commit")} à fusionner`,
    unsaved: "travail non validé",
    remove: (name) => `Supprimer ${name}`,
    removeTitle: "Supprimer ce worktree ?",
    removeVerb: "Supprimer",
    discardVerb: "Abandonner et supprimer",
    keeps: (branch) => `La branche ${branch} est conservée, avec tous ses commits.`,
    loses: "Ceci n’est dans aucune branche, et sera perdu pour de bon :",
  },

  rivals: {
    add: "Comparer",
    addAnother: "Ajouter une séance",
    addHint: "Donner aussi la même consigne à un autre agent ou modèle",
    full: (most) => `Une consigne lance ${number(most)} séances au plus`,
    others: "Autres séances de cette consigne",
    run: (place) => `Séance ${place}`,
    agentOf: (place) => `Agent de la séance ${place}`,
    agentHint: "L’agent qui fait le travail",
    modelOf: (place) => `Modèle de la séance ${place}`,
    remove: (place) => `Retirer la séance ${place}`,
    about: (runs) =>
      `${count(runs, "séance")} reçoivent la consigne, chacune dans un nouveau worktree. Chacune est facturée.`,
  },

  keys: {
    title: "Raccourcis",
    hold: (modifiers) => `Maintenez ${modifiers}. Ils marchent aussi pendant la saisie`,
    needed: "Prochaine séance qui vous attend",
    next: "Séance suivante",
    previous: "Séance précédente",
    back: "Retour à la dernière séance",
    new: "Nouvelle séance",
    filter: "Filtrer la liste",
    numbered: "Séance par son numéro",
  },

  agents: {
    hint: "Un fil, avec des cartes pour les outils et les demandes",
    missing: "non installé",
    noSandbox: "sans bac à sable",
    isMissing: (agent, machine) => `${agent} n’est pas installé sur ${machine ?? "cette machine"}.`,
    installsNone:
      "Établi n’installe aucun agent et ne vous connecte à aucun. Dans un terminal de cette machine :",
    noProgram: (program) => `Sa commande dans config.toml nomme ${program}, qui est introuvable.`,
    notOffered: "Ajoutez-le au config.toml de cette machine, ou choisissez un autre agent.",
    onlyHere: (agents) =>
      `Aucune autre machine joignable n’a à la fois ce dépôt et ${agents} : la séance reste ici.`,
    install: "Installation",
    signIn: "Connexion",
    notSignedIn: (agent) => `${agent} n’est connecté à aucun compte.`,
    signInThere: (machine) =>
      `Établi ne gère aucune connexion. Connectez-vous depuis un terminal de ${machine ?? "la machine où il tourne"}, puis arrêtez cette séance et reprenez-la.`,
    ownModel: (agent) => `Laissé aux réglages ${de(agent)}`,
    otherModel: "Un autre modèle…",
    otherModelHint: "Tel que l’agent l’écrit. Ses modèles figurent ici dès qu’une de ses séances a démarré.",
    modelOf: (agent) => `Un modèle pour ${agent}`,
    modelName: "Nom du modèle",
  },
};
