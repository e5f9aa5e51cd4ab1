import type { JSX } from "preact";
import { t } from "../wording";

/** Lines added and removed. It draws nothing if there are none. */
export function LineCounts({ added, removed }: { added: number; removed: number }): JSX.Element | null {
  if (!added && !removed) return null;
  return (
    <span class="line-counts">
      <ins>+{t.common.number(added)}</ins> <del>−{t.common.number(removed)}</del>
    </span>
  );
}
