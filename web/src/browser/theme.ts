import { effect, signal } from "@preact/signals";
import { preferences } from "./storage";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export const theme = signal<Theme>("system");

export function chooseTheme(chosen: Theme): void {
  theme.value = chosen;
  preferences.save("theme", chosen);
}

export function followTheme(): void {
  preferences.follow<Theme>("theme", (chosen) => {
    theme.value = chosen ?? "system";
  });
  effect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
}
