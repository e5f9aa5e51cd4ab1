import type { JSX } from "preact";
import { LANGUAGES, type Language, language, switchLanguage, t } from "../wording";
import { Segments } from "./Segments";

export function LanguageSwitch(): JSX.Element {
  const segments = Object.entries(LANGUAGES).map(([value, name]) => ({ value: value as Language, name }));
  return <Segments label={t.common.language} segments={segments} chosen={language} onPick={switchLanguage} />;
}
