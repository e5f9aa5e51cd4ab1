import type { panel as english } from "../en/panel";
import { glossary } from "../terms";
import { compact, count, de, delay, formats, span } from "./figures";

export const panel: typeof english = {
  panel: {
    title: "Détails",
    hint: "Tâches, commandes en arrière-plan, contexte et ressources",
    fold: "Replier",
    unfold: "Déplier",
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

  background: {
    title: "Arrière-plan",
    output: "Sortie",
    finished: (commands) => count(commands, "terminée"),
    stoppedCount: (commands) => count(commands, "arrêtée"),
    stop: "Mettre fin à cette commande",
    stopped: "arrêtée",
    ended: "terminée",
    exit: (code) => `code ${code}`,
    port: (port) => `port ${port}`,
    silent: (time) => `muette depuis ${time}`,
    deadline: (seconds) => `encore ${span(seconds)}`,
    deadlineHint: "Claude Code l’arrête ensuite",
  },

  timers: {
    title: "Minuteries",
    count: (timers) => count(timers, "minuterie"),
    firesIn: (seconds) => `dans ${delay(seconds)}`,
    due: "échue",
    repeats: "se répète",
    hint: "L’agent les a réglées. Elles gardent cette séance ouverte, et ne sonnent plus si elle est arrêtée.",
    fired: (prompt) => `Une minuterie a sonné : ${prompt}`,
  },

  context: {
    title: "Contexte",
    unknown: (agent) => `Il sera mesuré à la prochaine réponse ${de(agent)}.`,
    used: (tokens) => `${compact(tokens)} jetons au dernier tour`,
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

  rules: {
    title: "Règles",
    listed: "Règles d’autorisation",
    some: "Ces appels se font sans rien demander.",
    none: "Aucune règle ne dispense un appel de demander.",
    asleep: "Seul Claude Code connaît les règles en vigueur, et cette séance est en veille.",
    wake: "La réveiller et les afficher",
    fresh: "Nouvelle règle",
    scope: "Portée de la règle",
    add: "Ajouter",
    remove: (rule) => `Retirer ${rule}`,
    sources: {
      session: "séance",
      project: "projet",
      shared: "partagée",
      user: "perso",
      managed: "organisation",
      cli: "session",
    },
    scopes: {
      session: "Cette séance, jusqu’à sa veille",
      project: "Ce projet, pour moi",
      shared: "Ce projet, pour tous",
      user: "Tous mes projets",
      managed: "Fixée par votre organisation",
      cli: "Gardée par Claude Code jusqu’à la mise en veille",
    },
  },

  servers: {
    reconnect: "Reconnecter",
    switchOn: "Activer",
    switchOff: "Désactiver",
    switchHint: "Claude Code s’en souvient pour ce projet",
  },

  resources: {
    title: "Ressources",
    none: "Ce dossier n’a ni fichier de mémoire, ni compétence, commande, agent, hook ou serveur MCP.",
    kinds: {
      memory: "Fichiers de mémoire",
      skill: "Compétences",
      command: "Commandes",
      agent: "Agents",
      hook: "Hooks",
      server: "Serveurs MCP",
    },
    sources: {
      managed: "organisation",
      local: "local",
      project: "projet",
      user: "personnel",
      environment: "environnement",
    },
    status: glossary({
      connected: "connecté",
      failed: "en échec",
      pending: "en attente",
      disabled: "désactivé",
      "needs-auth": "à authentifier",
    }),
  },
};
