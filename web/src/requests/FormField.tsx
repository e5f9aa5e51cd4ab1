import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { GrowingField } from "../composer/GrowingBox";
import type { Entry } from "../service/drafts";
import { t } from "../wording";
import type { Field } from "./forms";

interface Props {
  field: Field;
  entry: Entry;
  fault: string;
  onChange(entry: Entry): void;
}

const INPUT_TYPES = {
  email: "email",
  uri: "url",
  date: "date",
  "date-time": "datetime-local",
  number: "number",
  integer: "number",
} as const;

export function FormField(props: Props): JSX.Element {
  const { field, fault } = props;
  const id = useId();
  const label = (
    <>
      <bdi class="wrapped">{field.label}</bdi>
      {field.required && field.kind !== "boolean" && (
        <span class="required muted" aria-hidden="true">
          {t.elicitation.required}
        </span>
      )}
    </>
  );
  const notes = (
    <div id={`${id}-notes`} class="notes">
      {field.description && <p class="muted wrapped">{field.description}</p>}
      {fault && <p class="fault">{fault}</p>}
    </div>
  );
  if (field.kind === "several") {
    return (
      <fieldset class="form-field several" aria-describedby={`${id}-notes`}>
        <legend>{label}</legend>
        <Several {...props} />
        {notes}
      </fieldset>
    );
  }
  return (
    <div class={`form-field ${field.kind === "boolean" ? "tick" : ""}`}>
      <label for={id}>{label}</label>
      <Control {...props} id={id} />
      {notes}
    </div>
  );
}

function Several({ field, entry, fault, onChange }: Props): JSX.Element {
  const chosen = Array.isArray(entry) ? entry : [];
  const values = field.options.map(({ value }) => value);
  const toggle = (one: string): void =>
    onChange(values.filter((each) => chosen.includes(each) !== (each === one)));
  return (
    <div class="choices">
      {field.options.map(({ value, label }) => (
        <label key={value} class="flex-row">
          <input
            type="checkbox"
            aria-invalid={fault !== ""}
            checked={chosen.includes(value)}
            onChange={() => toggle(value)}
          />
          <span class="wrapped">{label}</span>
        </label>
      ))}
    </div>
  );
}

function Control({ field, entry, fault, onChange, id }: Props & { id: string }): JSX.Element {
  const { kind, options, required } = field;
  const common = { id, "aria-describedby": `${id}-notes`, "aria-invalid": fault !== "" };
  const text = typeof entry === "string" ? entry : "";
  if (kind === "boolean") {
    return <input {...common} type="checkbox" checked={entry === true} onChange={() => onChange(!entry)} />;
  }
  if (kind === "one") {
    return (
      <select
        {...common}
        class="field"
        required={required}
        onChange={(event) => onChange(options[event.currentTarget.selectedIndex - 1]?.value ?? null)}
      >
        <option value="" selected={entry === null}>
          {t.elicitation.noChoice}
        </option>
        {options.map(({ value, label }) => (
          <option key={value} value={value} selected={value === entry}>
            {label}
          </option>
        ))}
      </select>
    );
  }
  // The browser must not offer the person's saved details to a server's form.
  const typed = {
    ...common,
    required,
    autocomplete: "off",
    value: text,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  if (kind === "text" || kind === "several")
    return <GrowingField {...typed} onSend={(event) => event.currentTarget.form?.requestSubmit()} />;
  const step = kind === "integer" || kind === "date" || kind === "date-time" ? 1 : "any";
  return <input {...typed} class="field" type={INPUT_TYPES[kind] as "text"} step={step} />;
}
