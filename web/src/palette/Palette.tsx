import "./palette.css";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isComposing } from "../browser/keys";
import { navigate, PLACES, placeAddress, runAddress } from "../browser/routing";
import { Dialog } from "../design/Dialog";
import { showManual } from "../manual/Help";
import { lineId, MENU_ID, MenuFrame, MenuLine, moved } from "../menus/Menu";
import type { Project } from "../protocol";
import { useHub } from "../service/context";
import { whose } from "../service/groups";
import type { Hub } from "../service/Hub";
import { usePolled } from "../service/useLookup";
import { LANGUAGES, type Language, language, switchLanguage, t } from "../wording";
import { folderName, holdsAll, placeOf, titleOf } from "../wording/format";

const ENTRIES_SHOWN = 40;
const RUNS_OFFERED = 8;

interface Entry {
  kind: keyof typeof t.palette.kinds;
  name: string;
  detail: string;
  /** An address, or something to do. */
  target: string | (() => void);
}

const entryOf = (kind: Entry["kind"], name: string, target: Entry["target"], detail = ""): Entry => ({
  kind,
  name,
  target,
  detail,
});

function entriesFor({ everywhere, withTilde }: Hub, text: string, projects: Project[]): Entry[] {
  const runs = (everywhere.runs.value ?? []).toSorted((a, b) => b.active_at - a.active_at);
  const languages = (Object.keys(LANGUAGES) as Language[]).filter((code) => code !== language);
  const folders = projects.map(({ cwd }) => cwd).filter(Boolean);
  const all = [
    // Before anything is typed, the runs must leave room for the screens.
    ...runs
      .slice(0, text ? undefined : RUNS_OFFERED)
      .map((run) =>
        entryOf(
          "run",
          titleOf(run),
          runAddress(run),
          [whose(run, runs), placeOf(run)].filter(Boolean).join(" · "),
        ),
      ),
    ...PLACES.filter((place) => place !== "compare").map((place) =>
      entryOf("screen", t.places[place], placeAddress(place)),
    ),
    entryOf("action", t.manual.title, showManual),
    ...languages.map((code) => entryOf("action", LANGUAGES[code], () => switchLanguage(code))),
    ...folders.map((cwd) =>
      entryOf("project", folderName(cwd), placeAddress("projects", { cwd }), withTilde(cwd)),
    ),
  ];
  const found = all.filter(({ name, detail }) => holdsAll(`${name} ${detail}`, text)).slice(0, ENTRIES_SHOWN);
  const search = entryOf("action", t.palette.searchFor(text), placeAddress("search", { q: text }));
  return text ? [...found, search] : found;
}

export function Palette({ onClose }: { onClose(): void }): JSX.Element {
  const [text, setText] = useState("");
  const [place, setPlace] = useState(0);
  const field = useRef<HTMLInputElement>(null);
  const projects = usePolled({ type: "list_projects" }).value?.projects ?? [];
  const entries = entriesFor(useHub(), text.trim(), projects);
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
          <MenuLine key={line} index={line} aria-selected={line === index} onClick={() => choose(entry)}>
            <span class="about ellipsis">
              {entry.name} <span class="muted">{entry.detail}</span>
            </span>
            <span class="small muted">{t.palette.kinds[entry.kind]}</span>
          </MenuLine>
        ))}
      </MenuFrame>
    </Dialog>
  );
}
