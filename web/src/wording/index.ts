import { preferences } from "../browser/storage";
import { en } from "./en";

export type Catalogue = typeof en;

/** Each language's name, in that language. */
export const LANGUAGES = { en: "English", fr: "Français" };
export type Language = keyof typeof LANGUAGES;

export const language = ([preferences.load<string>("language") ?? "", ...navigator.languages]
  .map((tag) => tag.toLowerCase().split("-")[0] ?? "")
  .find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en") as Language;

/** Every word that the page says. */
export let t: Catalogue = en;

/** Called before anything is drawn. */
export async function loadWording(): Promise<void> {
  if (language === "fr") t = (await import("./fr")).fr;
  document.documentElement.lang = language;
}

/** Reloads the page, which loses nothing. So no component has to follow a change of language. */
export function switchLanguage(to: Language): void {
  preferences.save("language", to);
  location.reload();
}
