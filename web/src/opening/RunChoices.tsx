import { Gauge, GitBranch, ShieldCheck } from "lucide-preact";
import type { JSX } from "preact";
import { modesFor } from "../design/ModePicker";
import type { Presets, Rival } from "../protocol";
import { useOffer, useOffersOf } from "../service/agents";
import { type Capability, wouldHave } from "../service/capabilities";
import { t } from "../wording/newRun";
import { AgentChip } from "./AgentChip";
import { Chip, optionsOf } from "./Chip";
import { type Choices, useWouldHave } from "./choices";
import { LimitsChip } from "./LimitsChip";
import { ModelChip } from "./ModelChip";
import { SandboxChip } from "./SandboxChip";

interface Props {
  presets: Presets | undefined;
  inRepository: boolean;
  /** Whether a schedule will open many runs with these choices. Those runs could not share a named branch. */
  repeats?: boolean;
  choices: Choices;
  /** The other runs that these choices hold for. */
  rivals?: Rival[];
  onPick(choices: Choices): void;
}

/** Where the preset mode comes from, if the settings name one. */
export function modeOrigin(presets: Presets | undefined): string | undefined {
  if (!presets?.mode_source) return undefined;
  const source = t.presets.sources[presets.mode_source];
  return presets.refused_mode ? t.presets.refusedMode(presets.refused_mode, source) : t.presets.from(source);
}

export function RunChoices(props: Props): JSX.Element {
  const { presets, inRepository, repeats, choices, rivals = [], onPick } = props;
  const words = t.newRun;
  const has = useWouldHave(choices);
  const modes = modesFor({ ...choices, modes: useOffer(choices.agent)?.modes });
  // A model, effort or mode is saved with its agent. Otherwise another folder's remembered agent would inherit it.
  const pickOwn = (picked: Choices): void => onPick({ ...picked, agent: choices.agent ?? null });
  const presetMode = modes.find((mode) => mode === presets?.mode) ?? "default";
  const mode = choices.mode ?? presetMode;
  const others = useOffersOf(rivals);
  const sharedModes = modes.filter(
    (each) => each === mode || others.every(({ modes }) => modes.includes(each)),
  );
  const othersHave = (capability: Capability): boolean =>
    others.every(({ capabilities }) => capabilities.includes(capability));
  const efforts = Object.entries(t.effort.levels).map(([value, name]) => ({
    value,
    name,
    face: words.effortIs(name),
    hint: t.effort.hint,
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
        options={sharedModes.map((value) => ({ value, ...t.modes[value] }))}
        chosen={mode}
        isChanged={mode !== presetMode}
        onPick={(mode) => pickOwn({ mode: mode as Choices["mode"] })}
      />
      {/* One that was chosen stays in sight, so that it can be given up. */}
      {(choices.sandbox || (wouldHave({ agent: choices.agent }, "sandbox") && othersHave("sandbox"))) && (
        <SandboxChip choices={choices} onPick={onPick} />
      )}
      <LimitsChip choices={choices} othersHave={othersHave} onPick={onPick} />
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
