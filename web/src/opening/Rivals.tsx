import "./rivals.css";
import { Bot, X } from "lucide-preact";
import type { JSX } from "preact";
import { IconButton } from "../design/buttons";
import { DEFAULT_AGENT, type Presets, type Rival } from "../protocol";
import { useAgents, useOffer } from "../service/agents";
import { agentTitle } from "../wording/agents";
import { t } from "../wording/newRun";
import { Chip } from "./Chip";
import { ChosenAgent } from "./ChosenAgent";
import { ModelChip } from "./ModelChip";

interface ChipsProps {
  rival: Rival;
  presets: Presets | undefined;
  labels: { agent: string; model: string };
  onPick(rival: Rival): void;
}

/** The choice of an agent and a model. A rival or a reviewer takes all its other choices from the first run. */
export function RivalChips({ rival, presets, labels, onPick }: ChipsProps): JSX.Element {
  const agent = rival.agent ?? DEFAULT_AGENT;
  const options = (useAgents() ?? []).map(({ name, title, available }) => ({
    value: name,
    name: available ? title : `${title} · ${t.agents.missing}`,
    face: title,
    hint: t.rivals.agentHint,
  }));
  if (options.every(({ value }) => value !== agent))
    options.push({
      value: agent,
      name: agentTitle(agent),
      face: agentTitle(agent),
      hint: t.rivals.agentHint,
    });
  const hasModels = useOffer(agent)?.capabilities.includes("models") ?? true;
  return (
    <>
      <Chip
        icon={Bot}
        label={labels.agent}
        options={options}
        chosen={agent}
        isChanged
        onPick={(picked) => onPick({ agent: picked })}
      />
      {hasModels && (
        <ModelChip
          choices={rival}
          presets={presets}
          label={labels.model}
          onPick={({ model }) => onPick({ agent, model })}
        />
      )}
    </>
  );
}

interface Props {
  rivals: Rival[];
  presets: Presets | undefined;
  /** Whether the machine is still to be chosen. */
  isAnywhere: boolean;
  onChange(rivals: Rival[]): void;
}

/** The other runs that the prompt will start, one to a line. */
export function Rivals({ rivals, presets, isAnywhere, onChange }: Props): JSX.Element {
  const words = t.rivals;

  function remove(index: number, { currentTarget }: MouseEvent): void {
    (currentTarget as Element).closest("form")?.querySelector<HTMLElement>(".add-rival")?.focus();
    onChange(rivals.toSpliced(index, 1));
  }

  return (
    <fieldset class="rivals" aria-label={words.others}>
      {rivals.map((rival, index) => (
        <div key={index} class="stack">
          <div class="rival-line">
            <span class="small muted">{words.run(index + 2)}</span>
            <div class="chips">
              <RivalChips
                rival={rival}
                presets={presets}
                labels={{ agent: words.agentOf(index + 2), model: words.modelOf(index + 2) }}
                onPick={(picked) => onChange(rivals.with(index, picked))}
              />
            </div>
            <IconButton icon={X} label={words.remove(index + 2)} onClick={(event) => remove(index, event)} />
          </div>
          <ChosenAgent choices={rival} isAnywhere={isAnywhere} />
        </div>
      ))}
      <p class="small muted" role="status">
        {words.about(rivals.length + 1)}
      </p>
    </fieldset>
  );
}
