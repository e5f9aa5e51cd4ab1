import { Bot } from "lucide-preact";
import type { JSX } from "preact";
import { t } from "../wording";
import { agentTitle, isDefaultAgent } from "../wording/agents";

/** Names the agent of a run or a session. The default one has no tag. */
export function AgentTag({ agent }: { agent: string | null | undefined }): JSX.Element | null {
  if (isDefaultAgent(agent)) return null;
  return (
    <span class="agent-tag" title={`${t.newRun.agent} · ${agentTitle(agent)}`}>
      <Bot /> <span class="ellipsis">{agentTitle(agent)}</span>
    </span>
  );
}
