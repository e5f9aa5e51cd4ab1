/** Fields with their names above them. */

import type { ComponentProps, JSX } from "preact";
import { useId } from "preact/hooks";
import { t } from "../wording/schedules";

type InputProps = Omit<ComponentProps<"input">, "onInput" | "value" | "class"> & {
  label: string;
  value: string;
  list?: string;
  /** More classes, for the field with its name. */
  look?: string;
  onInput(value: string): void;
};

export function Input({ label, look = "", onInput, ...native }: InputProps): JSX.Element {
  return (
    <label class={`named ${look}`}>
      <span>{label}</span>
      <input
        class="field"
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        {...(native as ComponentProps<"input">)}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

interface SelectProps<Value> {
  label: string;
  values: readonly Value[];
  chosen: Value;
  look?: string;
  nameOf(value: Value): string;
  onPick(value: Value): void;
}

/** An empty string among the values asks for a choice, and is none itself. */
export function Select<Value extends string | number>(props: SelectProps<Value>): JSX.Element {
  const { label, values, chosen, look = "", nameOf, onPick } = props;
  const id = useId();
  return (
    <div class={`named ${look}`}>
      <label for={id}>{label}</label>
      <select
        id={id}
        class="field"
        required
        value={chosen}
        onChange={(event) => onPick(values[event.currentTarget.selectedIndex] ?? chosen)}
      >
        {values.map((value) => (
          <option key={value} value={value}>
            {nameOf(value)}
          </option>
        ))}
      </select>
    </div>
  );
}

export function CapField({ above = 0, ...props }: InputProps & { above?: number }): JSX.Element {
  const least = Math.floor(100 * above + 1) / 100;
  return (
    <Input type="number" look="cap" min={least} step="any" placeholder={t.scheduleEditor.noCap} {...props} />
  );
}
