import type { ComponentChildren, JSX } from "preact";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { Refusal } from "./Callout";
import { isRepeatedClick } from "./clicks";
import { Dialog } from "./Dialog";
import { Spinner } from "./Placeholder";

export interface Proposal {
  title: string;
  /** On the button that does it. */
  verb: string;
  details: ComponentChildren;
  work(): Promise<unknown>;
}

export function Confirmation({ proposal, onClose }: { proposal: Proposal; onClose(): void }): JSX.Element {
  const action = useAction();
  async function confirm(event: MouseEvent): Promise<void> {
    if (!isRepeatedClick(event) && !action.busy && (await action.attempt(proposal.work, proposal.verb)))
      onClose();
  }
  const footer = (
    <>
      <button type="button" class="button" onClick={onClose}>
        {t.common.cancel}
      </button>
      <button type="button" class="button primary" aria-busy={action.busy} onClick={confirm}>
        {action.busy && <Spinner />} {proposal.verb}
      </button>
    </>
  );
  return (
    <Dialog title={proposal.title} footer={footer} onClose={onClose}>
      {proposal.details}
      <Refusal of={action} />
    </Dialog>
  );
}
