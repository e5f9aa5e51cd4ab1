import { signal } from "@preact/signals";
import { Command } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { IconButton } from "../design/buttons";
import { t } from "../wording";
import { Palette } from "./Palette";

const shown = signal(false);

function toggle(): void {
  shown.value = !shown.value;
}

function obeyKey(event: KeyboardEvent): void {
  if (event.key.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey)
    return;
  event.preventDefault();
  toggle();
}

export function PaletteButton(): JSX.Element {
  return (
    <IconButton
      tone="palette-button"
      icon={Command}
      label={t.palette.title}
      hint={t.palette.hint}
      onClick={toggle}
    />
  );
}

/** The palette is not loaded on demand: the keys that follow Ctrl+K must not land in the message box. */
export function PaletteHost(): JSX.Element | false {
  useLayoutEffect(() => {
    addEventListener("keydown", obeyKey);
    return () => removeEventListener("keydown", obeyKey);
  }, []);
  return shown.value && <Palette onClose={toggle} />;
}
