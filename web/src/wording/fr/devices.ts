import type { devices as english } from "../en/devices";

export const devices: typeof english = {
  notifications: {
    title: "Notifications",
    here: "Sur cet appareil",
    off: "Pour savoir qu’une séance attend, se termine ou échoue quand personne ne regarde.",
    pushed: "Activées, même quand Établi est fermé ici.",
    tabsOnly: "Activées tant qu’un onglet est ouvert. Ce navigateur n’a pas fourni d’abonnement push.",
    unavailable:
      "Il leur faut https ou localhost. Sur un iPhone, ajoutez d’abord cette page à l’écran d’accueil.",
    blocked: "Ce navigateur les bloque. Autorisez-les dans ses réglages pour ce site.",
    turnOn: "Activer",
    turnOff: "Désactiver",
    details: "Y montrer le dossier et la demande",
    command: "Votre propre commande",
    commandSet: "Elle s’exécute sur la machine du service, à chaque notification.",
    commandUnset: "Aucune. Définissez notify_command dans config.toml.",
    test: "Envoyer un essai",
    sent: "Envoyé",
  },

  devices: {
    about: "Ayez des nouvelles de vos séances, et répondez-leur depuis un téléphone.",
    pair: "Appairer un appareil",
    paired: "Appareils appairés",
    none: "Aucun pour l’instant. Un appareil appairé reçoit sa propre clé, que vous pouvez révoquer.",
    thisOne: "celui-ci",
    since: (moment) => `Appairé le ${moment}`,
    seen: (moment) => `vu le ${moment}`,
    connected: "connecté",
    pushed: "notifié",
    rename: "Renommer",
    renameTitle: "Renommer l’appareil",
    name: "Nom",
    nameHint: "Ses prochaines réponses seront consignées sous ce nom.",
    revoke: "Révoquer",
    revokeTitle: (name) => `Révoquer « ${name} » ?`,
    revokeWhy: "Il est déconnecté aussitôt, et ne reçoit plus de notifications. Ses séances continuent.",
    qr: "Code QR de l’adresse d’appairage",
    how: "Scannez ceci avec l’appareil. Ou bien ouvrez-y cette adresse, et saisissez le code.",
    validity: (left) =>
      `Valable une fois, pendant encore ${left} et tant que cette fenêtre reste ouverte. Qui l’utilise peut lancer des commandes en votre nom.`,
    expired: "Ce code a expiré.",
    again: "En créer un autre",
    notPublic:
      "Un téléphone ne peut pas joindre cette adresse. Définissez d’abord public_url (voir « Use Établi from your phone » dans l’aide).",
  },
};
