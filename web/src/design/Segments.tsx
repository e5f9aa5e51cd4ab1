import type { JSX } from "preact";

export interface Segment<Value> {
  value: Value;
  name: string;
  hint?: string;
}

interface Props<Value> {
  label: string;
  segments: Segment<Value>[];
  chosen: Value;
  disabled?: boolean;
  onPick(value: Value): void;
}

/** Buttons, not radios: an arrow key would put each choice in force on its way to the next. */
export function Segments<Value>({ label, segments, chosen, disabled, onPick }: Props<Value>): JSX.Element {
  return (
    <fieldset class="segments" aria-label={label} disabled={disabled}>
      {segments.map(({ value, name, hint }) => (
        <button
          key={name}
          type="button"
          aria-pressed={value === chosen}
          title={hint}
          onClick={() => onPick(value)}
        >
          {name}
        </button>
      ))}
    </fieldset>
  );
}
