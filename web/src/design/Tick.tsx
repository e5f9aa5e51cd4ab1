import type { ComponentChildren, JSX } from "preact";

interface Props {
  checked: boolean;
  /** For a box that stands for several others, of which only some are ticked. */
  isMixed?: boolean;
  disabled?: boolean;
  title?: string;
  onChange(on: boolean): void;
  children: ComponentChildren;
}

/** A checkbox with its label. */
export function Tick({ isMixed = false, title, onChange, children, ...box }: Props): JSX.Element {
  return (
    <label class="tick" title={title}>
      <input
        type="checkbox"
        {...box}
        indeterminate={isMixed}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {children}
    </label>
  );
}
