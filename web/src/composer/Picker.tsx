import "./picker.css";
import { ChevronDown } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

interface PickerProps {
  label: string;
  hint: string;
  icon?: ComponentChildren;
  face: string;
  tone?: string;
  value: string;
  disabled: boolean;
  /** Called on the press or the key that opens the list, so that its options can be fetched. */
  onReach?(): void;
  onPick(value: string): void;
  children: ComponentChildren;
}

/** A native list that is only as wide as its present choice. */
export function Picker({
  label,
  hint,
  icon,
  face,
  tone = "",
  onReach,
  onPick,
  ...select
}: PickerProps): JSX.Element {
  return (
    <span class={`choice-picker ${tone}`} title={hint}>
      {icon}
      <span class="ellipsis" aria-hidden="true">
        {face}
      </span>
      {!select.disabled && <ChevronDown />}
      <select
        class="overlaid"
        {...select}
        aria-label={label}
        onPointerDown={onReach}
        onKeyDown={(event) => event.key !== "Tab" && onReach?.()}
        onChange={(event) => onPick(event.currentTarget.value)}
      />
    </span>
  );
}
