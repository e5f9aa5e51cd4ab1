import type { JSX } from "preact";
import { Refusal } from "../design/Callout";
import { isRepeatedClick } from "../design/clicks";
import { Dialog } from "../design/Dialog";
import { useService } from "../service/context";
import type { Action } from "../service/useAction";
import { t } from "../wording";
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
  const agree = async (event: Event): Promise<void> => {
    if (isRepeatedClick(event)) return;
    const agreed = powers.map((power) => power.id);
    if (await action.attempt(() => service.call({ type: "agree_to_commands", run, agreed }))) onAgreed();
  };
  return (
    <Dialog
      title={t.setup.consentTitle}
      confirm={{ label: t.setup.agree, onClick: agree }}
      onClose={action.dismiss}
    >
      <p class="muted">{t.setup.consentWhy}</p>
      <Powers powers={powers} />
    </Dialog>
  );
}
