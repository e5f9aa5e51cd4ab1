import type { JSX } from "preact";
import { makesWorktree, marksTrusted } from "../opening/choices";
import { CommandsConsent } from "../opening/RefusalOrCommands";
import { RefusalOrConsent } from "../opening/RefusalOrConsent";
import type { Open } from "../protocol";
import type { Action } from "../service/useAction";

interface Props {
  of: Action;
  /** The choices of the runs that the schedule starts, if it starts any. */
  opening: Omit<Open, "type" | "folder"> | null;
  verb: string;
  onAgree(agreed: string[]): void;
}

/** Shows why a schedule was refused, or asks for the consent that it lacks. */
export function Consent({ of: action, opening, verb, onAgree }: Props): JSX.Element {
  if (action.failure?.code === "not_agreed")
    return <CommandsConsent powers={action.failure.powers} onAgree={onAgree} onClose={action.dismiss} />;
  const remembered = opening !== null && marksTrusted(opening);
  return (
    <RefusalOrConsent
      of={action}
      remembered={remembered}
      inWorktree={opening !== null && makesWorktree(opening)}
      verb={verb}
      onAgree={onAgree}
    />
  );
}
