import type { JSX } from "preact";
import { learnAgents } from "../service/agents";
import { Failure } from "../service/Failure";
import type { Service } from "../service/Service";
import { isDefaultAgent } from "../wording/agents";
import { AgentNotes } from "./AgentNotes";
import type { Choices } from "./choices";

interface Props {
  choices: Choices;
  /** Whether the run can go to any machine that has the agent. */
  isAnywhere?: boolean;
}

/** What there is to know of the chosen agent. Of the default one there is nothing. */
export function ChosenAgent({ choices: { agent }, isAnywhere }: Props): JSX.Element | null {
  return agent && !isDefaultAgent(agent) ? <AgentNotes agent={agent} isAnywhere={isAnywhere} /> : null;
}

/** A machine from before there were other agents would ignore the choice, and start the default one. */
export async function checkOffered(there: Service, { agent }: Choices): Promise<void> {
  if (agent && !isDefaultAgent(agent) && (await learnAgents(there)).length === 0)
    throw new Failure("unknown_agent", agent);
}
