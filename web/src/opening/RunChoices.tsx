import { Gauge, GitBranch, ShieldCheck } from "lucide-preact";
import type { JSX } from "preact";
import { modesFor } from "../design/ModePicker";
import type { Presets } from "../protocol";
import { useOffer } from "../service/agents";
import { wouldHave } from "../service/capabilities";
import { t } from "../wording";
import { AgentChip } from "./AgentChip";
import { Chip, optionsOf } from "./Chip";
import { type Choices, useWouldHave } from "./choices";
import { LimitsChip } from "./LimitsChip";
import { ModelChip } from "./ModelChip";
import { SandboxChip } from "./SandboxChip";

interface Props {
  presets: Presets | undefined;
  inRepository: boolean;
  /** Whether the choices serve many runs, which cannot share a named branch. */
  repeats?: boolean;
  choices: Choices;
  onPick(choices: Choices): void;
}

/** Where the preset mode comes from, if the settings name one. */
export function modeOrigin(presets: Presets | undefined): string | undefined {
  if (!presets?.mode_source) return undefined;
  const source = t.presets.sources[presets.mode_source];
  return presets.refused_mode ? t.presets.refusedMode(presets.refused_mode, source) : t.presets.from(source);
}

export function RunChoices({ presets, inRepository, repeats, choices, onPick }: Props): JSX.Element {
  const words = t.newRun;
  const has = useWouldHave(choices);
  const modes = modesFor({ ...choices, modes: useOffer(choices.agent)?.modes });
  // With its agent, since another folder can bring another one, to which this choice would mean nothing.
  const pickOwn = (picked: Choices): void => onPick({ ...picked, agent: choices.agent ?? null });
  const presetMode = modes.find((mode) => mode === presets?.mode) ?? "default";
  const efforts = Object.entries(words.efforts).map(([value, name]) => ({
    value,
    name,
    face: words.effortIs(name),
    hint: words.effortHint,
  }));
  const place = typeof choices.worktree === "string" ? "named" : choices.new_worktree ? "fresh" : "here";
  return (
    <>
      <AgentChip choices={choices} onPick={onPick} />
      {has("models") && <ModelChip choices={choices} presets={presets} onPick={pickOwn} />}
      {(has("effort") || choices.effort) && (
        <Chip
          icon={Gauge}
          label={words.effort}
          options={[{ value: "", ...words.usualEffort }, ...efforts]}
          chosen={choices.effort ?? ""}
          isChanged={Boolean(choices.effort)}
          onPick={(effort) => pickOwn({ effort: (effort || null) as Choices["effort"] })}
        />
      )}
      <Chip
        icon={ShieldCheck}
        label={t.presets.mode}
        options={modes.map((value) => ({ value, ...t.modes[value] }))}
        chosen={choices.mode ?? presetMode}
        isChanged={(choices.mode ?? presetMode) !== presetMode}
        onPick={(mode) => pickOwn({ mode: mode as Choices["mode"] })}
      />
      {/* One that was chosen stays in sight, so that it can be given up. */}
      {(choices.sandbox || wouldHave({ agent: choices.agent }, "sandbox")) && (
        <SandboxChip choices={choices} onPick={onPick} />
      )}
      <LimitsChip choices={choices} onPick={onPick} />
      {inRepository && (
        <Chip
          icon={GitBranch}
          label={words.place}
          options={optionsOf(words.places).filter(({ value }) => !repeats || value !== "named")}
          chosen={place}
          isChanged={place !== "here"}
          onPick={(place) =>
            onPick({ new_worktree: place === "fresh", worktree: place === "named" ? "" : null })
          }
        />
      )}
    </>
  );
}
