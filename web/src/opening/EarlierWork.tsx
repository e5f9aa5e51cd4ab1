import type { JSX } from "preact";
import { Fold } from "../design/Fold";
import type { FolderFacts } from "../protocol";
import { t } from "../wording/newRun";
import { LatestSessions } from "./LatestSessions";
import { Worktrees } from "./Worktrees";

interface Props {
  facts: FolderFacts;
  onResume(session: string, path: string): void;
  /** Called with the path of the worktree that the person has chosen. */
  onChoose(path: string): void;
  /** Called when a worktree may have been removed. */
  onChange(): void;
}

/** Under the form: the folder's latest sessions and its repository's worktrees, to go on in one of them. */
export function EarlierWork({ facts, onResume, onChoose, onChange }: Props): JSX.Element | null {
  const { path, sessions, worktrees } = facts;
  if (sessions.length === 0 && !worktrees) return null;
  return (
    <div class="card">
      {sessions.length > 0 && (
        <LatestSessions sessions={sessions} onResume={(session) => onResume(session, path)} />
      )}
      {worktrees ? (
        <div class="latest">
          <Fold label={t.worktrees.list(worktrees)}>
            <Worktrees folder={path} onChoose={onChoose} onChange={onChange} />
          </Fold>
        </div>
      ) : null}
    </div>
  );
}
