import type { JSX } from "preact";
import { useLookup } from "../service/useLookup";
import { t } from "../wording/newRun";
import { BaseChoice, RefField } from "./BaseChoice";
import { type Choices, makesWorktree } from "./choices";

interface Props {
  /** The folder as the service understands it. */
  path: string | undefined;
  choices: Choices;
  onPick(choices: Choices): void;
}

/** The branch and the base of the worktree, if the choices make one. */
export function WorktreeChoices({ path, choices, onPick }: Props): JSX.Element | null {
  const isMade = makesWorktree(choices);
  const branches = useLookup(path && isMade ? { type: "list_branches", folder: path } : undefined).value;
  if (!isMade) return null;
  return (
    <>
      {typeof choices.worktree === "string" && (
        <RefField
          label={t.worktrees.branch}
          example={t.worktrees.branchExample}
          value={choices.worktree}
          onInput={(worktree) => onPick({ worktree })}
        />
      )}
      <BaseChoice branches={branches} base={choices.base ?? null} onPick={(base) => onPick({ base })} />
    </>
  );
}
