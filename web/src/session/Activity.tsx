import type { JSX } from "preact";
import { Elapsed } from "../design/Age";
import { Spinner } from "../design/Placeholder";
import type { Agent, Turn } from "../protocol";
import { t } from "../wording";

/** What the run does this second. With no turn, it is starting one or only its subagents work. */
export function Activity({ turn, agents }: { turn: Turn | null; agents: Agent[] }): JSX.Element {
  const tools = (turn?.tools ?? []).filter((tool) => !agents.some((agent) => agent.call === tool.call));
  const inFlight = [
    ...tools.map((tool) => ({ id: tool.call, name: t.thread.toolName(tool.tool), since: tool.since })),
    ...agents.map((agent) => ({
      id: agent.id,
      name: t.requests.fromAgent(agent.description),
      since: agent.started_at,
    })),
  ];
  if (turn && !(turn.phase === "tools" && turn.tools.length)) {
    inFlight.unshift({ id: "turn", name: t.activity[turn.phase](turn.detail), since: turn.started_at });
  }
  return (
    <p class={`activity actions ${turn?.phase ?? ""}`}>
      <Spinner />
      {inFlight.length === 0 && t.activity.starting}
      {inFlight.map(({ id, name, since }) => (
        <span key={id}>
          <span class="ellipsis">{name}</span> <Elapsed since={since} />
        </span>
      ))}
    </p>
  );
}
