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
  /** Called as the person comes to it, which is a moment before they see its options. */
  onReach?(): void;
  onPick(value: string): void;
  children: ComponentChildren;
}

/** The system's own list, under a face that is only as wide as the present choice. */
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
