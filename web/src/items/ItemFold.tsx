import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";
import { FoldView, Unfolded } from "../design/Fold";
import { useFold } from "./folds";

interface Props {
  item: string;
  label: ComponentChildren;
  children: ComponentChildren;
}

/** A fold that is as the reader left it when its item is drawn again. */
export function ItemFold({ item, ...rest }: Props): JSX.Element {
  const [chosen, choose] = useFold(item);
  const opensItself = useContext(Unfolded);
  return <FoldView {...rest} open={chosen ?? opensItself} onToggle={choose} />;
}
