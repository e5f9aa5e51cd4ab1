/** What the reader has folded and unfolded. It lies outside the rows, which come and go as they scroll or leave. */

import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";

export class Folds {
  /** By an item's id: whether its own card is unfolded. */
  readonly cards = new Map<string, boolean>();
  /** By an item's id: whether the stretch that it is part of is unfolded. */
  readonly stretches = signal<ReadonlyMap<string, boolean>>(new Map());

  setStretch(items: { id: string }[], open: boolean): void {
    this.stretches.value = new Map([...this.stretches.peek(), ...items.map(({ id }) => [id, open] as const)]);
  }
}

export const ThreadFolds = createContext(new Folds());

/** The reader's choice for an item's card, if they have made one. */
export function useFold(item: string): [boolean | undefined, (open: boolean) => void] {
  const { cards } = useContext(ThreadFolds);
  const [, redraw] = useState({});
  function choose(open: boolean): void {
    cards.set(item, open);
    redraw({});
  }
  return [cards.get(item), choose];
}
