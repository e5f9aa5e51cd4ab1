// biome-ignore-all lint/a11y/useFocusableInteractive: the focus stays in the field
// biome-ignore-all lint/a11y/useKeyWithClickEvents: and so do the keys

import "./palette.css";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isComposing } from "../browser/keys";
import { navigate, PLACES, placeAddress, runAddress } from "../browser/routing";
import { Dialog } from "../design/Dialog";
import { showManual } from "../manual/Help";
import { lineId, MENU_ID, MenuFrame, moved } from "../menus/Menu";
import type { Project } from "../protocol";
import { useService } from "../service/context";
import type { Service } from "../service/Service";
import { usePolled } from "../service/useLookup";
import { LANGUAGES, type Language, language, switchLanguage, t } from "../wording";
import { folderName, holdsAll } from "../wording/format";

const ENTRIES_SHOWN = 40;

interface Entry {
  kind: keyof typeof t.palette.kinds;
  name: string;
  detail?: string;
  /** An address, or something to do. */
  target: string | (() => void);
}

function entriesFor({ runList, withTilde }: Service, text: string, projects: Project[]): Entry[] {
  const all: Entry[] = [
    ...(runList.value?.runs ?? []).map(
      (run): Entry => ({
        kind: "run",
        name: folderName(run.cwd),
        detail: run.title,
        target: runAddress(run),
      }),
    ),
    ...PLACES.map((place): Entry => ({ kind: "screen", name: t.places[place], target: placeAddress(place) })),
    { kind: "action", name: t.manual.title, target: showManual },
    ...Object.entries(LANGUAGES)
      .filter(([code]) => code !== language)
      .map(
        ([code, name]): Entry => ({ kind: "action", name, target: () => switchLanguage(code as Language) }),
      ),
    ...projects
      .filter(({ cwd }) => cwd)
      .map(
        ({ cwd }): Entry => ({
          kind: "project",
          name: folderName(cwd),
          detail: withTilde(cwd),
          target: placeAddress("projects", { cwd }),
        }),
      ),
  ];
  const found = all
    .filter((entry) => holdsAll(`${entry.name} ${entry.detail ?? ""}`, text))
    .slice(0, ENTRIES_SHOWN);
  const search: Entry = {
    kind: "action",
    name: t.palette.searchFor(text),
    target: placeAddress("search", { q: text }),
  };
  return text ? [...found, search] : found;
}

export function Palette({ onClose }: { onClose(): void }): JSX.Element {
  const [text, setText] = useState("");
  const [place, setPlace] = useState(0);
  const field = useRef<HTMLInputElement>(null);
  const projects = usePolled({ type: "list_projects" }).value?.projects ?? [];
  const entries = entriesFor(useService(), text.trim(), projects);
  const index = Math.min(place, entries.length - 1);
  useLayoutEffect(() => field.current?.focus(), []);

  function choose({ target }: Entry): void {
    onClose();
    if (typeof target === "string") navigate(target);
    else target();
  }

  function obeyKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const next = moved(entries, index, event.key);
    if (next) setPlace(entries.indexOf(next));
    else if (event.key === "Enter") choose(entries[index] as Entry);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title={t.palette.title} shape="palette" onClose={onClose}>
      <input
        ref={field}
        class="field"
        role="combobox"
        aria-label={t.palette.title}
        aria-expanded="true"
        aria-controls={MENU_ID}
        aria-activedescendant={lineId(index)}
        placeholder={t.palette.placeholder}
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => {
          setText(event.currentTarget.value);
          setPlace(0);
        }}
        onKeyDown={obeyKey}
      />
      <MenuFrame role="listbox" label={t.palette.title} selection={index} note="">
        {entries.map((entry, line) => (
          <div
            key={line}
            id={lineId(line)}
            role="option"
            aria-selected={line === index}
            onClick={() => choose(entry)}
          >
            <span class="about ellipsis">
              {entry.name} <span class="muted">{entry.detail}</span>
            </span>
            <span class="small muted">{t.palette.kinds[entry.kind]}</span>
          </div>
        ))}
      </MenuFrame>
    </Dialog>
  );
}
