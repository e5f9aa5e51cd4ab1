import "./opening.css";
import { Folder } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { hasTouchKeyboard } from "../browser/viewport";
import { useRemembered } from "../browser/visits";
import { Button } from "../design/buttons";
import { Fold } from "../design/Fold";
import { useService } from "../service/context";
import { useLookup } from "../service/useLookup";
import { t } from "../wording";
import { folderName } from "../wording/format";
import { LatestSessions } from "./LatestSessions";
import { PlaceChoices } from "./PlaceChoices";
import { type Choices, RunChoices } from "./RunChoices";
import { useBrowse } from "./useBrowse";
import { useOpener } from "./useOpener";
import { Worktrees } from "./Worktrees";

export function OpenForm({ initialFolder }: { initialFolder: string }): JSX.Element {
  const { withTilde } = useService();
  const [folder, setFolder] = useRemembered("folder", initialFolder);
  const [choices, setChoices] = useRemembered<Choices>("choices", {});
  const field = useRef<HTMLInputElement>(null);
  const opener = useOpener();
  const recent = useLookup({ type: "recent_projects" }).value ?? [];
  // With no folder, the answer holds the user's own presets.
  const own = useLookup({ type: "describe_folder", folder: "", powers: false }).value;
  const described = useLookup(folder.trim() ? { type: "describe_folder", folder, powers: false } : undefined);
  const facts = described.value;
  const browse = useBrowse(folder, choose);

  useLayoutEffect(focus, []);

  function focus(): void {
    if (!hasTouchKeyboard()) field.current?.focus({ preventScroll: true });
  }

  function change(text: string): void {
    setFolder(text);
    opener.dismiss();
  }

  function choose(path: string): void {
    change(withTilde(path));
    focus();
  }

  function chooseWorktree(path: string): void {
    setChoices({ ...choices, worktree: undefined });
    choose(path);
  }

  function submit(event: Event): void {
    event.preventDefault();
    opener.open({ folder, ...choices });
  }

  return (
    <div class="open-form card">
      <form class="stack" onSubmit={submit}>
        <div class="folder-row">
          <label for="folder">{t.home.folder}</label>
          <input
            id="folder"
            ref={field}
            class="field"
            value={folder}
            placeholder={t.home.folderExample}
            aria-invalid={opener.folderRefused}
            autocapitalize="off"
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => change(event.currentTarget.value)}
          />
          <Button label={t.browse.start} onClick={browse.start} />
          <Button tone="primary" label={t.home.open} busy={opener.busy} type="submit" />
        </div>
        {opener.obstacle}
        {browse.view}
        <div class="choices">
          {recent.length > 0 && (
            <>
              <span class="muted">{t.home.recent}</span>
              <fieldset class="segments" aria-label={t.home.recent}>
                {recent.map((path) => (
                  <button
                    key={path}
                    type="button"
                    title={path}
                    aria-pressed={path === facts?.path}
                    onClick={() => choose(path)}
                  >
                    <Folder />{" "}
                    <span class="ellipsis">
                      {sharesName(path, recent) ? withTilde(path) : folderName(path)}
                    </span>
                  </button>
                ))}
              </fieldset>
            </>
          )}
          <RunChoices presets={(facts ?? own)?.presets} choices={choices} onChange={setChoices} />
          <PlaceChoices
            inRepository={typeof facts?.worktrees === "number"}
            choices={choices}
            onChange={setChoices}
          />
        </div>
      </form>
      {facts && facts.sessions.length > 0 && (
        <LatestSessions
          sessions={facts.sessions}
          onResume={(resume) => opener.open({ folder: facts.path, resume, ...choices })}
        />
      )}
      {facts?.worktrees ? (
        <div class="latest">
          <Fold label={t.worktrees.list(facts.worktrees)}>
            <Worktrees folder={facts.path} onChoose={chooseWorktree} onChange={described.refresh} />
          </Fold>
        </div>
      ) : null}
    </div>
  );
}

function sharesName(path: string, all: string[]): boolean {
  return all.some((other) => other !== path && folderName(other) === folderName(path));
}
