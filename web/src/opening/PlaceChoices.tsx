import type { JSX } from "preact";
import { Segments } from "../design/Segments";
import { t } from "../wording";
import type { Choices } from "./RunChoices";

interface Props {
  inRepository: boolean;
  choices: Choices;
  onChange(choices: Choices): void;
}

/** Which interface a run has, and where it works. */
export function PlaceChoices({ inRepository, choices, onChange }: Props): JSX.Element {
  const words = t.worktrees;
  const inWorktree = typeof choices.worktree === "string";
  return (
    <>
      <span class="muted">{words.interface}</span>
      <Segments
        label={words.interface}
        segments={[
          { value: false, ...words.page },
          { value: true, ...words.terminal },
        ]}
        chosen={choices.terminal ?? false}
        onPick={(terminal) => onChange({ ...choices, terminal })}
      />
      {(inRepository || inWorktree) && (
        <>
          <span class="muted">{words.place}</span>
          <div class="actions">
            <Segments
              label={words.place}
              segments={[
                { value: false, ...words.here },
                { value: true, ...words.fresh },
              ]}
              chosen={inWorktree}
              onPick={(fresh) => onChange({ ...choices, worktree: fresh ? "" : undefined })}
            />
            {inWorktree && (
              <input
                class="field branch"
                aria-label={words.branch}
                placeholder={words.branchExample}
                required
                autocapitalize="off"
                autocomplete="off"
                spellcheck={false}
                value={choices.worktree ?? ""}
                onInput={(event) => onChange({ ...choices, worktree: event.currentTarget.value.trim() })}
              />
            )}
          </div>
        </>
      )}
    </>
  );
}
