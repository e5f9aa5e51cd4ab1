import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../service/useAction";
import { t } from "../wording";
import { Refusal } from "./Callout";
import { Dialog } from "./Dialog";

interface Props {
  title: string;
  /** What a refusal says was attempted. */
  attempt: string;
  label: string;
  hint: string;
  name: string;
  maxLength: number;
  rename(name: string): Promise<unknown>;
  onClose(): void;
}

export function NameDialog(props: Props): JSX.Element {
  const { onClose } = props;
  const [name, setName] = useState(props.name);
  const form = useId();
  const field = useRef<HTMLInputElement>(null);
  const action = useAction();
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    // This dialog can be inside the form of a new run, which must not be submitted too.
    event.stopPropagation();
    if (!action.busy && (await action.attempt(() => props.rename(name), props.attempt))) onClose();
  }

  const button = {
    label: t.common.save,
    busy: action.busy,
    type: "submit",
    form,
    disabled: !name.trim(),
  } as const;
  return (
    <Dialog title={props.title} confirm={button} onClose={onClose}>
      <form id={form} onSubmit={submit}>
        <input
          ref={field}
          class="field"
          aria-label={props.label}
          maxLength={props.maxLength}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </form>
      <p class="small muted">{props.hint}</p>
      <Refusal of={action} />
    </Dialog>
  );
}
