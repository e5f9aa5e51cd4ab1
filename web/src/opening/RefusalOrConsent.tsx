import type { JSX } from "preact";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Dialog } from "../design/Dialog";
import { MachineTag } from "../design/MachineTag";
import { useService } from "../service/context";
import type { Action } from "../service/useAction";
import { Visible } from "../text/Visible";
import { t } from "../wording";
import { Powers } from "./Powers";

interface Props {
  of: Action;
  /** The folder's machine, if it is not the screen's. */
  machine?: string | null;
  /** Whether agreeing also adds the folder to Claude Code's own list of trusted folders. */
  remembered: boolean;
  /** Whether the run will work in a new worktree of the folder. That worktree is then the one that is marked. */
  inWorktree?: boolean;
  /** The label of the button that agrees, in place of "Trust and open". */
  verb?: string;
  /** Called with the ids of the powers that were shown. */
  onAgree(agreed: string[]): void;
}

/** Shows why a run could not start, or asks for consent to the folder's own settings if that is the reason. */
export function RefusalOrConsent(props: Props): JSX.Element {
  const { of: action, machine, remembered, inWorktree, verb, onAgree } = props;
  const service = useService();
  if (action.failure?.code !== "untrusted") return <Refusal of={action} />;
  const { subject: folder, powers } = action.failure;
  const agreed = powers.map((power) => power.id);
  const agree = (event: Event): unknown => !isRepeatedClick(event) && onAgree(agreed);
  const button = { label: verb ?? t.opening.agree, onClick: agree };
  const marked = inWorktree ? t.opening.worktreeRemembered : t.opening.remembered;
  return (
    <Dialog title={t.opening.consentTitle} confirm={button} onClose={action.dismiss}>
      <p>
        {inWorktree && `${t.opening.newWorktreeOf} `}
        <span class="mono">
          <MachineTag name={machine ?? service.machine} after=" " />
          <Visible text={folder} />
        </span>
      </p>
      <p class="muted">
        {t.opening.consentWhy} {t.opening.consentKept} {remembered && marked}
      </p>
      <Powers powers={powers} />
    </Dialog>
  );
}
