import { Unanswered } from "../design/Unanswered";
import "./disk-use.css";
import { Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Link, runAddress } from "../browser/routing";
import { IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Confirmation, type Proposal } from "../design/Confirmation";
import { removalOf } from "../opening/Worktrees";
import type { KnownWorktree } from "../protocol";
import { Section } from "../screens/layout";
import { useService } from "../service/context";
import { useAction } from "../service/useAction";
import { useLastRead } from "../service/useLookup";
import { t } from "../wording/branch";
import { folderName, titleOf } from "../wording/format";
import { t as ofRuns } from "../wording/newRun";

/** Each worktree's size by its path, or null if measuring failed. One is measured at a time, as each can be huge. */
function useSizes(worktrees: KnownWorktree[] | undefined): Map<string, number | null> {
  const { call } = useService();
  const [sizes, setSizes] = useState(new Map<string, number | null>());
  useEffect(() => {
    const asking = new AbortController();
    async function measure(): Promise<void> {
      for (const { path } of worktrees ?? []) {
        const size = await call({ type: "measure_folder", folder: path }, asking.signal).catch(() => null);
        if (asking.signal.aborted) return;
        setSizes((known) => new Map(known).set(path, size));
      }
    }
    measure();
    return () => asking.abort();
  }, [worktrees, call]);
  return sizes;
}

export function DiskUse(): JSX.Element {
  const service = useService();
  const { value: worktrees, failure, refresh } = useLastRead({ type: "list_known_worktrees" });
  const [proposal, setProposal] = useState<Proposal | undefined>(undefined);
  const looking = useAction();
  const [sizes, words] = [useSizes(worktrees), t.diskUse];
  const total = worktrees?.reduce((sum, { path }) => sum + (sizes.get(path) ?? 0), 0) ?? 0;

  async function propose({ path, repository }: KnownWorktree): Promise<void> {
    const listed = await service.call({ type: "list_worktrees", folder: repository });
    const found = listed?.worktrees.find((each) => each.path === path);
    if (!found) return refresh();
    const removal = removalOf(service, found);
    setProposal({ ...removal, work: () => removal.work().then(refresh) });
  }

  return (
    <Section title={words.title}>
      <Unanswered of={{ value: worktrees, failure }} />
      {worktrees?.length === 0 && <p class="muted">{words.none}</p>}
      {worktrees?.[0] && (
        <div class="disk-use card">
          <ul class="plain-list">
            {worktrees.map((worktree) => (
              <Row
                key={worktree.path}
                worktree={worktree}
                size={sizes.get(worktree.path)}
                onRemove={() => looking.attempt(() => propose(worktree))}
              />
            ))}
          </ul>
          <p role="status">
            <strong>
              {worktrees.every(({ path }) => sizes.has(path))
                ? words.total(worktrees.length, total)
                : words.measuring}
            </strong>{" "}
            <span class="muted">{words.howToFree}</span>
          </p>
        </div>
      )}
      <Refusal of={looking} />
      {proposal && <Confirmation proposal={proposal} onClose={() => setProposal(undefined)} />}
    </Section>
  );
}

interface RowProps {
  worktree: KnownWorktree;
  size: number | null | undefined;
  onRemove(): void;
}

function Row({ worktree, size, onRemove }: RowProps): JSX.Element {
  const { listing, withTilde } = useService();
  const run = listing.runs.value?.find(({ run }) => worktree.runs.includes(run));
  return (
    <li class="flex-row">
      <div>
        {run ? (
          <Link href={runAddress(run)}>{titleOf(run)}</Link>
        ) : (
          (worktree.branch ?? ofRuns.worktrees.detached)
        )}{" "}
        {!run && <span class="tag">{t.diskUse.noRun}</span>}
        <p class="mono muted small">{withTilde(worktree.path)}</p>
      </div>
      {!run && (
        <IconButton
          icon={Trash2}
          label={ofRuns.worktrees.remove(folderName(worktree.path))}
          onClick={onRemove}
        />
      )}
      <span class="size">{typeof size === "number" ? t.common.bytes(size) : size === null ? "?" : "…"}</span>
    </li>
  );
}
