import { ChevronRight } from "lucide-preact";
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { Spinner } from "../design/Placeholder";
import type { Item, Tool } from "../protocol";
import { t } from "../wording";
import { folderName } from "../wording/format";
import { ThreadFolds } from "./folds";
import { type Chore, kindOf } from "./kinds";
import { isChore } from "./outline";

const CHORES: Chore[] = ["read", "search", "fetch", "task"];
const NAMES_SHOWN = 8;

interface Props {
  items: Item[];
  open: boolean;
  /** Whether a call with no result can still get one. */
  current: boolean;
}

/** The line that counts a stretch of routine calls. Its items follow it as rows of the thread. */
export function Stretch({ items, open, current }: Props): JSX.Element {
  const folds = useContext(ThreadFolds);
  const calls = items.filter(isChore);
  const callsOf = (chore: Chore): Tool[] => calls.filter((call) => kindOf(call.tool).chore === chore);
  const files = [...new Set(callsOf("read").map((call) => call.text))];
  const counts = CHORES.flatMap((chore) => {
    const count = chore === "read" ? files.length : callsOf(chore).length;
    return count ? t.thread.chores[chore](count) : [];
  });
  return (
    <button
      type="button"
      class="stretch between-items flex-row"
      aria-expanded={open}
      onClick={() => folds.setStretch(items, !open)}
    >
      <ChevronRight class="chevron" />
      <span class="counts">{counts.join(", ")}</span>{" "}
      {!open && <span class="ellipsis mono">{files.slice(0, NAMES_SHOWN).map(folderName).join(", ")}</span>}
      {!open && current && calls.some((call) => call.result === null) && <Spinner />}
    </button>
  );
}
