/** Interleaves lists, taking the newest of their heads each time, so that each list keeps its own order. */
export function interleaved<Entry extends { at: number }>(lists: Entry[][]): Entry[] {
  const left = lists.filter((list) => list.length > 0).map((list) => list.toReversed());
  const merged: Entry[] = [];
  const headTime = (list: Entry[]): number => list.at(-1)?.at ?? Number.NEGATIVE_INFINITY;
  for (let count = lists.flat().length; count > 0; count--) {
    const newest = left.reduce((best, list) => (headTime(list) > headTime(best) ? list : best));
    merged.push(...newest.splice(-1));
  }
  return merged;
}
