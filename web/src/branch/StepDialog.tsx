import type { ComponentChildren, JSX, Ref } from "preact";
import { useId } from "preact/hooks";
import type { ButtonProps } from "../design/buttons";
import { isRepeatedClick } from "../design/clicks";
import { Dialog } from "../design/Dialog";
import { RefusalOrCommands } from "../opening/RefusalOrCommands";
import { COMMIT_MESSAGE_CHARS } from "../protocol";
import { useAction } from "../service/useAction";

interface Props {
  title: string;
  verb: string;
  isReady: boolean;
  /** Whether it loses work. Then only its button starts it, and not Enter elsewhere in the form. */
  isDestructive?: boolean;
  /** Starts the job. The dialog then closes, since the bar shows how it goes. */
  work(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

export function StepDialog(props: Props): JSX.Element {
  const { title, verb, isReady, isDestructive, work, onClose, children } = props;
  const [form, action] = [useId(), useAction()];

  async function go(): Promise<void> {
    if (isReady && (await action.attempt(work, verb))) onClose();
  }

  function submit(event: Event): void {
    event.preventDefault();
    if (!action.busy && !isDestructive) go();
  }

  const manner: Partial<ButtonProps> = isDestructive
    ? { tone: "primary destructive", onClick: (event) => isRepeatedClick(event) || action.busy || go() }
    : { type: "submit", form };
  const confirm = { ...manner, label: verb, busy: action.busy, disabled: !isReady };
  return (
    <Dialog title={title} confirm={confirm} onClose={onClose}>
      <form
        id={form}
        class="branch-form stack"
        onSubmit={submit}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}
      >
        {children}
      </form>
      <RefusalOrCommands of={action} onAgreed={go} />
    </Dialog>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  field?: Ref<HTMLTextAreaElement>;
}

export function MessageField({ label, value, onInput, field }: FieldProps): JSX.Element {
  const id = useId();
  return (
    <div class="message-field">
      <label for={id}>{label}</label>
      <textarea
        id={id}
        ref={field}
        class="field"
        rows={4}
        maxLength={COMMIT_MESSAGE_CHARS}
        value={value}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </div>
  );
}
