import type { Run } from "../../protocol";
import type { alerts as english } from "../en/alerts";
import { shell } from "./shell";

export const alerts: typeof english = {
  troubles: {
    worker_hung: () => "Le processus de cette séance ne répond pas. Patientez, ou arrêtez-la et reprenez-la.",
    cli_hung: (agent) => `${agent} ne répond pas. Patientez, ou arrêtez la séance et reprenez-la.`,
    other_version: () =>
      "Une autre version d’Établi a lancé cette séance. Arrêtez-la et reprenez-la pour continuer.",
  },

  alerts: {
    mode_refused: (mode, agent) =>
      `${agent} n’a pas démarré en mode ${shell.modes[mode as Run["mode"]].name} : ce modèle ou vos réglages l’excluent.`,
    box_taken: () => "Le prochain message attend que la zone de saisie du terminal soit visible et vide.",
    rewind_not_followed: () =>
      "Le terminal est revenu en arrière, mais Établi ne sait pas à quel message. Envoyez un nouveau message avant de déplacer ou d’arrêter cette session, sinon les tours annulés reviendront.",
    not_stored: (file, agent) =>
      `${agent} n’a pas enregistré une partie de cette conversation, qui manquera à sa reprise. Son disque est peut-être plein. ${
        file ? `Le texte est gardé dans ${file}.` : "Libérez de la place avant d’arrêter cette séance."
      }`,
    images_unwritten: (why) =>
      `Le prochain message attend, car ses images ne peuvent pas être enregistrées pour le terminal (${why}). Libérez de l’espace disque, ou retirez-le.`,
    images_lost: () =>
      "Un message en attente a perdu ses images, et la file est donc en pause. Retirez-le et joignez-les de nouveau, ou continuez sans elles.",
    held_back: (files, agent) =>
      `Une modification de ${files} demande votre accord. ${agent} garde donc ses réglages et ses compétences. Pour en juger, arrêtez cette séance, puis reprenez-la.`,
    forgotten: () =>
      "L’agent a peut-être oublié le début de cette conversation : sa transcription a une lacune qui n’a pas pu être comblée. Libérez de l’espace disque ou arrêtez l’autre séance de la session, puis reprenez-la ou dupliquez-la de nouveau.",
    settings_ignored: (files) =>
      `Claude Code ignore entièrement ${files}, règles de refus comprises. Corrigez ce qui figure entre parenthèses, puis arrêtez et reprenez cette séance.`,
    cli_says: (words, agent) => `${agent} signale : ${words}`,
    not_json: (line, agent) => `${agent} a écrit autre chose que du JSON-RPC. Cela a été ignoré : ${line}`,
    mode_undone: (_, agent) =>
      `${agent} est passé à un mode qu’Établi ne propose pas, et a été remis dans le sien.`,
    no_extra_folders: (_, agent) =>
      `${agent} n’accepte pas d’autres dossiers, et n’a donc reçu que celui de la séance.`,
    effort_dropped: (why) => `L’effort que vous avez choisi n’est pas utilisé : ${why}.`,
    other_folder: (folder) => `Cette session a commencé dans ${folder}, et continue dans un autre dossier.`,
    unknown_message: (type, agent) =>
      `${agent} a envoyé un message inconnu d’Établi (${type}). Il a été ignoré.`,
  },
};
