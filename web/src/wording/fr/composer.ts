import type { composer as english } from "../en/composer";
import { count, number } from "./figures";

export const composer: typeof english = {
  menus: {
    files: "Fichiers",
    commands: "Commandes",
    noFile:
      "Aucun fichier. Les fichiers ignorés et les secrets sont écartés, mais tout chemin peut être saisi.",
    moreFiles: "Il y en a d’autres. Continuez à taper pour affiner.",
    noCommand: "Aucune commande ne correspond.",
    starting: (agent) => `${agent} dresse la liste de ses commandes…`,
  },

  composer: {
    message: "Message",
    yourMessage: "Votre message",
    hint: (agent) => `Écrivez à ${agent}. @ pour les fichiers, / pour les commandes, ! pour un shell`,
    shortHint: (agent) => `Écrivez à ${agent}`,
    hintWhileWorking: "Ajouter à la file",
    send: "Envoyer",
    sendHint: "Envoyer (Entrée). Maj+Entrée va à la ligne",
    interrupt: "Interrompre",
    interruptHint:
      "Mettre fin à ce tour et arrêter les sous-agents. Ce qui est écrit est gardé (deux fois Échap)",
    tooLong: (characters) => `un message compte ${number(characters)} caractères au plus`,
    hintToSteer: "Guider ce tour, ou ajouter à la file",
    steer: "Guider",
    steerHint: "L’agent le lit pendant ce tour, dès que l’outil en cours a fini",
    queue: "En file",
    queueHint: "Il partira à la fin de ce tour",
    later: "Envoyer plus tard",
    laterHint: "L’envoyer plus tard, ou le répéter régulièrement",
    escapeAgain: "Encore Échap pour interrompre",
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
    steering: "guide",
    typed: "brouillon",
    uploading: "envoi en cours",
    hints: {
      queued: "Il partira après ceux qui le précèdent",
      steering: "L’agent le lit dès que l’outil en cours a fini",
      typed: "Tapé dans le terminal et jamais envoyé. Il revient dans la zone de saisie au réveil",
    },
    steer: "Guider avec ce message",
    steerHint: "Guider : le faire lire à l’agent pendant ce tour",
    paused: "File en pause.",
    why: {
      error: "Le dernier tour a fini sur une erreur.",
      limited: "Une limite d’usage est atteinte.",
      over_budget: "Le plafond de dépense est atteint.",
      ended: "La séance s’est arrêtée avant d’y arriver.",
      restarted: "Après un redémarrage, rien ne part sans votre accord.",
    },
    goOn: "Relancer",
    goOnHint: "Envoyer les messages en attente, l’un après l’autre",
  },

  files: {
    attach: "Joindre des images ou des fichiers",
    attachFiles: "Joindre des fichiers",
    attached: "Pièces jointes",
    drop: "Déposez des images ou des fichiers pour les joindre",
    count: (attachments) => count(attachments, "pièce jointe", "pièces jointes"),
    remove: (name) => `Retirer ${name}`,
    unreadable: (name) => `${name} est illisible, ou est un dossier`,
    tooMany: (most) => `un message accepte ${number(most)} fichiers au plus`,
  },

  model: {
    label: "Modèle",
    byDefault: "Par défaut",
    preset: "Selon les réglages",
    inUse: (model) => `Modèle utilisé : ${model}`,
    unconfirmed: (agent) => `${agent} confirme le modèle à votre prochain message`,
    locked: "Dans cette séance, tapez /model ou /effort pour en changer",
  },

  effort: {
    label: "Effort",
    hint: "À quel point le modèle réfléchit",
    preset: "Selon les réglages",
    levels: { low: "Faible", medium: "Moyen", high: "Élevé", xhigh: "Très élevé", max: "Maximal" },
  },

  bang: {
    run: "Lancer",
    explanation: "Lancée dans un shell. L’agent reçoit la sortie.",
    subject: "Votre commande",
    running: "Commandes en cours",
    show: "Voir la sortie",
    cancel: "Annuler la commande",
    unsent: "Non envoyée",
  },
};
