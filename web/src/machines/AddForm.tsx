import { Download } from "lucide-preact";
import type { ComponentProps, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useRemembered } from "../browser/visits";
import { Button } from "../design/buttons";
import { Callout, Refusal } from "../design/Callout";
import { Fold } from "../design/Fold";
import { sentenceOf } from "../design/sentenceOf";
import { useHub } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording/machinesScreen";
import { nameFor } from "./names";
import { INSTALLABLE } from "./remedies";

const EMPTY = { destination: "", name: "", sshConfig: "", program: "" };

interface Props {
  /** Whether the person pressed Add a machine. With no machine yet, the form is shown anyway, but takes no focus. */
  isAsked: boolean;
  canClose: boolean;
  onStart(): void;
  onClose(): void;
}

/**
 * The form for a new machine. It stays until the machine is connected, so that a failure shows beside what was typed.
 */
export function AddForm({ isAsked, canClose, onStart, onClose }: Props): JSX.Element {
  const { call, tell, machineNamed, welcome, withoutTilde } = useHub();
  const [typed, setTyped] = useRemembered("machine", EMPTY);
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  const isNameTaken = useRef(false);
  const [words, heading] = [t.addMachine, useId()];
  const name = typed.name.trim() || nameFor(typed.destination);
  useLayoutEffect(() => void (isAsked && form.current?.querySelector("input")?.focus()), []);

  function close(): void {
    setTyped(EMPTY);
    onClose();
  }

  async function add(install: boolean): Promise<void> {
    if (action.busy) return;
    onStart();
    isNameTaken.current = machineNamed(name) !== undefined;
    const wish = {
      name,
      destination: typed.destination.trim(),
      ssh_config: withoutTilde(typed.sshConfig.trim()) || null,
      program: typed.program.trim() || null,
      install,
    };
    if (await action.attempt(() => call({ type: "add_machine", ...wish }), words.submit)) close();
  }

  function submit(event: Event): void {
    event.preventDefault();
    add(false);
  }

  function cancel(): void {
    // Removing the machine cancels its installation. If the name was already taken, that would remove the other
    // machine.
    if (action.busy && !isNameTaken.current) tell({ type: "remove_machine", name });
    close();
  }

  const field = (key: keyof typeof EMPTY) => ({
    label: words[key],
    hint: words[`${key}Hint`],
    value: typed[key],
    readOnly: action.busy,
    onType(text: string): void {
      setTyped({ ...typed, [key]: text });
      action.dismiss();
    },
  });

  return (
    <form ref={form} class="add-machine card stack" aria-labelledby={heading} onSubmit={submit}>
      <div>
        <h2 id={heading}>{t.machines.add}</h2>
        <p class="small muted">{words.how}</p>
      </div>
      <div class="pair">
        <Field {...field("destination")} placeholder={words.destinationExample} required />
        <Field {...field("name")} placeholder={nameFor(typed.destination || words.destinationExample)} />
      </div>
      <Fold label={words.more} startsOpen={Boolean(typed.sshConfig || typed.program)}>
        <div class="pair">
          <Field {...field("sshConfig")} />
          <Field {...field("program")} />
        </div>
      </Fold>
      {action.failure && INSTALLABLE.includes(action.failure.code) ? (
        <Callout tone="warning">
          <div class="stack">
            <p>
              {sentenceOf(action.failure)} {words.installWhy(welcome.value?.version ?? "")}
            </p>
            <div class="actions">
              <Button icon={Download} label={words.install} onClick={() => add(true)} />
            </div>
          </div>
        </Callout>
      ) : (
        <Refusal of={action} />
      )}
      <footer class="actions">
        {(canClose || action.busy) && <Button label={t.common.cancel} onClick={cancel} />}
        <Button type="submit" tone="primary" label={words.submit} busy={action.busy} />
      </footer>
    </form>
  );
}

type FieldProps = Pick<ComponentProps<"input">, "placeholder" | "required" | "readOnly"> & {
  label: string;
  hint: string;
  value: string;
  onType(text: string): void;
};

function Field({ label, hint, onType, ...native }: FieldProps): JSX.Element {
  const id = useId();
  return (
    <div>
      <label for={id}>{label}</label>
      <input
        id={id}
        class="field"
        aria-describedby={`${id}-hint`}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        {...native}
        onInput={(event) => onType(event.currentTarget.value)}
      />
      <p id={`${id}-hint`} class="aside muted">
        {hint}
      </p>
    </div>
  );
}
