import type { JSX } from "preact";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Dialog } from "../design/Dialog";
import type { Power } from "../protocol";
import { useService } from "../service/context";
import type { Action } from "../service/useAction";
import { t } from "../wording/setup";
import { Powers } from "./Powers";

interface Props {
  of: Action;
  /** Tries the action again, once the consent is recorded. */
  onAgreed(): void;
}

/** Shows why an action was refused, or asks for consent if it would run a command of `.etabli.toml`. */
export function RefusalOrCommands({ of: action, onAgreed }: Props): JSX.Element {
  const service = useService();
  if (action.failure?.code !== "not_agreed") return <Refusal of={action} />;
  const { subject: run, powers } = action.failure;
  const agree = async (agreed: string[]): Promise<void> => {
    if (await action.attempt(() => service.call({ type: "agree_to_commands", run, agreed }))) onAgreed();
  };
  return <CommandsConsent powers={powers} onAgree={agree} onClose={action.dismiss} />;
}

interface ConsentProps {
  powers: Power[];
  /** Called with the ids of the powers that were shown. */
  onAgree(agreed: string[]): void;
  onClose(): void;
}

export function CommandsConsent({ powers, onAgree, onClose }: ConsentProps): JSX.Element {
  const agree = (event: Event): unknown => isRepeatedClick(event) || onAgree(powers.map(({ id }) => id));
  return (
    <Dialog title={t.setup.consentTitle} confirm={{ label: t.setup.agree, onClick: agree }} onClose={onClose}>
      <p class="muted">{t.setup.consentWhy}</p>
      <Powers powers={powers} />
    </Dialog>
  );
}
