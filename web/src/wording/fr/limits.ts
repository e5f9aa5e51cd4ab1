import type { limits as english } from "../en/limits";
import { formats } from "./figures";

export const limits: typeof english = {
  limitChoices: {
    about: "Jusqu’où va la séance quand personne ne regarde.",
    budget: "Plafond de dépense",
    budgetHint:
      "En dollars américains, sous-agents compris. Au plafond, la séance s’arrête ; la réponse qui le franchit reste due.",
    noBudget: "Aucun plafond",
    spent: (dollars) => `${formats.dollars(dollars)} dépensés jusqu’ici.`,
    badBudget: "Indiquez un montant supérieur à 0, comme 2,50, ou laissez le champ vide.",
    timeout: "Demandes sans réponse",
    timeoutHint: "Une demande en attente vous est rappelée. Le temps qui passe ne l’autorise jamais.",
    deniedAfter: (seconds) => `Refuser après ${(seconds % 3600 ? formats.delay : formats.span)(seconds)}`,
    never: "Attendre sans limite",
    afterLimit: "À une limite d’usage",
    afterLimitHint: (tries) =>
      `La reprise envoie un message quand la limite est remise à zéro, ${tries} fois au plus.`,
    goesOn: "Reprendre à la remise à zéro",
    waits: "M’attendre",
    usual: (choice) => `${choice} (réglage)`,
    usualUnknown: "Selon les réglages",
    unavailable: "Seul Claude Code le permet, et pas dans un terminal.",
  },
  holdups: {
    spentOf: (spent, cap) => `${formats.dollars(spent)} dépensés sur ${formats.dollars(cap)}.`,
    wasCut: "Son travail a été arrêté, et reprendra quand vous relèverez le plafond.",
    holds: "Les messages attendent que vous releviez le plafond.",
    guessed: (models) => `Claude Code n’a pas de prix pour ${models} : son estimation est comptée.`,
    raise: "Relever le plafond…",
    resets: (moment) => `Remise à zéro : ${formats.soon(moment)}`,
    inTime: (seconds) => `dans ${formats.delay(seconds)}`,
    hasReset: "La limite a été remise à zéro depuis.",
    resetUnknown: "L’agent n’a pas dit quand elle sera remise à zéro.",
    goesOnThen: "La séance reprendra alors d’elle-même.",
    triesAt: (moment) => `La séance réessaiera : ${formats.soon(moment)}.`,
    gaveUp: (tries) => `La séance a renoncé après ${tries} essais.`,
    goOn: "Reprendre à la remise à zéro",
    goOnHint: "Désormais, cette séance reprend d’elle-même quand une limite d’usage est remise à zéro",
    callOff: "Annuler la reprise",
    callOffHint: "Cette fois, ne pas reprendre d’elle-même",
    heldBy: "Ces séances gardent leur place tant qu’elles attendent votre réponse :",
  },
};
