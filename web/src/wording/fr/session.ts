import type { session as english } from "../en/session";

export const session: typeof english = {
  bar: {
    home: "Toutes les séances",
    mode: "Mode d’autorisation",
    switchTo: (mode) => `Passer en mode ${mode}`,
    resumed: "reprise",
    forked: "copie",
    rewound: "revenue en arrière",
    autoScroll: "Défilement automatique",
    autoScrollHint: "Défilement automatique : rester à la fin",
    followLive: "Suivre en direct",
    followLiveHint: "Suivre en direct : déplier l’outil ou la piste en cours",
    replay: "Relecture",
    replayHint: "Relire la transcription",
    stop: "Arrêter",
    stopHint: "Mettre fin à cette séance. Sa conversation est conservée",
    agent: "Agent",
    mayNotAsk: "peut ne pas demander",
  },

  refusal: {
    about: (subject) => `${subject}.`,
    unread: "Lecture impossible tant que le service est absent. Ceci s’affichera dès son retour.",
  },

  beginning: {
    title: "Sur quoi travaillons-nous ?",
    running: (agent) => `${agent} est dans`,
    where: (agent) => `${agent} démarrera dans`,
  },

  ending: {
    label: "Fin de la séance",
    gone: "Cette séance n’existe plus",
    reasons: {
      stopped: () => "Cette séance a été arrêtée",
      idle: () => "Cette séance a été arrêtée faute d’activité",
      shutdown: () => "Cette séance a été arrêtée avec le service",
      moved: () => "Cette session est passée dans une autre séance",
      rewound: () => "Cette séance a été rembobinée dans une autre",
      exited: (agent) => `${agent} a été quitté depuis son terminal`,
      cli_not_started: (agent) => `${agent} n’a pas démarré`,
      cli_died: (agent) => `${agent} s’est arrêté brutalement`,
      worker_died: () => "Le processus de cette séance s’est arrêté brutalement",
    },
    killed: "L’arrêt a dû être forcé.",
    kept: "La conversation est conservée, et peut reprendre ici.",
    nothingKept: "Aucune conversation n’a été enregistrée.",
    unsent: "Jamais envoyé. La reprise le remet dans la zone de saisie :",
    keptUnsent: "Pas envoyé, et gardé pour la reprise :",
    resume: "Reprendre",
  },
};
