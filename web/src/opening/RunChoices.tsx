import { AppWindow, Cpu, Gauge, GitBranch, ShieldCheck, SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import { modesFor } from "../design/ModePicker";
import type { Presets } from "../protocol";
import { wouldHave } from "../service/capabilities";
import { t } from "../wording";
import { modelName } from "../wording/format";
import { Chip, type Option } from "./Chip";
import type { Choices } from "./choices";
import { LimitsChip } from "./LimitsChip";
import { SandboxChip } from "./SandboxChip";

interface Props {
  presets: Presets | undefined;
  inRepository: boolean;
  /** Whether the choices serve many runs, which cannot share a named branch. */
  repeats?: boolean;
  choices: Choices;
  onPick(choices: Choices): void;
}

const optionsOf = (wording: Record<string, Omit<Option, "value">>): Option[] =>
  Object.entries(wording).map(([value, words]) => ({ value, ...words }));

/** Where the preset mode comes from, if the settings name one. */
export function modeOrigin(presets: Presets | undefined): string | undefined {
  if (!presets?.mode_source) return undefined;
  const source = t.presets.sources[presets.mode_source];
  return presets.refused_mode ? t.presets.refusedMode(presets.refused_mode, source) : t.presets.from(source);
}

export function RunChoices({ presets, inRepository, repeats, choices, onPick }: Props): JSX.Element {
  const words = t.newRun;
  const modes = modesFor(choices);
  const presetMode = modes.find((mode) => mode === presets?.mode) ?? "default";
  const fromSettings = {
    value: "",
    name: t.presets.settingsModel(presets?.model ? modelName(presets.model) : t.presets.defaultModel),
    face: presets?.model ? undefined : words.defaultModel,
    hint: presets?.model_source ? t.presets.from(t.presets.sources[presets.model_source]) : t.presets.noModel,
  };
  const efforts = Object.entries(words.efforts).map(([value, name]) => ({
    value,
    name,
    face: words.effortIs(name),
    hint: words.effortHint,
  }));
  const place = typeof choices.worktree === "string" ? "named" : choices.new_worktree ? "fresh" : "here";
  return (
    <>
      <Chip
        icon={choices.terminal ? SquareTerminal : AppWindow}
        label={words.agent}
        options={optionsOf(words.agents).filter(
          ({ value }) => !choices.sandbox || wouldHave({ terminal: value === "terminal" }, "sandbox"),
        )}
        chosen={choices.terminal ? "terminal" : "page"}
        isChanged={Boolean(choices.terminal)}
        onPick={(agent) => onPick({ terminal: agent === "terminal" })}
      />
      <Chip
        icon={Cpu}
        label={t.presets.model}
        options={[fromSettings, ...optionsOf(t.presets.models)]}
        chosen={choices.model ?? ""}
        isChanged={Boolean(choices.model)}
        onPick={(model) => onPick({ model: model || null })}
      />
      <Chip
        icon={Gauge}
        label={words.effort}
        options={[{ value: "", ...words.usualEffort }, ...efforts]}
        chosen={choices.effort ?? ""}
        isChanged={Boolean(choices.effort)}
        onPick={(effort) => onPick({ effort: (effort || null) as Choices["effort"] })}
      />
      <Chip
        icon={ShieldCheck}
        label={t.presets.mode}
        options={modes.map((value) => ({ value, ...t.modes[value] }))}
        chosen={choices.mode ?? presetMode}
        isChanged={(choices.mode ?? presetMode) !== presetMode}
        onPick={(mode) => onPick({ mode: mode as Choices["mode"] })}
      />
      <SandboxChip choices={choices} onPick={onPick} />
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
