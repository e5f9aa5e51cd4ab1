import type { JSX } from "preact";
import { CommandLine } from "../design/CommandLine";
import { useService } from "../service/context";
import { agentTitle } from "../wording/agents";
import { t } from "../wording/newRun";

/** How to sign in to an agent other than the default one. `NoticeView` has its own text for Claude Code. */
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
