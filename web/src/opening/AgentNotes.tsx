import type { JSX } from "preact";
import { Callout } from "../design/Callout";
import { Caveats } from "../design/Caveats";
import { CommandLine } from "../design/CommandLine";
import { useAgents } from "../service/agents";
import { useService } from "../service/context";
import { agentTitle } from "../wording/agents";
import { t } from "../wording/newRun";

/** Says, before a prompt is written, that the chosen agent is not on this machine, or may not ask. */
export function AgentNotes({
  agent,
  isAnywhere,
}: {
  agent: string;
  isAnywhere?: boolean;
}): JSX.Element | null {
  const { machine } = useService();
  const offers = useAgents();
  if (!offers) return null;
  const offer = offers.find(({ name }) => name === agent);
  if (offer?.available || isAnywhere) return <Caveats agent={agent} caveats={offer?.caveats ?? []} />;
  const [words, title] = [t.agents, agentTitle(agent)];
  return (
    <Callout tone="warning">
      <div class="stack command-lines">
        <p>
          <strong>{words.isMissing(title, machine)}</strong>{" "}
          {offer?.install ? words.installsNone : offer ? words.noProgram(offer.program) : words.notOffered}
        </p>
        {offer?.install && <CommandLine label={words.install} text={offer.install} />}
        {offer?.install && offer.sign_in && <CommandLine label={words.signIn} text={offer.sign_in} />}
      </div>
    </Callout>
  );
}
