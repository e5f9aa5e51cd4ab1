import type { JSX } from "preact";
import { CommandLine } from "../design/CommandLine";
import { useAgents } from "../service/agents";
import { useService } from "../service/context";
import { t } from "../wording";
import { agentTitle } from "../wording/agents";

/** For any agent but the default one, whose terms ask for more to be said. */
export function SignInHelp({ agent }: { agent: string | undefined }): JSX.Element {
  const { machine } = useService();
  const command = useAgents()?.find(({ name }) => name === agent)?.sign_in;
  const words = t.agents;
  return (
    <div class="stack command-lines">
      <p>
        <strong>{words.notSignedIn(agentTitle(agent))}</strong> {words.signInThere(machine)}
      </p>
      {command && <CommandLine label={words.signIn} text={command} />}
    </div>
  );
}
