import { Bot, Check } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { useRun } from "../service/context";
import { isInTurn, takesMessages } from "../service/standing";
import { useAction } from "../service/useAction";
import { useSend } from "../service/useSend";
import { t } from "../wording/branch";

/** Whether the message is on its way, in the queue or being answered. */
export function useIsPending(text: string | undefined): boolean {
  const { state, outbox } = useRun();
  if (text === undefined) return false;
  const isWorking = isInTurn(state.run.value);
  return isWorking || [...outbox.unsent.value, ...state.queue.value].some((each) => each.text === text);
}

interface Props {
  label: string;
  compose(): string | Promise<string>;
}

/** A button that hands a problem to the agent. It can be pressed again once the agent has answered. */
export function AskAgent({ label, compose }: Props): JSX.Element | null {
  const run = useRun().state.run.value;
  const [send, action] = [useSend(), useAction()];
  const [sent, setSent] = useState<string | undefined>(undefined);
  const isPending = useIsPending(sent);

  async function ask(): Promise<void> {
    const text = await compose();
    send(text);
    setSent(text);
  }

  if (!takesMessages(run)) return null;
  return (
    <>
      <Button
        icon={isPending ? Check : Bot}
        label={isPending ? t.branch.asked : label}
        busy={action.busy}
        aria-disabled={isPending}
        onClick={() => isPending || action.busy || action.attempt(ask, label)}
      />
      <Refusal of={action} />
    </>
  );
}
