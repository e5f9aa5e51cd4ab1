import type { settings as english } from "../en/settings";

export const settings: typeof english = {
  serviceSettings: {
    title: "Sur tous les appareils",
    max_sessions: {
      name: "Éveillées à la fois",
      hint: "Au-delà, la séance au repos depuis le plus longtemps s’endort, ou le nouveau message attend une place.",
    },
    idle_timeout: {
      name: "Mise en veille après",
      hint: "Une séance que personne ne regarde et qui n’a rien à faire s’endort. Un message la réveille.",
    },
    request_timeout: {
      name: "Refus d’une demande après",
      hint: "Une demande restée sans réponse est refusée. Une séance éveillée garde l’ancien délai jusqu’à son prochain réveil.",
    },
    continue_after_limit: {
      name: "Reprendre après une limite d’usage",
      hint: "Une séance qui atteint une limite d’usage reprend d’elle-même à la remise à zéro, sauf si ses propres limites en décident autrement.",
    },
    runs: "séances",
    minutes: "min",
    overridden: "Fixé au lancement du service par",
    keptIn: "Conservés dans",
    save: "Enregistrer",
    saved: "Enregistré",
  },

  preferences: {
    browser: "Dans ce navigateur",
    theme: "Thème",
    themes: { system: "Système", light: "Clair", dark: "Sombre" },
  },
};
