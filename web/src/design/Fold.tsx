import { ChevronRight } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

interface Props {
  label: ComponentChildren;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** Its content is drawn only while it is open. */
export function Fold({ label, startsOpen = false, children }: Props): JSX.Element {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details class="fold" open={startsOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight class="chevron" />
        {label}
      </summary>
      {open && children}
    </details>
  );
}
