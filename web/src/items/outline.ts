/** The shape of a thread: which items fold together, and where its turns begin and end. */

import type { Item, Tool, TurnSummary } from "../protocol";
import { kindOf } from "./kinds";

const FEWEST_CALLS = 2;

export const isChore = (item: Item): item is Tool => item.kind === "tool" && Boolean(kindOf(item.tool).chore);

const liesBetweenCalls = (item: Item): boolean =>
  item.kind === "thinking" || (item.kind === "notice" && item.code === "hook");

/**
 * The stretches of routine calls, each with the reasoning and the quiet hooks between them.
 * An item that `mustShow` is in none, and none goes on past the item `parting`.
 */
export function stretchesIn(
  items: Item[],
  mustShow: (item: Item) => boolean,
  parting?: string | null,
): Item[][] {
  const stretches: Item[][] = [];
  let stretch: Item[] = [];
  function close(): void {
    if (stretch.length === 0) return;
    if (stretch.filter(isChore).length >= FEWEST_CALLS)
      stretches.push(stretch.slice(0, stretch.findLastIndex(isChore) + 1));
    stretch = [];
  }
  for (const item of items) {
    const joins = isChore(item)
      ? !item.failed && item.images.length === 0
      : stretch.length > 0 && liesBetweenCalls(item);
    if (joins && !mustShow(item)) stretch.push(item);
    else close();
    if (item.id === parting) close();
  }
  close();
  return stretches;
}

function closesTurn(item: Item | undefined): boolean {
  if (item?.kind !== "notice") return false;
  return item.code.startsWith("hook")
    ? item.subject === "Stop"
    : ["interrupted", "api_error"].includes(item.code);
}

/** Each summary, by the item that it follows: the agent's last, or a notice that tells how the turn ended. */
export function turnEnds(items: Item[], byLastItem: Map<string, TurnSummary>): Map<string, TurnSummary> {
  const ends = new Map<string, TurnSummary>();
  let turn: TurnSummary | undefined;
  items.forEach((item, index) => {
    turn = byLastItem.get(item.id) ?? turn;
    if (!turn || closesTurn(items[index + 1])) return;
    ends.set(item.id, turn);
    turn = undefined;
  });
  return ends;
}

/** Whether the item is a notice that set the agent to work. One that came while it worked follows a call. */
export function beginsTurn(items: Item[], index: number): boolean {
  const item = items[index];
  if (item?.kind !== "notice" || !["task", "timer"].includes(item.code)) return false;
  const speaks = (other: Item): boolean => other.kind !== "notice" || closesTurn(other);
  const [before, after] = [items.slice(0, index).findLast(speaks), items.slice(index + 1).find(speaks)];
  const isPersons = (other?: Item): boolean => other?.kind === "prompt" || other?.kind === "command";
  return before?.kind !== "tool" && before?.kind !== "prompt" && !isPersons(after);
}
