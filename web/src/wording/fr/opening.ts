import type { opening as english } from "../en/opening";
import { number } from "./figures";

export const opening: typeof english = {
  home: {
    newRun: "Nouvelle séance",
    folder: "Dossier",
    folderExample: "~/projets/appli",
    recent: "Récents",
    latest: "Ou reprendre une session de ce dossier",
    resumeHint: "Reprendre cette session",
    isLive: "en cours",
    open: "Ouvrir",
    stop: (folder) => `Arrêter ${folder}`,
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
    agent: "Agent",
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
    efforts: { low: "Faible", medium: "Moyen", high: "Élevé", xhigh: "Très élevé", max: "Maximal" },
    effortIs: (effort) => `Effort ${effort.toLowerCase()}`,
    effortHint: "À quel point le modèle réfléchit",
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

  opening: {
    consentTitle: "Faire confiance à ce dossier ?",
    consentWhy: "Dès qu’une séance démarre ici, ce qui suit agit avec vos droits et sans rien demander.",
    consentKept:
      "Établi retient votre accord pour ce dossier, et ne le redemande que pour ce qui est nouveau.",
    groups: {
      runs: "Exécute des commandes ou peut détourner le trafic",
      others: "Autres changements",
      allows: "Autorise sans demander",
    },
    detail: "{name} :",
    powers: {
      setup: "Avant le premier message d’un nouveau worktree :",
      teardown: "À la clôture, avant la suppression du worktree :",
      script: "Le bouton {name} :",
      variable: "Variable d’environnement {name} :",
      hook: "Hook {name} :",
      helper: "Programme auxiliaire {name} :",
      server: "Serveur MCP {name} :",
      approval: "Approuve des serveurs MCP ({name}) :",
      directory: "Ouvre un autre dossier à l’agent :",
      mode: "Mode par défaut :",
      sandbox: "Réglage du bac à sable {name} :",
      plugin: "Plugin {name} :",
      marketplace: "Catalogue de plugins {name} :",
      agent: "Agent {name},",
      skill: "Compétence {name},",
      command: "Commande {name},",
      shell: "Utiliser {name} exécute :",
      workflow: "Workflow {name} :",
      schedule: "Message programmé pour {name} :",
      outside: "Montre au modèle un fichier extérieur au projet :",
      setting: "Réglage {name}, qui peut présenter un risque :",
      unreadable: "Est illisible, et peut contenir des hooks ou des serveurs.",
      too_large: "A trop de dossiers pour être parcouru, et peut contenir des compétences ou des agents.",
    },
    agree: "Faire confiance et ouvrir",
    watch: "Observer",
    watchHint: "La suivre ici, en lecture seule",
    fork: "Dupliquer",
    forkHint: "Continuer dans une copie de la conversation",
  },
};
