import { ChevronRight } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";
import { Unfolded } from "../design/Fold";
import { useFold } from "./folds";

interface Props {
  item: string;
  label: ComponentChildren;
  children: ComponentChildren;
}

/** A fold that is as the reader left it when its item is drawn again. */
export function ItemFold({ item, label, children }: Props): JSX.Element {
  const [chosen, choose] = useFold(item);
  const opensItself = useContext(Unfolded);
  const open = chosen ?? opensItself;
  return (
    <details
      class="fold"
      open={open}
      onToggle={({ currentTarget }) => currentTarget.open !== open && choose(currentTarget.open)}
    >
      <summary class="flex-row">
        <ChevronRight class="chevron" />
        {label}
      </summary>
      {open && children}
    </details>
  );
}
