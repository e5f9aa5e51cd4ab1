import type { agents as english } from "../en/agents";

export const agents: typeof english = {
  caveats: {
    may_not_ask: (agent) =>
      `Établi ne peut pas obliger ${agent} à demander. Il peut lancer des commandes et modifier des fichiers sans demande, dans tous les modes.`,
    unasked: (agent, what) => `${agent} demande d’abord, sauf pour ${what}.`,
  },
};
