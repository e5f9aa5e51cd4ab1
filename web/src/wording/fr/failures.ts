import type { Sentences } from "../en/failures";
import { count } from "./figures";

export const failures: { failures: Sentences } = {
  failures: {
    offline: (machine) => `Non envoyé : ${machine || "le service"} est injoignable. Réessayez à son retour.`,
    too_old: (machine) =>
      `L’Établi de ${machine} est trop ancien pour cela. Mettez-le à jour dans Réglages, sous Machines.`,
    bad_token: () => "Ce navigateur n’est pas connecté.",
    revoked: () => "Cet appareil a été déconnecté depuis un autre. Appairez-le de nouveau pour revenir.",
    bad_version: () => "Cette page n’est plus à jour. Rechargez-la.",
    bad_message: (why) => `Le service n’a pas compris : ${why}.`,
    limit: (which) => `Limite dépassée : ${which}.`,
    folder_empty: () => "Saisissez ou collez le chemin d’un dossier.",
    folder_missing: (path) => `Le dossier ${path} n’existe pas.`,
    folder_is_file: (path) => `${path} est un fichier, pas un dossier.`,
    folder_unreadable: (path) => `Le dossier ${path} est illisible.`,
    file_missing: (path) => `Il n’y a pas de fichier ${path}.`,
    file_outside: (path) => `${path} est hors du dossier de la séance.`,
    file_secret: (path) => `${path} n’est pas affiché, car son nom est celui d’un secret.`,
    file_ignored: (path) => `${path} n’est pas affiché, car git l’ignore.`,
    file_unreadable: (why) => `Le fichier est illisible : ${why}.`,
    untrusted: (path) => `${path} peut modifier ce que fait l’agent, et demande votre accord.`,
    not_agreed: () => "Une commande de .etabli.toml est nouvelle ou a changé, et demande votre accord.",
    no_setup: () => "Cette séance n’a pas de préparation.",
    setup_refused: (why) => `La préparation n’a pas été lancée : ${why}.`,
    bad_project_file: (why) => `Le fichier .etabli.toml est inutilisable : ${why}.`,
    too_many_runs: (most) =>
      `La limite de ${count(Number(most), "séance")} en cours est atteinte. Arrêtez-en une.`,
    shutting_down: () => "Le service s’arrête ou se recharge. Réessayez dans un instant.",
    state_unwritable: (why) => `Établi ne peut pas écrire dans son dossier d’état : ${why}.`,
    no_sandbox: (why) => `La séance ne peut pas être mise en bac à sable : ${why}.`,
    worker_not_started: (why) => `Le processus de la séance n’a pas démarré : ${why}.`,
    unknown_run: () => "Cette séance n’existe plus.",
    run_ended: () => "Cette séance est terminée.",
    run_archived: () => "Cette séance est archivée. Sortez-la des archives pour continuer.",
    run_replaced: () => "Cette séance continue à une autre adresse.",
    record_damaged: (file) =>
      `La fiche de cette séance, ${file}, est abîmée ou d’une version plus récente. Sa session reste dans l’historique.`,
    session_in_use: () =>
      "Une autre séance, éveillée, a la même session. Continuez-y, ou mettez-la en veille.",
    bad_file: (why) => `Le fichier est refusé : ${why}.`,
    bad_choice: (why) => `Ce choix est refusé : ${why}.`,
    over_budget: () => "La séance a atteint son plafond de dépense. Relevez-le pour continuer.",
    bad_rule: (why) => `La règle est refusée : ${why}.`,
    no_answer: () =>
      "Le processus de la séance n’a pas répondu. S’il se rétablit, l’action peut encore aboutir.",
    worker_hung: () => "Le processus de la séance ne répond pas : rien n’a été fait.",
    other_version: () => "Une autre version d’Établi a lancé cette séance. Arrêtez-la et reprenez-la.",
    unknown_session: (session) => `Il n’y a pas de transcription pour la session ${session}.`,
    session_elsewhere: (pid) =>
      `Un autre Claude Code (processus ${pid}) tient cette session, et un seul peut y écrire.`,
    unreadable: (why) => `La transcription est illisible : ${why}.`,
    unknown_item: () => "La transcription ne contient pas encore ceci. Réessayez dans un instant.",
    unknown_track: () => "La piste de ce sous-agent n’a pas été conservée.",
    no_output: () => "La sortie de cette commande n’existe plus.",
    no_dialog: () => "La machine du service n’a pas de boîte de dialogue à afficher.",
    reader_failed: () => "Le processus qui lit les fichiers n’a pas répondu. Réessayez.",
    index_failed: (why) => `L’index de l’historique est inutilisable : ${why}.`,
    not_renamed: (why) => `La session n’a pas été renommée : ${why}.`,
    not_ours: (pid) => `Le processus ${pid} n’existe plus, ou n’est pas un outil d’une séance de ce service.`,
    not_removed: (why) => `Le fichier de registre n’a pas été supprimé : ${why}.`,
    empty_message: () => "Le message est vide.",
    bad_image: (why) => `L’image est refusée : ${why}.`,
    already_sent: () => "Trop tard : ce message a déjà quitté la file, tel quel.",
    unknown_request: () => "Cette séance n’a jamais eu cette demande.",
    bad_answer: (why) => `La réponse ne convient pas à la demande : ${why}.`,
    mode_refused: (why) => `Claude Code a refusé ce mode : ${why}`,
    cli_refused: (why) => `Claude Code a refusé : ${why}`,
    unknown_agent: (name) => `Il n’y a pas d’agent « ${name} » sur cette machine.`,
    agent_missing: (why) => `L’agent ne peut pas démarrer : ${why}.`,
    agent_cannot: (what) => `L’agent ne peut pas ${what}.`,
    agent_refused: (why) => `L’agent a refusé : ${why}`,
    cancelled: () => "Cela a été annulé.",
    no_terminal: () => "Cette séance n’est pas dans un terminal.",
    only_in_terminal: () => "Cela ne peut se faire que dans le terminal.",
    no_shell: (why) => `Le shell est inutilisable : ${why}.`,
    shell_ended: () => "Ce shell est terminé.",
    foreign_run: (run) =>
      `Elle annonce la séance ${run}, qui est à une autre machine. Archivez-la là-bas, puis reconnectez la machine.`,
    no_preview: (why) => `Il n’y a pas d’aperçu : ${why}.`,
    keys_failed: (why) => `Le terminal ne l’a pas pris : ${why}.`,
    no_worktree: (why) => `Aucun worktree n’a été créé : ${why}.`,
    worktree_kept: (why) => `Le worktree n’a pas été supprimé : ${why}.`,
    worktree_has_work: () => "Son contenu a changé depuis cette liste. Fermez ceci, et regardez de nouveau.",
    repository_busy: () => "Une autre opération écrit dans ce dépôt. Attendez-la, ou arrêtez-la.",
    job_running: () => "Cette séance a une opération en cours. Attendez-la, ou arrêtez-la.",
    unknown_job: () => "Cette opération n’est plus conservée.",
    job_refused: (why) => `Rien n’a été modifié : ${why}.`,
    in_the_way: (why) => `Rien n’a été modifié, car ${why} :`,
    conflict: (base) => `Rien n’a été modifié, car ces fichiers sont en conflit avec ${base} :`,
    hook_failed: (hook) => `Le hook ${hook} a échoué, et git s’est arrêté là.`,
    push_rejected: (why) => `L’envoi a été rejeté, et rien n’a été forcé : ${why}.`,
    job_failed: (why) => `Cela n’a pas abouti : ${why}.`,
    job_stopped: () => "Opération arrêtée avant la fin. Vous pouvez la relancer sans risque.",
    job_lost: () => "L’opération a été tuée avant la fin. Vous pouvez la relancer sans risque.",
    teardown_failed: (status) =>
      `La commande teardown s’est terminée avec le code ${status}, et le worktree est conservé.`,
    forge_failed: (why) => `La forge n’a pas pu être interrogée : ${why}.`,
    not_trusted: (why) => `Le dossier n’a pas été marqué comme fiable : ${why}.`,
    bad_code: () => "Le code d’appairage est faux, déjà utilisé ou expiré. Créez-en un autre.",
    too_many_attempts: () => "Trop de codes étaient faux. Attendez une minute, ou créez-en un autre.",
    no_changes: (why) => `Les modifications sont illisibles : ${why}.`,
    not_reverted: (why) => `Rien n’a été modifié : ${why}.`,
    undo_clashes: (files) =>
      `Rien n’a été annulé : les mêmes lignes ont été modifiées depuis, dans ${files}.`,
    bad_group: (why) => `Le groupe de séances est refusé : ${why}.`,
    not_kept: (why) => `La séance n’a pas été retenue, et rien n’a changé : ${why}.`,
    no_review: (why) => `Il n’y a rien à relire : ${why}.`,
    no_findings: (why) => `Il n’y a pas de remarques à prendre : ${why}.`,
    not_rewound: (why) => `Rien n’a été rembobiné : ${why}.`,
    bad_destination: (host) =>
      `${host} n’est pas une destination ssh. Donnez un hôte de votre configuration ssh, ou UTILISATEUR@HÔTE.`,
    no_ssh: () =>
      "La commande ssh est introuvable sur la machine du service. Installez-y le client d’OpenSSH.",
    ssh_config_bad: (why) =>
      `ssh ne peut pas utiliser sa configuration tant que ceci n’est pas corrigé : ${why}.`,
    host_unknown: (host) =>
      `Aucun hôte ne s’appelle ${host}. Vérifiez ce nom, votre configuration ssh et votre réseau.`,
    host_silent: (host) =>
      `${host} ne répond pas. Vérifiez que la machine est allumée, que sshd y tourne, et votre réseau.`,
    host_key_unknown: (host) =>
      `La clé d’hôte de ${host} est inconnue. Connectez-vous une fois avec ssh, et vérifiez-la avant de l’accepter.`,
    host_key_changed: (host) =>
      `La clé d’hôte de ${host} a changé : c’est peut-être une autre machine. Si vous savez pourquoi, retirez l’ancienne clé avec ssh-keygen -R.`,
    key_refused: (host) =>
      `${host} n’accepte aucune de vos clés. Vérifiez le nom d’utilisateur, ou ajoutez une clé avec ssh-copy-id.`,
    key_locked: (host) =>
      `La clé pour ${host} demande sa phrase secrète. Ajoutez-la avec ssh-add à un agent que le service peut joindre.`,
    ssh_failed: (why) => `La connexion a échoué. Essayez-la avec ssh dans un terminal : ${why}.`,
    shell_stuck: (host) =>
      `Le shell de ${host} n’exécute aucune commande. Empêchez ses fichiers de démarrage d’attendre ou de quitter.`,
    not_installed: (host) =>
      `Établi est introuvable sur ${host}. Installez-y cette version, ou donnez le chemin de la vôtre.`,
    program_missing: (path) =>
      `Cette machine n’a pas de programme ${path}. Corrigez le chemin, ou laissez-le vide.`,
    not_our_program: (path) =>
      `Établi ne remplace pas ${path}, qu’il n’a pas installé. Mettez-le à jour sur place, ou ajoutez la machine sans programme.`,
    machine_too_old: (host) =>
      `L’Établi de ${host} est trop ancien pour être joint. Installez cette version à côté.`,
    machine_is_newer: (host) =>
      `${host} a un Établi plus récent que celui-ci. Mettez plutôt cette machine-ci à jour.`,
    machine_not_started: (why) =>
      `Établi n’a pas démarré sur cette machine. Lancez-y etabli doctor : ${why}.`,
    machine_stopped: (host) =>
      `Le service de ${host} a été arrêté. Démarrez-le là-bas, ou reconnectez-vous pour le démarrer d’ici.`,
    no_python: (host) => `${host} n’a pas Python 3.11 ou plus récent. Installez-le, puis réessayez.`,
    no_packages: (why) =>
      `Cette machine diffère de celle du service : son pip doit pouvoir joindre un index de paquets. ${why}.`,
    machine_disk_full: (host) => `Le disque de ${host} est plein. Libérez-y de la place, puis réessayez.`,
    install_failed: (why) => `L’installation n’a pas abouti, et peut être relancée sans risque : ${why}.`,
    no_credentials_there: (host) =>
      `Claude Code n’a pas d’identifiants sur ${host}. Définissez-y ANTHROPIC_API_KEY sous « env » dans son settings.json.`,
    unknown_schedule: () => "Cette planification n’existe plus.",
    bad_schedule: (why) => `La planification est refusée : ${why}.`,
    schedule_damaged: (file) =>
      `Le fichier de cette planification, ${file}, est abîmé ou d’une version plus récente.`,
    schedule_spent: (cap) =>
      `Cette planification a atteint son plafond de ${cap.replace(".", ",")} $. Relevez-le pour continuer.`,
    still_working: () => "Le déclenchement précédent était encore en cours.",
    still_waiting: () => "La séance attendait votre réponse.",
    queue_held: () =>
      "La séance était retenue par une file en pause, une limite d’usage ou son propre plafond.",
    not_delivered: () =>
      "Le service a été arrêté pendant l’envoi du message, qui n’est peut-être pas arrivé.",
    unknown_machine: (name) => `Aucune machine ne s’appelle ${name}.`,
    machine_exists: (name) => `Une machine s’appelle déjà ${name}. Choisissez un autre nom.`,
    bad_machine: (why) => `La machine est refusée : ${why}.`,
    machine_busy: (name) => `${name} est en cours d’ajout ou de mise à jour. Attendez la fin.`,
    machine_unreachable: (name) => `${name} est injoignable. Établi continue d’essayer.`,
    link_lost: (name) =>
      `La liaison avec ${name} a été coupée. Vérifiez le réseau, et que la machine est allumée.`,
    link_stalled: (name) =>
      `${name} ne répond pas. Vérifiez le réseau, et que la machine n’est pas en veille.`,
    link_garbled: (why) => `La liaison a été rompue, car ${why}. Lancez « etabli doctor » sur cette machine.`,
    machine_refused: (name) => `Le service de ${name} refuse celui-ci. Lancez-y « etabli reload ».`,
    machine_said: (what) => `L’autre machine a refusé : ${what}`,
    hub_only: () => "Cela ne peut pas se faire sur une autre machine.",
    unknown_device: () => "Cet appareil n’est plus appairé.",
    not_notified: (why) => `Aucune notification n’est partie : ${why}.`,
    reload_refused: (why) => `Le service n’a pas été rechargé : ${why}`,
    bad_settings: (why) => `Les réglages sont inutilisables : ${why}`,
    internal: (what) => `Établi a rencontré une erreur interne : ${what}`,
  },
};
