import { AppWindow, Bot, SquareTerminal } from "lucide-preact";
import type { JSX } from "preact";
import type { AgentOffer } from "../protocol";
import { useAgents } from "../service/agents";
import { wouldHave } from "../service/capabilities";
import { agentTitle, isDefaultAgent } from "../wording/agents";
import { t } from "../wording/newRun";
import { Chip, type Option } from "./Chip";
import { type Choices, LEFT_TO_THE_AGENT } from "./choices";

interface Props {
  choices: Choices;
  /** In place of "Agent", where a form has several. */
  label?: string;
  onPick(choices: Choices): void;
}

// The prefix of other agents' options. Without it, an agent named `terminal` would clash with the default agent's
// option.
const OTHER = "agent:";

function optionOf({ name, title, available, capabilities }: AgentOffer, { sandbox }: Choices): Option {
  const words = t.agents;
  const disabled = Boolean(sandbox) && !capabilities.includes("sandbox");
  const remark = available ? disabled && words.noSandbox : words.missing;
  return {
    value: OTHER + name,
    name: remark ? `${title} · ${remark}` : title,
    face: title,
    hint: words.hint,
    disabled,
  };
}

export function AgentChip({ choices, label = t.bar.agent, onPick }: Props): JSX.Element {
  const { agent, terminal, sandbox, mode } = choices;
  const offers = useAgents() ?? [];
  const isOther = !isDefaultAgent(agent);
  const chosen = isOther ? OTHER + agent : terminal ? "terminal" : "page";
  const options: Option[] = [
    { value: "page", ...t.newRun.agents.page },
    ...(!sandbox || wouldHave({ terminal: true }, "sandbox")
      ? [{ value: "terminal", ...t.newRun.agents.terminal }]
      : []),
    ...offers
      .filter(({ name }) => !isDefaultAgent(name))
      .sort((a, b) => Number(b.available) - Number(a.available))
      .map((offer) => optionOf(offer, choices)),
  ];
  // The chosen agent stays listed even if this machine does not offer it, as after a change of machine or of
  // config.toml.
  if (options.every(({ value }) => value !== chosen))
    options.push({ value: chosen, name: agentTitle(agent), hint: t.agents.hint });

  function pick(value: string): void {
    const next = value.startsWith(OTHER) ? value.slice(OTHER.length) : null;
    const hasMode = !next || offers.some(({ name, modes }) => name === next && mode && modes.includes(mode));
    const reset = (next || isOther) && { ...LEFT_TO_THE_AGENT, ...(hasMode && { mode }) };
    onPick({ ...reset, agent: next, terminal: value === "terminal" });
  }

  return (
    <Chip
      icon={isOther ? Bot : terminal ? SquareTerminal : AppWindow}
      {...{ label, options, chosen }}
      isChanged={chosen !== "page"}
      onPick={pick}
    />
  );
}
