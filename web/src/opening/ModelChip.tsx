import { Cpu } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { NameDialog } from "../design/NameDialog";
import type { Presets } from "../protocol";
import { useService } from "../service/context";
import { knownModels } from "../service/models";
import { agentTitle, isDefaultAgent } from "../wording/agents";
import { modelName } from "../wording/format";
import { t } from "../wording/newRun";
import { Chip, type Option, optionsOf } from "./Chip";
import type { Choices } from "./choices";

// The option for typing a name. Its leading space keeps it from clashing with a model's name.
const TYPED = " typed";
const MODEL_CHARS = 200;

interface Props {
  choices: Choices;
  presets: Presets | undefined;
  /** In place of "Model", where a form has several. */
  label?: string;
  onPick(choices: Choices): void;
}

function fromSettings(presets: Presets | undefined): Option {
  return {
    value: "",
    name: t.presets.settingsModel(presets?.model ? modelName(presets.model) : t.presets.defaultModel),
    face: presets?.model ? undefined : t.newRun.defaultModel,
    hint: presets?.model_source ? t.presets.from(t.presets.sources[presets.model_source]) : t.presets.noModel,
  };
}

/** Another agent's models are those that one of its runs last listed, and any other can be typed. */
export function ModelChip({
  choices: { agent, model },
  presets,
  label = t.presets.model,
  onPick,
}: Props): JSX.Element {
  const listed = knownModels(useService(), agent).value;
  const [isTyping, setTyping] = useState(false);
  const words = t.agents;
  const options: Option[] = isDefaultAgent(agent)
    ? [fromSettings(presets), ...optionsOf(t.presets.models)]
    : [
        { value: "", name: t.newRun.defaultModel, hint: words.ownModel(agentTitle(agent)) },
        ...listed.map(({ value, name, description }) => ({ value, name, hint: description || value })),
      ];
  if (model && options.every(({ value }) => value !== model))
    options.push({ value: model, name: model, hint: model });
  if (!isDefaultAgent(agent))
    options.push({ value: TYPED, name: words.otherModel, hint: words.otherModelHint });
  return (
    <>
      <Chip
        icon={Cpu}
        {...{ label, options }}
        chosen={model ?? ""}
        isChanged={Boolean(model)}
        onPick={(value) => (value === TYPED ? setTyping(true) : onPick({ model: value || null }))}
      />
      {isTyping && (
        <NameDialog
          title={words.modelOf(agentTitle(agent))}
          attempt={label}
          label={words.modelName}
          hint={words.otherModelHint}
          name={model ?? ""}
          maxLength={MODEL_CHARS}
          rename={async (name) => onPick({ model: name.trim() })}
          onClose={() => setTyping(false)}
        />
      )}
    </>
  );
}
