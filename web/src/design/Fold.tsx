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

/** Its content is drawn only while it is open. */
export function Fold({ label, startsOpen = false, children }: Props): JSX.Element {
  const opensItself = useContext(Unfolded) || startsOpen;
  const [open, setOpen] = useState(opensItself);
  return (
    <details class="fold" open={opensItself} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="flex-row">
        <ChevronRight class="chevron" />
        {label}
      </summary>
      {open && children}
    </details>
  );
}
