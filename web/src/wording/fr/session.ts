import type { session as english } from "../en/session";
import { number } from "./figures";

export const session: typeof english = {
  bar: {
    home: "Toutes les séances",
    mode: "Mode d’autorisation",
    switchTo: (mode) => `Passer en mode ${mode}`,
    model: "Le modèle utilisé",
    modelUnconfirmed: "Claude Code confirme le modèle à votre premier message",
    settingsModel: "Modèle prédéfini",
    resumed: "reprise",
    forked: "copie",
    autoScroll: "Défilement automatique",
    autoScrollHint: "Défilement automatique : rester à la fin",
    followLive: "Suivre en direct",
    followLiveHint: "Suivre en direct : déplier l’outil ou la piste en cours",
    replay: "Relecture",
    replayHint: "Relire la transcription",
    stop: "Arrêter",
    stopHint: "Mettre fin à cette séance. Sa conversation est conservée",
  },

  refusal: {
    about: (subject) => `${subject}.`,
    unread: "Lecture impossible tant que le service est absent. Ceci s’affichera dès son retour.",
  },

  beginning: {
    title: "Sur quoi travaillons-nous ?",
    running: "Claude Code est dans",
    where: "Claude Code démarrera dans",
  },

  menus: {
    files: "Fichiers",
    commands: "Commandes",
    noFile:
      "Aucun fichier. Les fichiers ignorés et les secrets sont écartés, mais tout chemin peut être saisi.",
    moreFiles: "Il y en a d’autres. Continuez à taper pour affiner.",
    noCommand: "Aucune commande ne correspond.",
    starting: "Claude Code dresse la liste de ses commandes…",
  },

  composer: {
    message: "Message",
    yourMessage: "Votre message",
    hint: "Écrivez à Claude. @ pour les fichiers, / pour les commandes",
    shortHint: "Écrivez à Claude",
    hintWhileWorking: "Ajouter à la file",
    send: "Envoyer",
    sendHint: "Envoyer (Entrée). Maj+Entrée va à la ligne",
    interrupt: "Interrompre",
    interruptHint: "Mettre fin à ce tour et arrêter les sous-agents. Ce qui est écrit est gardé",
    tooLong: (characters) => `un message compte ${number(characters)} caractères au plus`,
  },

  queue: {
    label: "File d’attente",
    queued: "en attente",
    unsent: "pas encore envoyé",
    edit: "Modifier",
    editing: "Texte en attente",
    withdraw: "Retirer",
    held: "en cours de modification",
    heldHint: "Il attend que la modification soit enregistrée ou annulée, et les suivants aussi",
    waits: "Il attend pendant que vous le modifiez.",
    heldFor: (time) => `Il attend encore ${time}, sauf si vous écrivez.`,
    notHeld: "Il n’est pas retenu, et peut partir tel qu’il était.",
    saving: "Enregistrer le message en attente",
    withdrawing: "Retirer le message en attente",
    overtaken:
      "Le message a quitté la file sans cette modification. Enregistrer place votre texte dans la zone de saisie.",
  },

  ending: {
    label: "Fin de la séance",
    gone: "Cette séance n’existe plus",
    reasons: {
      stopped: "Cette séance a été arrêtée",
      idle: "Cette séance a été arrêtée faute d’activité",
      shutdown: "Cette séance a été arrêtée avec le service",
      moved: "Cette session est passée dans une autre séance",
      rewound: "Cette séance a été rembobinée dans une autre",
      exited: "Claude Code a été quitté depuis son terminal",
      cli_not_started: "Claude Code n’a pas démarré",
      cli_died: "Claude Code s’est arrêté brutalement",
      worker_died: "Le processus de cette séance s’est arrêté brutalement",
    },
    killed: "L’arrêt a dû être forcé.",
    kept: "La conversation est conservée, et peut reprendre ici.",
    nothingKept: "Aucune conversation n’a été enregistrée.",
    unsent: "Jamais envoyé. La reprise le remet dans la zone de saisie :",
    keptUnsent: "Pas envoyé, et gardé pour la reprise :",
    resume: "Reprendre",
  },
};
