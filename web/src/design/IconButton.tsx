import type { LucideIcon } from "lucide-preact";
import type { JSX } from "preact";

interface Props {
  icon: LucideIcon;
  label: string;
  /** The tooltip, when it should say more than the label. */
  hint?: string;
  pressed?: boolean;
  disabled?: boolean;
  class?: string;
  onClick(event: MouseEvent): void;
}

export function IconButton({
  icon: Icon,
  label,
  hint,
  pressed,
  disabled,
  onClick,
  ...rest
}: Props): JSX.Element {
  return (
    <button
      type="button"
      class={`button quiet icon ${rest.class ?? ""}`}
      aria-label={label}
      aria-pressed={pressed}
      title={hint ?? label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon />
    </button>
  );
}
