import { Folder } from "lucide-preact";
import type { ComponentChildren, JSX, RefObject } from "preact";
import { isComposing } from "../browser/keys";
import { Button } from "../design/buttons";
import { useService } from "../service/context";
import { useLookup } from "../service/useLookup";
import { folderName } from "../wording/format";
import { t } from "../wording/newRun";
import { useBrowse } from "./useBrowse";

interface Props {
  field: RefObject<HTMLInputElement | null>;
  folder: string;
  /** The folder as the service understands it. */
  path: string | undefined;
  isRefused: boolean;
  isOpening?: boolean;
  onType(text: string): void;
  onChoose(path: string): void;
  onEnter?(): void;
  /** Without it, the row has no button to open a run. */
  onOpen?(): void;
  /** The choice of the folder's machine. */
  children?: ComponentChildren;
}

export function FolderRow({
  field,
  folder,
  path,
  isRefused,
  isOpening,
  children,
  ...on
}: Props): JSX.Element {
  const { withTilde } = useService();
  const recent = useLookup({ type: "recent_projects" }).value ?? [];
  const browse = useBrowse(folder, on.onChoose);

  function obeyEnter(event: KeyboardEvent): void {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    on.onEnter?.();
  }

  return (
    <div class="where stack">
      <div class="folder-row">
        {children}
        <label class="folder-field">
          <Folder />
          <input
            ref={field}
            class="field"
            aria-label={t.home.folder}
            value={folder}
            placeholder={t.home.folderExample}
            aria-invalid={isRefused}
            autocapitalize="off"
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => on.onType(event.currentTarget.value)}
            onKeyDown={obeyEnter}
          />
        </label>
        <Button tone="quiet" label={t.browse.start} onClick={browse.start} />
        {on.onOpen && (
          <Button label={t.home.open} title={t.newRun.openHint} busy={isOpening} onClick={on.onOpen} />
        )}
      </div>
      {browse.view}
      {recent.length > 0 && (
        <fieldset class="chips recent" aria-label={t.home.recent}>
          <span class="small muted" aria-hidden="true">
            {t.home.recent}
          </span>
          {recent.map((each) => (
            <button
              key={each}
              type="button"
              class="chip"
              title={each}
              aria-pressed={each === path}
              onClick={() => on.onChoose(each)}
            >
              <span class="ellipsis">{sharesName(each, recent) ? withTilde(each) : folderName(each)}</span>
            </button>
          ))}
        </fieldset>
      )}
    </div>
  );
}

function sharesName(path: string, all: string[]): boolean {
  return all.some((other) => other !== path && folderName(other) === folderName(path));
}
