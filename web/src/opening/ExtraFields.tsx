import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { t } from "../wording/newRun";

interface FieldProps {
  value: string;
  onChange(value: string): void;
}

export function ExtraFields({
  folders,
  variables,
  takesFolders,
}: Record<"folders" | "variables", FieldProps> & { takesFolders: boolean }): JSX.Element {
  return (
    <div class="extras">
      {/* What was typed stays in sight, so that it can be taken out. */}
      {(takesFolders || folders.value) && <Lines words={t.newRun.extraFolders} {...folders} />}
      <Lines words={t.newRun.variables} {...variables} />
    </div>
  );
}

function Lines({ words, value, onChange }: FieldProps & { words: typeof t.newRun.variables }): JSX.Element {
  const id = useId();
  return (
    <div>
      <label for={id}>{words.name}</label>
      <textarea
        id={id}
        class="field mono"
        rows={2}
        placeholder={words.example}
        aria-describedby={`${id}-hint`}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      <p id={`${id}-hint`} class="small muted">
        {words.hint}
      </p>
    </div>
  );
}
