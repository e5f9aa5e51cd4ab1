import type { JSX } from "preact";
import { chooseTheme, THEMES, theme } from "../browser/theme";
import { LanguageSwitch } from "../design/LanguageSwitch";
import { Segments } from "../design/Segments";
import { Heading, Section } from "../screens/layout";
import { useService } from "../service/context";
import { t } from "../wording/history";
import { DiskUse } from "./DiskUse";
import { ServiceSettings } from "./ServiceSettings";

export function SettingsScreen(): JSX.Element {
  const { machine } = useService();
  const themes = THEMES.map((value) => ({ value, name: t.preferences.themes[value] }));
  return (
    <>
      <Heading title={t.places.settings} />
      {!machine && (
        <Section title={t.preferences.browser}>
          <div class="preferences card">
            <div>
              {t.common.language} <LanguageSwitch />
            </div>
            <div>
              {t.preferences.theme}
              <Segments
                label={t.preferences.theme}
                segments={themes}
                chosen={theme.value}
                onPick={chooseTheme}
              />
            </div>
          </div>
        </Section>
      )}
      <ServiceSettings />
      <DiskUse />
    </>
  );
}
