import { useSaved } from "../design/useSaved";
import "./branch.css";
import {
  ArrowDownToLine,
  CircleCheck,
  GitBranch,
  GitCommitHorizontal,
  GitMerge,
  GitPullRequest,
  ListX,
  type LucideIcon,
  TriangleAlert,
  Upload,
} from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { useFocusHeir } from "../design/focus";
import { MoreMenu } from "../design/MoreMenu";
import { sentenceOf } from "../design/sentenceOf";
import type { Branch, Job } from "../protocol";
import { useRun, useService } from "../service/context";
import { useAction } from "../service/useAction";
import { Visible } from "../text/Visible";
import { t } from "../wording/branch";
import { AskAgent } from "./AskAgent";
import { CommitDialog } from "./CommitDialog";
import { Conflicts } from "./Conflicts";
import { FinishDialog } from "./FinishDialog";
import { JobCard } from "./JobCard";
import { Request } from "./Request";
import { MergeDialog, NewRequestDialog } from "./SendingDialogs";
import { hasFailedCheck, hasLanded, isPossible, nextSteps, STEPS, type Step } from "./steps";
import { useBranchState } from "./useBranchState";
import { useCommitMessage } from "./useCommitMessage";
import type { FollowedJob } from "./useJob";

const ICONS: Record<Step, LucideIcon> = {
  commit: GitCommitHorizontal,
  update: ArrowDownToLine,
  merge: GitMerge,
  push: Upload,
  request: GitPullRequest,
  finish: CircleCheck,
};
// A job that succeeded before the pane opened is still shown if it started at most this long before.
const NEWS_SECONDS = 120;

interface Props {
  isShown: boolean;
  /** Changes whenever the files or HEAD change. */
  version: string | undefined;
  jobs: FollowedJob;
}

/** The job to show, and the way to dismiss it, which a reload remembers. */
function useShownJob(job: Job | undefined): [Job | undefined, () => void] {
  const { store, clock } = useService();
  const [dismissed, setDismissed] = useSaved<string>(store, `jobSeen.${useRun().id}`);
  const [openedAt] = useState(() => clock.now.peek());
  const isOld = job?.done && job.started_at < openedAt - NEWS_SECONDS;

  return [isOld || job?.job === dismissed ? undefined : job, () => setDismissed(job?.job)];
}

/** Where the run's branch stands, what is in its way, and its next step. */
export function BranchBar({ isShown, version, jobs }: Props): JSX.Element | null {
  const { id: run, state } = useRun();
  const { job, output, isUnderWay, start } = jobs;
  const polled = useBranchState(isShown && !isUnderWay, version);
  const [dialog, setDialog] = useState<Step | undefined>(undefined);
  const [showsRequest, showRequest] = useState(false);
  const [latest, dismiss] = useShownJob(job);
  const [action, message] = [useAction(job?.job), useCommitMessage(job)];
  useFocusHeir(".branch-bar", () => [".branch-bar"]);
  const [branch, request] = [polled.branch.value, polled.request.value];
  // A job's conflict is no longer shown once the base has been merged in, or is being merged in.
  const isTakenUp = branch?.behind === 0 || Boolean(branch?.under_way);
  const news = latest?.problem?.code === "conflict" && isTakenUp ? undefined : latest;
  const toldByJob = news?.problem?.code === "conflict" ? news.problem.subject : undefined;

  function take(step: Step): void {
    if (step === "update") action.attempt(() => start({ type: "update_branch", run }), labelOf(step));
    else if (step === "push") action.attempt(() => start({ type: "push_branch", run }), labelOf(step));
    else setDialog(step);
  }

  const labelOf = (step: Step): string =>
    step === "update" ? t.branch.updateFrom(branch?.base) : t.branch.steps[step];
  const button = (step: Step, tone: string): JSX.Element => (
    <Button
      key={step}
      tone={tone}
      icon={ICONS[step]}
      label={labelOf(step)}
      disabled={isUnderWay || (branch ? !isPossible(step, branch, request) : step !== "finish")}
      onClick={() => take(step)}
    />
  );

  if (branch === undefined && !polled.branch.failure) return null;
  const [first, second]: Step[] = branch ? nextSteps(branch, request) : ["finish"];
  const isLanded = Boolean(branch && hasLanded(branch, state.run.value));
  const isDue = first !== "finish" || request?.state === "merged" || isLanded;
  const common = { start, onClose: () => setDialog(undefined) };
  return (
    <section class="branch-bar" aria-label={t.branch.name}>
      <div class="branch-notices">
        <Refusal of={action} />
        {news && <JobCard key={news.job} job={news} output={output} onDismiss={dismiss} />}
        {branch?.under_way && !isUnderWay && <HalfDone operation={branch.under_way} />}
        {!branch?.under_way && (
          <Conflicts
            conflicts={polled.conflicts.filter((each) => each.with !== toldByJob)}
            base={branch?.base ?? null}
          />
        )}
        {polled.request.failure?.code === "forge_failed" && (
          <p class="branch-notice muted">
            {sentenceOf({ code: "forge_failed", subject: polled.request.failure.subject })}
          </p>
        )}
      </div>
      <Request lookup={polled.request} isOpen={showsRequest} setOpen={showRequest} />
      <div class="branch-row flex-row">
        {branch ? (
          <Position branch={branch} isLanded={isLanded} />
        ) : (
          <p class="position muted">{t.branch.none}</p>
        )}
        {second && button(second, "other-way")}
        {first && button(first, isDue ? "primary" : "")}
        {!first && hasFailedCheck(request) && (
          <Button
            tone="primary"
            icon={ListX}
            label={t.branch.request.seeChecks}
            onClick={() => showRequest(true)}
          />
        )}
        {branch && (
          <MoreMenu label={t.branch.allSteps}>{STEPS.map((step) => button(step, "quiet"))}</MoreMenu>
        )}
      </div>
      {branch && dialog === "commit" && <CommitDialog branch={branch} message={message} {...common} />}
      {branch && dialog === "merge" && <MergeDialog branch={branch} {...common} />}
      {branch && dialog === "request" && <NewRequestDialog branch={branch} {...common} />}
      {dialog === "finish" && <FinishDialog {...common} />}
    </section>
  );
}

function HalfDone({ operation }: { operation: string }): JSX.Element {
  return (
    <div class="branch-notice warning">
      <TriangleAlert />
      <div class="stack">
        <p>{t.branch.underWay(operation)}</p>
        <AskAgent label={t.branch.complete} compose={() => t.branch.prompts.complete(operation)} />
      </div>
    </div>
  );
}

function Position({ branch, isLanded }: { branch: Branch; isLanded: boolean }): JSX.Element {
  const { name, base, ahead, behind, uncommitted, unpushed } = branch;
  const words = t.branch.position;
  const facts = [
    base && (isLanded ? words.merged(base) : words.against(base, ahead, behind)),
    uncommitted && words.uncommitted(uncommitted),
    unpushed && words.unpushed(unpushed),
  ];
  return (
    <>
      <GitBranch class="muted wide-only" />
      <div class="position">
        <strong class="ellipsis">{name ? <Visible text={name} /> : words.detached}</strong>
        <p class="muted small">{facts.filter(Boolean).join(" · ") || words.clean}</p>
      </div>
    </>
  );
}
