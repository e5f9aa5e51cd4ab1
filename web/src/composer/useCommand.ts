import { useState } from "preact/hooks";
import { can } from "../service/capabilities";
import { useRun, useService } from "../service/context";
import { commandIn } from "../service/shellOutput";
import { type Action, useAction } from "../service/useAction";
import { t } from "../wording";

interface TypedCommand {
  /** What the draft asks to run, if it starts with `!`. */
  text: string | undefined;
  /** The command that has left the box and has no shell yet. The first takes a second or so. */
  starting: string | undefined;
  action: Action;
  /** Runs it, and says whether the draft was a command. */
  run(): boolean;
}

export function useCommand(): TypedCommand {
  const [{ call }, { id, state, outbox }, action] = [useService(), useRun(), useAction()];
  const [last, setLast] = useState("");
  // In a terminal run, `!command` is sent as a message, since Claude Code runs it itself.
  const read = (draft: string): string | undefined =>
    can(state.run.value, "screen") ? undefined : commandIn(draft);

  function run(): boolean {
    const draft = outbox.draft.peek();
    const command = read(draft);
    if (!command) return command !== undefined;
    outbox.setDraft("");
    outbox.shared.push();
    setLast(command);
    // Unlike a message, a command is never retried by itself, since it could do something else by then.
    action
      .attempt(() => call({ type: "open_shell", run: id, command, for_agent: true }), t.bang.subject)
      .then((hasStarted) => hasStarted || outbox.giveBack(draft));
    return true;
  }

  return { text: read(outbox.draft.value), starting: action.busy ? last : undefined, action, run };
}
