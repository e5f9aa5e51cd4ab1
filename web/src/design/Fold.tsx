import { ChevronRight } from "lucide-preact";
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useState } from "preact/hooks";

/** True around what must hide nothing, as the passage that a search led to. */
export const Unfolded = createContext(false);

interface Props {
  label: ComponentChildren;
  startsOpen?: boolean;
  children: ComponentChildren;
}

export function Fold({ startsOpen = false, ...rest }: Props): JSX.Element {
  const [open, setOpen] = useState(useContext(Unfolded) || startsOpen);
  return <FoldView {...rest} open={open} onToggle={setOpen} />;
}

type ViewProps = Omit<Props, "startsOpen"> & { open: boolean; onToggle(open: boolean): void };

/** A fold whose state is the caller's. Its content is drawn only while it is open. */
export function FoldView({ label, open, onToggle, children }: ViewProps): JSX.Element {
  return (
    <details
      class="fold"
      open={open}
      onToggle={({ currentTarget }) => currentTarget.open !== open && onToggle(currentTarget.open)}
    >
      <summary class="flex-row">
        <ChevronRight class="chevron" />
        {label}
      </summary>
      {open && children}
    </details>
  );
}
