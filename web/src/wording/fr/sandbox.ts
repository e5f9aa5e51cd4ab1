export const sandbox = {
  sandbox: {
    label: "Bac à sable",
    off: { name: "Sans bac à sable", hint: "Une fois autorisées, les commandes s’exécutent avec vos droits" },
    on: {
      name: "En bac à sable",
      hint: "Les commandes s’exécutent sans demander, et n’écrivent que dans les dossiers de la séance",
    },
    cards: {
      outside: {
        title: "Sortir du bac à sable ?",
        warning:
          "Cet appel agirait hors du bac à sable, avec tous vos droits. Ne l’autorisez que si vous le feriez vous-même.",
      },
      host: {
        title: "Laisser les commandes joindre cet hôte ?",
        warning:
          "Les commandes de la séance pourraient lui envoyer tout ce qu’elles peuvent lire, jusqu’à sa mise en veille.",
      },
      page: {
        title: "Joindre cet hôte, hors du bac à sable ?",
        warning: "La page est lue une seule fois. Son adresse peut contenir tout ce que l’agent a lu.",
      },
    },
  },
};
