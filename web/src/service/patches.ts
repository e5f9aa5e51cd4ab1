/** The service's generic patches. The page has no other way to change a run's state. */

import type { Item, Patch, RunState } from "../protocol";

interface Element {
  id: string;
  text?: string;
}

/** The new value of the field that the patch names. Unchanged elements keep their identity. */
export function patched(field: unknown, patch: Patch): unknown {
  if (patch.op === "set") return patch.value;
  const list = field as Element[];
  const id = patch.op === "upsert" ? (patch.value as Element).id : patch.id;
  const index = list.findLastIndex((element) => element.id === id);
  const element = list[index];
  if (!element) return patch.op === "upsert" ? inserted(list, patch.value as Element, patch.before) : list;
  switch (patch.op) {
    case "upsert":
      return list.with(index, patch.value as Element);
    case "update":
      return list.with(index, { ...element, ...patch.fields });
    case "append":
      return list.with(index, { ...element, text: element.text + patch.text });
    case "remove":
      return list.toSpliced(index, 1);
  }
}

function inserted(list: Element[], element: Element, before: string | null | undefined): Element[] {
  const place = before ? list.findLastIndex((other) => other.id === before) : list.length;
  return place < 0 ? list : list.toSpliced(place, 0, element);
}

export const bringsTokens = (patch: Patch): boolean =>
  patch.op === "append" ||
  (patch.op === "upsert" && patch.key === "thread" && (patch.value as Item).kind === "text");

/** Whether the two threads are the same, apart from the texts of items that still stream. */
export function differOnlyByTokens(before: Item[], after: Item[]): boolean {
  const hasOnlyGrown = (item: Item, index: number): boolean =>
    "streaming" in item &&
    item.streaming &&
    Object.entries(item).every(([key, value]) => key === "text" || Object(before[index])[key] === value);
  return (
    before.length === after.length &&
    after.every((item, index) => item === before[index] || hasOnlyGrown(item, index))
  );
}

type Window = Pick<RunState, "thread" | "earlier">;

/** Puts a new last window after the older items held, if the two overlap, so that a reader keeps their place. */
export function joinWindows(held: Window, last: Window): Window {
  const meeting = last.earlier ? held.thread.findIndex((item) => item.id === last.thread[0]?.id) : -1;
  if (meeting <= 0) return { thread: last.thread, earlier: last.earlier };
  return { thread: [...held.thread.slice(0, meeting), ...last.thread], earlier: held.earlier };
}
