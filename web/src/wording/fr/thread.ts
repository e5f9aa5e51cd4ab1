import type { thread as english } from "../en/thread";
import { glossary, withoutMcpPrefix } from "../terms";
import { bytes, count, duration, formats } from "./figures";

const toolNames = glossary({
  AskUserQuestion: "Question",
  EnterPlanMode: "Mode Plan",
  ExitPlanMode: "Plan",
  Subagent: "Sous-agent",
  Task: "Agent",
  TaskCreate: "Nouvelle tâche",
  TaskUpdate: "Tâche",
  TodoWrite: "Tâches",
});

export const thread: typeof english = {
  thread: {
    label: "Conversation",
    earlier: "Afficher ce qui précède",
    later: "Afficher la suite",
    toEnd: "Aller à la fin",
    reasoning: "Raisonnement",
    images: (images) => count(images, "image"),
    replacedUnknown: "Ceci a remplacé un fichier existant, dont l’ancien texte ne peut pas être affiché.",
    fates: { added: "nouveau", deleted: "supprimé", moved: "déplacé" },
    emptyFile: "Vide",
    lines: (lines) => count(lines, "ligne"),
    unchangedLines: (lines) => count(lines, "ligne inchangée", "lignes inchangées"),
    moreLines: (lines) => `Afficher la suite (encore ${count(lines, "ligne")})`,
    readWhole: { input: "Lire toute l’entrée", result: "Lire tout le résultat" },
    brief: (type) => (type ? `Consigne pour ${type}` : "Consigne"),
    track: (description) => `Piste : ${description}`,
    unanswered: "Sans réponse",
    toolName: (tool) => withoutMcpPrefix(toolNames(tool)),
    new: "Nouveau",
    scheduled: "Planifié",
    steered: "Envoyé pendant le tour",
    chores: {
      read: (files) => count(files, "fichier lu", "fichiers lus"),
      search: (searches) => count(searches, "recherche"),
      fetch: (pages) => count(pages, "page consultée", "pages consultées"),
      task: (updates) => count(updates, "mise à jour de tâche", "mises à jour de tâches"),
    },
    turn: {
      took: (seconds) => duration(Math.max(seconds, 0.1)),
      ended: (moment) => `Terminé le ${moment}`,
      cost: (dollars) => (dollars < 0.01 ? `< ${formats.dollars(0.01)}` : formats.dollars(dollars)),
      costHint: "Estimation de l’agent pour ce tour, aux prix de l’API",
      changed: (files) => count(files, "fichier modifié", "fichiers modifiés"),
      byTask: "Réveillé par une tâche de fond :",
      byTimer: "Réveillé par une minuterie :",
    },
    progress: {
      asking: "vous attend",
      running: "en cours",
      done: "fait",
      failed: "erreur",
      denied: "non exécuté",
      interrupted: "interrompu",
      unfinished: "sans résultat",
      ended: "terminé",
    },
    rewind: "Dupliquer ou rembobiner ici",
  },

  output: {
    none: "Aucune sortie.",
    start: "Début",
    previous: "Partie précédente",
    next: "Partie suivante",
    end: "Fin",
    position: "Position",
    place: (read, size) => `${bytes(read)} sur ${bytes(size)}`,
    save: "Enregistrer dans un fichier",
    exit: (code) => `code ${code}`,
  },

  images: {
    attached: "Images jointes",
    nth: (place) => `Image ${place}`,
    remove: (place) => `Retirer l’image ${place}`,
    enlarge: "Agrandir",
    lost: "Cette image ne peut pas être affichée.",
    tooLarge: (name, size, most) => `${name} pèse ${bytes(size)}, au-delà de la limite de ${bytes(most)}`,
    damaged: (name) => `${name} n’est pas une image lisible`,
    tooMany: (most) => `un message accepte ${bytes(most)} d’images au plus`,
    notKept: "le navigateur ne l’a pas conservée ; joignez-la de nouveau",
  },

  notices: {
    cleared: "Conversation effacée. La session précédente reste dans son projet.",
    hook: (name) => `Hook ${name}`,
    hookFailed: (name) => `Échec du hook ${name}`,
    attached: (name) => `Pièce jointe : ${name}`,
    interrupted: "Interrompu",
    compacted: "Conversation compactée",
    damaged: "Une ligne abîmée de la transcription a été ignorée.",
    spendingCap: "Arrêt ici : la séance a atteint son plafond de dépense.",
    afterError: "La séance continue : envoyez un message pour réessayer.",
    cliSaid: (text, agent) => `${agent} a répondu : ${text}`,
    noCredentials: [
      "**Claude Code n’a pas d’identifiants utilisables.** Établi ne gère aucune connexion à Anthropic. Pour " +
        "utiliser une clé d’API, ajoutez-la à `~/.claude/settings.json` sur la machine où tourne Établi :",
      '```\n{ "env": { "ANTHROPIC_API_KEY": "votre clé" } }\n```',
      "Arrêtez ensuite cette séance et reprenez-la. Les identifiants configurés avec `claude` dans un terminal " +
        "servent aussi, selon [les conditions d’Anthropic](https://code.claude.com/docs/en/legal-and-compliance).",
    ].join("\n\n"),
    timerFired: (prompt) => `Une minuterie a sonné : ${prompt}`,
  },

  activity: {
    starting: "Démarrage",
    requesting: () => "Requête en cours",
    thinking: (tokens) => (tokens ? `Réflexion, ${count(Number(tokens), "jeton")}` : "Réflexion"),
    writing: () => "Rédaction",
    tools: () => "Appel d’outils",
    working: () => "Au travail",
    compacting: () => "Compactage de la conversation",
    retrying: (cause) => `Nouvel essai après une erreur de l’API : ${cause}`,
  },

  decisions: {
    answers: {
      allow: "Autorisé",
      always: "Toujours autorisé",
      deny: "Refusé",
      expired: "Refusé faute de réponse",
      keyboard: "Réglé dans le terminal",
    },
    answered: "Répondu",
    from: (device) => (device === "etabli" ? "ligne de commande" : device),
    quoted: (words) => `« ${words} »`,
  },
};
