/** Fields with their names above them. */

import "./fields.css";
import type { ComponentProps, JSX } from "preact";
import { useId } from "preact/hooks";
import { readAmount } from "../opening/amount";
import { t } from "../wording/schedules";

type InputProps = Omit<ComponentProps<"input">, "onInput" | "value" | "class"> & {
  label: string;
  value: string;
  list?: string;
  /** Why the browser must not send the form. */
  fault?: string;
  /** More classes, for the field with its name. */
  look?: string;
  onInput(value: string): void;
};

export function Input({ label, look = "", fault = "", onInput, ...native }: InputProps): JSX.Element {
  return (
    <label class={`named ${look}`}>
      <span>{label}</span>
      <input
        ref={(field) => field?.setCustomValidity(fault)}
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

/** A labelled list. The value "" is a prompt such as "Choose…", with which the form cannot be sent. */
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

/** A field for an amount of dollars. It blocks the form unless it is empty or holds an amount higher than `above`. */
export function CapField({ above = 0, ...props }: InputProps & { above?: number }): JSX.Element {
  const amount = readAmount(props.value);
  const fault = amount === null || amount > above ? "" : t.scheduleEditor.badCap(t.common.dollars(above));
  return (
    <Input look="cap" inputMode="decimal" placeholder={t.scheduleEditor.noCap} fault={fault} {...props} />
  );
}
