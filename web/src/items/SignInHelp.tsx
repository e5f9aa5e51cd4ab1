import type { JSX } from "preact";
import { CommandLine } from "../design/CommandLine";
import { useService } from "../service/context";
import { agentTitle } from "../wording/agents";
import { t } from "../wording/newRun";

/** For any agent but the default one, whose terms ask for more to be said. */
export function SignInHelp({ agent, command }: { agent?: string; command: string }): JSX.Element {
  const { machine } = useService();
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
