import type { panel as english } from "../en/panel";
import { glossary } from "../terms";
import { compact, de, delay, formats } from "./figures";

export const panel: typeof english = {
  panel: {
    title: "Détails",
    hint: "Tâches, commandes en arrière-plan, contexte et ressources",
    fold: "Replier",
    unfold: "Déplier",
    rules: "Règles",
    resources: "Ressources",
    commands: "Arrière-plan",
    timers: "Minuteries",
    repeats: "se répète",
  },

  tasks: {
    title: "Tâches",
    status: glossary({
      pending: "à faire",
      in_progress: "en cours",
      completed: "faite",
      deleted: "supprimée",
    }),
  },

  context: {
    title: "Contexte",
    unknown: (agent) => `Il sera mesuré à la prochaine réponse ${de(agent)}.`,
    used: (tokens) => `${compact(tokens)} ${tokens < 2 ? "jeton" : "jetons"} au dernier tour`,
    usedOf: (tokens, window) => `${compact(tokens)} jetons sur ${compact(window)}`,
    part: glossary({
      "System prompt": "Instructions système",
      "System tools": "Outils système",
      "MCP tools": "Outils MCP",
      "Custom agents": "Agents personnalisés",
      "Memory files": "Fichiers de mémoire",
      Skills: "Compétences",
    }),
    cost: "Coût à ce stade",
    untold: (agent) => `${agent} n’a pas dit quelle part en est utilisée.`,
    noCost: "inconnu",
    noCostHint: "L’agent n’a pas indiqué ce qu’il a dépensé",
    costHint: "L’estimation de l’agent, aux tarifs de l’API",
    limit: glossary({
      "": "Limite d’usage",
      five_hour: "Limite sur cinq heures",
      seven_day: "Limite hebdomadaire",
      seven_day_opus: "Limite hebdomadaire, Opus",
      seven_day_sonnet: "Limite hebdomadaire, Sonnet",
      overage: "Usage supplémentaire",
    }),
    reached: "atteinte",
    within: "non atteinte",
    resets: (seconds, at) => `Remise à zéro dans ${delay(seconds)} · ${formats.soon(at)}`,
    wasReset: "remise à zéro",
  },
};
