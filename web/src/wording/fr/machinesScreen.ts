import type { machinesScreen as english } from "../en/machinesScreen";
import { glossary } from "../terms";

export const machinesScreen: typeof english = {
  machines: {
    about: "Des ordinateurs joints par ssh. Leurs séances continuent quand celui-ci est éteint.",
    add: "Ajouter une machine",
    states: { connected: "Connectée", connecting: "Connexion", unreachable: "Injoignable" },
    since: (moment) => `depuis le ${moment}`,
    version: (version) => `Établi ${version}`,
    awake: (awake, most) => `${awake} ${awake < 2 ? "séance éveillée" : "séances éveillées"} sur ${most}`,
    steps: {
      looking: "Recherche d’Établi…",
      packing: "Préparation de cette version…",
      copying: "Copie sur la machine…",
      installing: "Installation…",
      starting: "Démarrage de son service…",
    },
    lacks: (features) => `Il manque à sa version : ${features}.`,
    features: glossary({
      agents: "les autres agents",
      groups: "comparaison de séances",
      listing: "séances durables",
      review: "relecture des modifications",
      branches: "commits et fusions",
      files: "explorateur de fichiers",
      shells: "shells",
      previews: "aperçus",
      schedules: "planning",
      sandbox: "bac à sable",
    }),
    older: (version) => `Son Établi est plus ancien que la version ${version} d’ici.`,
    upgradeYours: (program) => `Mettez ${program} à jour, puis lancez-y « etabli reload ».`,
    retry: "Réessayer",
    more: (name) => `Autres actions pour ${name}`,
    upgrade: "Mettre à jour",
    upgradeTitle: (name) => `Mettre à jour Établi sur ${name} ?`,
    upgradeWhy: (version) =>
      `La version ${version} est copiée d’ici, et le service y redémarre. Ses séances continuent.`,
    remove: "Retirer",
    removeTitle: (name) => `Retirer ${name} ?`,
    removeHeld: (held) =>
      held === 1
        ? "Le message ou la réponse qui l’attend ne sera pas remis."
        : `Les ${held} messages ou réponses qui l’attendent ne seront pas remis.`,
    removeWhy:
      "Ses séances et son planning continuent, et rien n’y est supprimé. Ils quittent vos listes jusqu’à ce que vous l’ajoutiez de nouveau.",
  },

  addMachine: {
    how: "Établi se connecte avec votre ssh : vos clés, vos rebonds et votre configuration s’appliquent. Il ne peut pas saisir de mot de passe.",
    destination: "Destination",
    destinationHint: "Ce que vous tapez après ssh",
    destinationExample: "moi@bureau.example.org",
    name: "Nom",
    nameHint: "Son nom dans les listes et les commandes",
    more: "Autres options",
    sshConfig: "Configuration ssh",
    sshConfigHint: "Un fichier de cette machine, à la place de ~/.ssh/config",
    program: "Programme",
    programHint: "Le chemin d’etabli là-bas, s’il n’est pas trouvé",
    submit: "Ajouter",
    install: "Y installer Établi",
    installWhy: (version) =>
      `La version ${version} est copiée d’ici dans le dossier de ce compte. Il y faut Python, mais pas d’administrateur.`,
  },
};
