import "./chips.css";
import { ChevronDown, type LucideIcon } from "lucide-preact";
import type { JSX } from "preact";

export interface Option {
  value: string;
  name: string;
  hint: string;
  /** What the chip says once this is chosen, if the name alone would not be understood. */
  face?: string;
  disabled?: boolean;
}

interface Props {
  icon: LucideIcon;
  label: string;
  options: Option[];
  chosen: string;
  /** Whether it differs from what a run gets when nothing is chosen. */
  isChanged: boolean;
  onPick(value: string): void;
}

/** One choice of the form: a small button that opens a native list. */
export function Chip({ icon: Icon, label, options, chosen, isChanged, onPick }: Props): JSX.Element {
  const shown = options.find(({ value }) => value === chosen);
  return (
    <span class={isChanged ? "chip changed" : "chip"}>
      <Icon />
      <span class="ellipsis" aria-hidden="true">
        {shown?.face ?? shown?.name}
      </span>
      <ChevronDown class="arrow" />
      <select
        class="overlaid"
        aria-label={label}
        title={`${label} · ${shown?.hint}`}
        value={chosen}
        onChange={(event) => onPick(event.currentTarget.value)}
      >
        {options.map(({ value, name, hint, disabled }) => (
          <option key={value} value={value} title={hint} disabled={disabled}>
            {name}
          </option>
        ))}
      </select>
    </span>
  );
}

export const optionsOf = (wording: Record<string, Omit<Option, "value">>): Option[] =>
  Object.entries(wording).map(([value, words]) => ({ value, ...words }));
