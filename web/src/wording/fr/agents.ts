import type { agents as english } from "../en/agents";
import { de } from "./figures";

export const agents: typeof english = {
  agents: {
    hint: "Un fil, avec des cartes pour les outils et les demandes",
    missing: "non installé",
    noSandbox: "sans bac à sable",
    isMissing: (agent, machine) => `${agent} n’est pas installé sur ${machine ?? "cette machine"}.`,
    installsNone:
      "Établi n’installe aucun agent et ne vous connecte à aucun. Dans un terminal de cette machine :",
    noProgram: (program) => `Sa commande dans config.toml nomme ${program}, qui est introuvable.`,
    notOffered: "Ajoutez-le au config.toml de cette machine, ou choisissez un autre agent.",
    onlyHere: (agents) =>
      `Aucune autre machine joignable n’a à la fois ce dépôt et ${agents} : la séance reste ici.`,
    install: "Installation",
    signIn: "Connexion",
    notSignedIn: (agent) => `${agent} n’est connecté à aucun compte.`,
    signInThere: (machine) =>
      `Établi ne gère aucune connexion. Connectez-vous depuis un terminal de ${machine ?? "la machine où il tourne"}, puis arrêtez cette séance et reprenez-la.`,
    ownModel: (agent) => `Laissé aux réglages ${de(agent)}`,
    otherModel: "Un autre modèle…",
    otherModelHint: "Tel que l’agent l’écrit. Ses modèles figurent ici dès qu’une de ses séances a démarré.",
    modelOf: (agent) => `Un modèle pour ${agent}`,
    modelName: "Nom du modèle",
    caveats: {
      may_not_ask: (agent) =>
        `Établi ne peut pas obliger ${agent} à demander. Il peut lancer des commandes et modifier des fichiers sans demande, dans tous les modes.`,
      unasked: (agent, what) => `${agent} demande d’abord, sauf pour ${what}.`,
    },
    mayNotAsk: "peut ne pas demander",
    label: "Agent",
  },
};
