import { ChevronDown, ChevronUp } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { preferences } from "../browser/storage";
import { IconButton } from "../design/buttons";
import { t } from "../wording";

export interface Tab {
  name: string;
  /** Stays readable while the card is folded. */
  figure?: string;
  content: ComponentChildren;
}

const STEPS = new Map([
  ["ArrowLeft", -1],
  ["ArrowRight", 1],
]);

/** Only the open tab's content is drawn, and so only it asks the service for anything. */
export function TabCard({ name, tabs }: { name: string; tabs: Tab[] }): JSX.Element | null {
  const [chosen, setChosen] = useState("");
  const [folded, setFolded] = useState(() => preferences.load<boolean>(`folded.${name}`) ?? false);
  const id = useId();
  const open = tabs.find((tab) => tab.name === chosen) ?? tabs[0];
  if (!open) return null;

  function fold(value: boolean): void {
    setFolded(value);
    preferences.save(`folded.${name}`, value || undefined);
  }

  function choose(tab: Tab): void {
    setChosen(tab.name);
    fold(false);
  }

  function obeyKey(event: KeyboardEvent, index: number): void {
    const step = STEPS.get(event.key);
    if (!step) return;
    const next = (index + step + tabs.length) % tabs.length;
    choose(tabs[next] as Tab);
    document.getElementById(`${id}-${next}`)?.focus();
  }

  return (
    <section class="tab-card card">
      <header>
        <div role="tablist">
          {tabs.map((tab, index) => (
            <button
              key={tab.name}
              id={`${id}-${index}`}
              type="button"
              role="tab"
              class="flex-row"
              aria-selected={tab === open}
              tabIndex={tab === open ? 0 : -1}
              onClick={() => choose(tab)}
              onKeyDown={(event) => obeyKey(event, index)}
            >
              {tab.name} {tab.figure && <span class="tag">{tab.figure}</span>}
            </button>
          ))}
        </div>
        <IconButton
          icon={folded ? ChevronDown : ChevronUp}
          label={folded ? t.panel.unfold : t.panel.fold}
          onClick={() => fold(!folded)}
        />
      </header>
      {!folded && (
        <div role="tabpanel" class="stack" aria-labelledby={`${id}-${tabs.indexOf(open)}`} tabIndex={0}>
          {open.content}
        </div>
      )}
    </section>
  );
}
