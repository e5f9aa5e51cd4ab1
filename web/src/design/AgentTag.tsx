import { Bot } from "lucide-preact";
import type { JSX } from "preact";
import { t } from "../wording";
import { agentTitle, isDefaultAgent } from "../wording/agents";

interface Props {
  agent: string | null | undefined;
  /** What parts it from the text that follows. It goes with the tag. */
  after?: string;
  /** A name to show in place of the agent's, for a run whose title is shared by the others of its group. */
  name?: string;
}

/** Names the agent of a run or a session. The default one has no tag. */
export function AgentTag({ agent, after, name }: Props): JSX.Element | null {
  if (!name && isDefaultAgent(agent)) return null;
  return (
    <>
      <span class="agent-tag" title={`${t.bar.agent} · ${agentTitle(agent)}`}>
        <Bot /> <span class="ellipsis">{name || agentTitle(agent)}</span>
      </span>
      {after}
    </>
  );
}
