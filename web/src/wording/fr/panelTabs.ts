import type { panelTabs as english } from "../en/panelTabs";
import { glossary } from "../terms";
import { count, delay, span } from "./figures";

export const panelTabs: typeof english = {
  rules: {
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

  background: {
    output: "Sortie",
    finished: (commands) => count(commands, "terminée"),
    stoppedCount: (commands) => count(commands, "arrêtée"),
    stop: "Mettre fin à cette commande",
    stopped: "arrêtée",
    ended: "terminée",
    silent: (time) => `muette depuis ${time}`,
    deadline: (seconds) => `encore ${span(seconds)}`,
    deadlineHint: "Claude Code l’arrête ensuite",
  },

  timers: {
    firesIn: (seconds) => `dans ${delay(seconds)}`,
    due: "échue",
    hint: "L’agent les a réglées. Elles gardent cette séance ouverte, et ne sonnent plus si elle est arrêtée.",
  },
};
