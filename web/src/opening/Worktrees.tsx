import { GitBranch, Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { arrowKeys } from "../design/arrowKeys";
import { IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Confirmation, type Proposal } from "../design/Confirmation";
import { Loading } from "../design/Placeholder";
import type { Worktree } from "../protocol";
import { useService } from "../service/context";
import type { Service } from "../service/Service";
import { useLookup } from "../service/useLookup";
import { Target } from "../text/Visible";
import { folderName } from "../wording/format";
import { t } from "../wording/newRun";

/** A line of work that would be lost. French's no-break space is replaced, or `Visible` would flag it as hidden. */
export const wordLoss = (loss: string): string => t.told(loss).replace("\u00a0:", " :");

export function removalOf({ call, withTilde }: Service, { path, branch, losses }: Worktree): Proposal {
  const words = t.worktrees;
  return {
    title: words.removeTitle,
    verb: losses.length ? words.discardVerb : words.removeVerb,
    isDestructive: losses.length > 0,
    details: (
      <>
        <p class="mono wrapped">{withTilde(path)}</p>
        {branch && <p class="muted wrapped">{words.keeps(branch)}</p>}
        {losses.length > 0 && (
          <>
            <p>{words.loses}</p>
            <Target text={losses.map(wordLoss).join("\n")} />
          </>
        )}
      </>
    ),
    work: () => call({ type: "remove_worktree", folder: path, discard: losses }),
  };
}

interface Props {
  folder: string;
  onChoose(path: string): void;
  onChange(): void;
}

export function Worktrees({ folder, onChoose, onChange }: Props): JSX.Element {
  const service = useService();
  const [proposal, setProposal] = useState<Proposal | undefined>(undefined);
  const { value, failure } = useLookup({ type: "list_worktrees", folder }, proposal?.title);

  function close(): void {
    setProposal(undefined);
    onChange();
  }

  if (failure) return <Refusal of={{ failure }} />;
  if (value === undefined) return <Loading />;
  return (
    <>
      <ul ref={arrowKeys} class="rows plain-list">
        {value?.worktrees.map((worktree) => (
          <li key={worktree.path}>
            <button type="button" title={t.worktrees.use} onClick={() => onChoose(worktree.path)}>
              <GitBranch class="muted" />
              <span class="what">
                <span class="ellipsis">{worktree.branch ?? t.worktrees.detached}</span>
                <span class="ellipsis mono muted small">{service.withTilde(worktree.path)}</span>
              </span>
              <span class="how">
                {worktree.unmerged > 0 && <span class="tag">{t.worktrees.unmerged(worktree.unmerged)}</span>}
                {worktree.losses.length > 0 && <span class="tag">{t.worktrees.unsaved}</span>}
              </span>
            </button>
            <IconButton
              icon={Trash2}
              label={t.worktrees.remove(folderName(worktree.path))}
              onClick={() => setProposal(removalOf(service, worktree))}
            />
          </li>
        ))}
      </ul>
      {proposal && <Confirmation proposal={proposal} onClose={close} />}
    </>
  );
}
