import { FilePen } from "lucide-preact";
import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import type { TurnSummary } from "../protocol";
import { t } from "../wording";
import { folderName, relativeTo } from "../wording/format";
import { ThreadSetting } from "./setting";

export function TurnEnd({ turn }: { turn: TurnSummary }): JSX.Element | null {
  const { cwd } = useContext(ThreadSetting);
  const { seconds, ended_at, cost, files, more_files } = turn;
  const words = t.thread.turn;
  if (seconds === null && cost === null && files.length === 0) return null;
  return (
    <p class="turn-end between-items flex-row">
      {seconds !== null && (
        <span title={ended_at ? words.ended(t.common.moment(ended_at)) : undefined}>
          {words.took(seconds)}
        </span>
      )}{" "}
      {cost !== null && <span title={words.costHint}>{words.cost(cost)}</span>}{" "}
      {files.length > 0 && (
        <span class="changed flex-row" title={files.map((path) => relativeTo(cwd, path)).join("\n")}>
          <FilePen /> {words.changed(files.length + more_files)}{" "}
          <span class="ellipsis mono">{files.map(folderName).join(", ")}</span>
        </span>
      )}
    </p>
  );
}
