import type { requests as english } from "../en/requests";
import { withoutMcpPrefix } from "../terms";
import { count } from "./figures";

const requestTitles = new Map([
  ["Bash", "Lancer cette commande ?"],
  ["Edit", "Modifier ce fichier ?"],
  ["Read", "Lire ce fichier ?"],
  ["Write", "Écrire ce fichier ?"],
  ["WebFetch", "Charger cette page ?"],
  ["WebSearch", "Chercher ceci sur le web ?"],
]);

const shapes = new Map([
  ["email", "Saisissez une adresse électronique."],
  ["uri", "Saisissez une adresse complète, comme https://example.com."],
  ["date", "Saisissez une date complète."],
  ["date-time", "Saisissez une date et une heure."],
  ["integer", "Saisissez un nombre entier."],
]);

// A bound is shown exactly, never rounded.
const exact = (value: number): string => String(value).replace(".", ",");

export const requests: typeof english = {
  requests: {
    title: (tool, replaces) =>
      replaces ? "Écraser ce fichier ?" : (requestTitles.get(tool) ?? `Utiliser ${withoutMcpPrefix(tool)} ?`),
    patchTitles: {
      added: "Écrire ce fichier ?",
      changed: "Modifier ce fichier ?",
      deleted: "Supprimer ce fichier ?",
      moved: "Déplacer ce fichier ?",
    },
    patchTitle: (files) => `Modifier ces ${files} fichiers ?`,
    announce: (requests) => `${count(requests, "demande")} en attente`,
    fromAgent: (agent) => (agent ? `Sous-agent : ${agent}` : "Sous-agent"),
    noDeadline: "Temps d’attente. Cette demande n’a pas de délai",
    expiry: (time) => `Temps d’attente. À ${time}, la demande est refusée`,
    deniedIn: (time) => `refus dans ${time}`,
    hiddenCharacter: "Un caractère d’ordinaire invisible",
    oldTextHidden:
      "Tout le contenu actuel du fichier sera perdu. Il est trop grand pour être affiché, ou n’est pas du texte UTF-8.",
    renewed: "Le fichier a changé depuis la première demande. Relisez avant de répondre.",
    leadsTo: "Ce chemin suit un lien. Le fichier qui serait écrit est",
    raw: "Appel brut",
    allow: "Autoriser",
    always: "Toujours autoriser…",
    switchesTo: (mode) => `passer en mode ${mode}`,
    deny: "Refuser",
    reason: "Motif",
    otherOptions: "Autres choix de l’agent",
    optionKinds: {
      allow_once: "autorise une fois",
      allow_always: "autorise durablement",
      reject_once: "refuse",
      reject_always: "refuse durablement",
    },
    reasonHint: "Motif (facultatif)",
    reasonAsMessage: "Motif (envoyé ensuite)",
    unsent: (choice) => `Pas encore envoyé : « ${choice} » partira dès le retour du service.`,
    takeBack: "Retirer",
    givenOffline: (choice, subject) =>
      `La réponse « ${choice} », donnée hors ligne${subject && ` pour « ${subject} »`},`,
    tooLate: {
      settled: (answer) => `${answer} a trouvé sa demande déjà réglée. Le fil dit comment.`,
      changed: (answer) => `${answer} est restée sans effet : le fichier a changé. Répondez de nouveau.`,
    },
    undelivered: (answer) => `${answer} n’a pas été remise.`,
    alwaysMeans: "Avec « Toujours » :",
    grants: {
      rule: "ne plus demander pour",
      directory: "donner accès à",
      mode: "passer en mode",
      option: "choisir",
    },
    scopes: {
      session: "pour cette session",
      project: "dans ce projet",
      shared: "dans ce projet, pour tout le monde",
      user: "dans tous vos projets",
    },
  },

  plan: {
    title: "Suivre ce plan ?",
    missing: "L’agent veut quitter le mode Plan, et n’a écrit aucun plan.",
    approve: "Approuver",
    thenIn: "puis",
    nextMode: "Mode après approbation",
    feedback: "Remarques",
    feedbackHint: "Ce qu’il faut changer",
    sendBack: "Renvoyer",
  },

  elicitation: {
    formTitle: "Un serveur MCP vous demande des précisions",
    addressTitle: "Un serveur MCP vous demande de visiter une page",
    formWhy: "Le serveur a écrit ce formulaire, et reçoit vos réponses. N’y mettez ni mot de passe ni clé.",
    addressWhy: "Le serveur a choisi cette adresse. Continuez après avoir fait ce que la page demande.",
    open: "Ouvrir",
    proceed: "Continuer",
    doubts: {
      notWeb: "Ce n’est pas une adresse web : elle n’a donc pas de lien.",
      disguised: "Ce qui précède le @ n’est pas le site. Vérifiez le nom sur le bouton.",
      lookalike:
        "Le nom du site a des lettres qui peuvent en imiter un autre. Vérifiez le nom sur le bouton.",
      unencrypted: "Cette adresse n’est pas chiffrée.",
    },
    required: "obligatoire",
    noChoice: "Choisir…",
    yes: "oui",
    no: "non",
    remark: (label, answer) => `${label} : ${answer}`,
    missing: "Ce champ est obligatoire.",
    malformed: (kind) => shapes.get(kind) ?? "Saisissez un nombre.",
    atLeast: {
      value: (least) => `Saisissez ${exact(least)} ou plus.`,
      length: (least) => `Saisissez au moins ${count(least, "caractère")}.`,
      choices: (least) => `Faites au moins ${least} choix.`,
    },
    atMost: {
      value: (most) => `Saisissez ${exact(most)} ou moins.`,
      length: (most) => `Saisissez au plus ${count(most, "caractère")}.`,
      choices: (most) => `Faites au plus ${most} choix.`,
    },
  },

  question: {
    label: "Question",
    title: (questions) => `Claude a ${questions} questions`,
    steps: "Étapes",
    several: "Un ou plusieurs choix.",
    other: "Autre chose",
    decline: "Ne pas répondre",
    submit: "Valider",
    reopen: "Répondre",
  },
};
