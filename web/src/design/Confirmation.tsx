import type { ComponentChildren, JSX } from "preact";
import { useAction } from "../service/useAction";
import { Refusal } from "./Callout";
import { isRepeatedClick } from "./clicks";
import { Dialog } from "./Dialog";

export interface Proposal {
  title: string;
  /** On the button that does it. */
  verb: string;
  /** Whether it loses work for good. */
  isDestructive?: boolean;
  details: ComponentChildren;
  work(): Promise<unknown>;
}

export function Confirmation({ proposal, onClose }: { proposal: Proposal; onClose(): void }): JSX.Element {
  const action = useAction();
  async function confirm(event: MouseEvent): Promise<void> {
    if (!isRepeatedClick(event) && !action.busy && (await action.attempt(proposal.work, proposal.verb)))
      onClose();
  }
  const tone = proposal.isDestructive ? "primary destructive" : "primary";
  const button = { label: proposal.verb, tone, busy: action.busy, onClick: confirm };
  return (
    <Dialog title={proposal.title} confirm={button} onClose={onClose}>
      {proposal.details}
      <Refusal of={action} />
    </Dialog>
  );
}
