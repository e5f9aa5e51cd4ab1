import type { filesPane as english } from "../en/filesPane";
import { number } from "./figures";

export const filesPane: typeof english = {
  filesPane: {
    tree: "Fichiers de la séance",
    search: "Chercher un fichier",
    matches: "Fichiers trouvés",
    noMatch: "Aucun fichier ne correspond.",
    moreMatches: "Il y en a d’autres. Précisez le nom.",
    showMore: "Afficher la suite",
    tooMany: "Cherchez les autres",
    emptyFolder: "Rien à afficher",
    choose: "Choisissez un fichier",
    leftOut: "Les secrets et ce que git ignore sont omis. Un chemin de la conversation s’ouvre aussi ici.",
    toTree: "Tous les fichiers",
    copyPath: "Copier le chemin",
    form: "Affichage",
    rendered: "Rendu",
    source: "Source",
    cut: (characters) => `… ${number(characters)} ${characters > 1 ? "caractères" : "caractère"} de plus`,
    goToLine: "Aller à la ligne",
    line: "Ligne",
    emptyFile: "Ce fichier est vide",
    binary: "Pas d’aperçu pour ce fichier",
    brokenImage: "Cette image ne peut pas être affichée",
    missing: "Introuvable",
    notShown: "Non affiché ici",
    openIn: (editor) => `Ouvrir dans ${editor}`,
    editor: "Votre éditeur",
    preferEditor: "Y ouvrir les chemins de la conversation",
    preferEditorHint: "Un clic avec Ctrl ou ⌘ fait l’inverse",
  },
};
