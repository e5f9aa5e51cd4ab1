/**
 * The keys that move between runs. They work while typing, so they need modifiers that neither a browser nor a
 * keyboard layout takes: Alt+digit changes tabs on Linux, Ctrl+Alt is AltGr, and Option types characters.
 */

const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

export const KEYS = { needed: "U", next: "↓", previous: "↑", back: "L", new: "O", filter: "F" } as const;
export type Shortcut = keyof typeof KEYS;

const ARROWS: Record<string, string> = { ArrowDown: "↓", ArrowUp: "↑" };

export const MODIFIERS = isApple ? "⌃⇧" : "Alt+Shift+";

export const keysOf = (shortcut: Shortcut): string => MODIFIERS + KEYS[shortcut];

export function holdsModifiers({ altKey, ctrlKey, metaKey, shiftKey }: KeyboardEvent): boolean {
  return shiftKey && !metaKey && (isApple ? ctrlKey && !altKey : altKey && !ctrlKey);
}

/** A shortcut, or a run's number. Digits go by their place, as do the letters of a layout that is not Latin. */
export function shortcutOf(event: KeyboardEvent): Shortcut | number | undefined {
  if (!holdsModifiers(event)) return undefined;
  if (/^Digit[1-9]$/.test(event.code)) return Number(event.code.at(-1));
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^Key/, "");
  return (Object.keys(KEYS) as Shortcut[]).find((each) => KEYS[each] === (ARROWS[event.key] ?? letter));
}
