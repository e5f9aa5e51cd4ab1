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

/** Warnings about the chosen agent. The default agent has none. */
export function ChosenAgent({ choices: { agent }, isAnywhere }: Props): JSX.Element | null {
  return agent && !isDefaultAgent(agent) ? <AgentNotes agent={agent} isAnywhere={isAnywhere} /> : null;
}

/**
 * Refuses another agent on a machine that is too old to have any. That machine would start the default agent instead.
 */
export async function checkOffered(there: Service, { agent }: Choices): Promise<void> {
  if (agent && !isDefaultAgent(agent) && (await learnAgents(there)).length === 0)
    throw new Failure("unknown_agent", agent);
}
