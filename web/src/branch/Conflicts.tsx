import { TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { Link, runAddress } from "../browser/routing";
import type { Conflict } from "../protocol";
import { useService } from "../service/context";
import { t } from "../wording/branch";
import { titleOf } from "../wording/format";
import { AskAgent } from "./AskAgent";
import { Paths } from "./Paths";
import { resolvePrompt } from "./prompts";

/** A warning for the base, and one for each other run. */
export function Conflicts({ conflicts, base }: { conflicts: Conflict[]; base: string | null }): JSX.Element {
  const runs = useService().listing.runs.value;
  const words = t.branch.conflicts;
  const warnings = [...new Set(conflicts.map((each) => each.with))].map((other) => {
    const paths = conflicts.filter((each) => each.with === other).map(({ path }) => path);
    const run = runs?.find(({ run }) => run === other);
    if (!run && other !== base) return null;
    return (
      <div key={other} class="branch-notice warning">
        <TriangleAlert />
        <div class="stack">
          <p role="status">
            <strong>
              {words.with} {run ? <Link href={runAddress(run)}>{titleOf(run)}</Link> : other}
            </strong>{" "}
            {run && <span class="wide-only">{words.whoeverIsSecond}</span>}
          </p>
          <Paths paths={paths} />
          {!run && <AskAgent label={t.branch.resolve} compose={() => resolvePrompt(other, paths)} />}
        </div>
      </div>
    );
  });
  return <>{warnings}</>;
}
