import type { JSX } from "preact";
import { ModePicker } from "../design/ModePicker";
import { Segments } from "../design/Segments";
import type { Open, Presets } from "../protocol";
import { t } from "../wording";
import { modelName } from "../wording/format";

/** Only what the person picked. The rest is left to their settings. */
export type Choices = Pick<Open, "mode" | "model" | "terminal" | "worktree">;

interface Props {
  presets: Presets | undefined;
  choices: Choices;
  onChange(choices: Choices): void;
}

function modeOrigin(presets: Presets | undefined): string {
  if (!presets?.mode_source) return t.presets.defaultMode;
  const source = t.presets.sources[presets.mode_source];
  return presets.refused_mode ? t.presets.refusedMode(presets.refused_mode, source) : t.presets.from(source);
}

export function RunChoices({ presets, choices, onChange }: Props): JSX.Element {
  const mode = choices.mode ?? presets?.mode ?? "default";
  const fromSettings = {
    value: undefined,
    name: t.presets.settingsModel(presets?.model ? modelName(presets.model) : t.presets.defaultModel),
    hint: presets?.model_source ? t.presets.from(t.presets.sources[presets.model_source]) : t.presets.noModel,
  };
  const models = Object.entries(t.presets.models).map(([value, wording]) => ({ value, ...wording }));
  return (
    <>
      <span class="muted">{t.presets.model}</span>
      <Segments
        label={t.presets.model}
        segments={[fromSettings, ...models]}
        chosen={choices.model ?? undefined}
        onPick={(model) => onChange({ ...choices, model })}
      />
      <span class="muted">{t.presets.mode}</span>
      <div class="actions">
        <ModePicker label={t.bar.mode} mode={mode} onPick={(mode) => onChange({ ...choices, mode })} />
        {mode === presets?.mode && <span class="small muted">{modeOrigin(presets)}</span>}
      </div>
    </>
  );
}
