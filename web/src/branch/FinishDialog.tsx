import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Callout } from "../design/Callout";
import { sentenceOf } from "../design/sentenceOf";
import { Tick } from "../design/Tick";
import { Unanswered } from "../design/Unanswered";
import { wordLoss } from "../opening/Worktrees";
import type { FinishPlan } from "../protocol";
import { useRun, useService } from "../service/context";
import { stakesOf } from "../service/standing";
import { useLookup } from "../service/useLookup";
import { Visible } from "../text/Visible";
import { t } from "../wording/branch";
import { titleOf } from "../wording/format";
import { Paths } from "./Paths";
import { StepDialog } from "./StepDialog";
import type { FollowedJob } from "./useJob";

export function FinishDialog({
  start,
  onClose,
}: {
  start: FollowedJob["start"];
  onClose(): void;
}): JSX.Element {
  const { id, state, outbox } = useRun();
  const { value: plan, failure } = useLookup({ type: "preview_finish", run: id });
  const [wantsTeardown, setWantsTeardown] = useState(true);
  const problem = plan?.teardown_problem;
  const teardown = wantsTeardown && !problem;
  const [run, words, losses] = [state.run.value, t.branch.finish, plan?.losses ?? []];
  const stakes = stakesOf(run, outbox.draft.value.trim() !== "");
  const comments = useService().store.load<unknown[]>(`review.${run.work}`)?.length ?? 0;
  const interrupt = stakes.includes("turn");
  return (
    <StepDialog
      title={words.title(titleOf(run))}
      verb={losses.length ? words.discardVerb : words.verb}
      isReady={plan !== undefined}
      isDestructive={losses.length > 0}
      work={() => start({ type: "finish", run: id, discard: losses, interrupt, teardown })}
      onClose={onClose}
    >
      <Unanswered of={{ value: plan, failure }} />
      {losses.length > 0 && (
        <Callout tone="danger">
          <strong>{words.loses}</strong>
          <Paths paths={losses.map(wordLoss)} />
        </Callout>
      )}
      {comments > 0 && <Callout tone="warning">{words.unsentComments(comments)}</Callout>}
      {problem && (
        <Callout tone="warning">
          {sentenceOf(problem)} {words.noTeardown}
        </Callout>
      )}
      {plan && <Effects plan={plan} stakes={stakes.map((stake) => t.parting.stakes[stake])} />}
      {plan?.teardown && (
        <Tick checked={teardown} onChange={setWantsTeardown}>
          <span>
            {words.teardown}{" "}
            <span class="mono">
              <Visible text={plan.teardown} />
            </span>
          </span>
        </Tick>
      )}
    </StepDialog>
  );
}

function Effects({ plan, stakes }: { plan: FinishPlan; stakes: string[] }): JSX.Element {
  const { withTilde } = useService();
  const { worktree, branch, rebuildable, shared_with } = plan;
  const words = t.branch.finish;
  const effects = [
    words.archives,
    ...stakes,
    worktree && words.removes(withTilde(worktree)),
    rebuildable.length > 0 && words.rebuildable(rebuildable.slice(0, 5).join(", "), rebuildable.length - 5),
    shared_with.length > 0 && words.shared,
    worktree && branch && (plan.deletes_branch ? words.deletes(branch) : words.keeps(branch)),
    !worktree && shared_with.length === 0 && words.noWorktree,
  ];
  return <ul class="effects">{effects.map((effect) => effect && <li key={effect}>{effect}</li>)}</ul>;
}
