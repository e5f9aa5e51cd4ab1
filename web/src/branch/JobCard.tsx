import { Check, CircleAlert, ExternalLink, X } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Elapsed } from "../design/Age";
import { Button, IconButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Fold } from "../design/Fold";
import { Spinner } from "../design/Placeholder";
import { sentenceOf } from "../design/sentenceOf";
import { wordLoss } from "../opening/Worktrees";
import { Output } from "../output/Output";
import type { Job } from "../protocol";
import { useRun, useService } from "../service/context";
import { useAction } from "../service/useAction";
import { t } from "../wording/branch";
import { AskAgent } from "./AskAgent";
import { doneInWords } from "./doneInWords";
import { Paths } from "./Paths";
import { hookPrompt, rejectedPrompt, resolvePrompt } from "./prompts";

// The failures that the command's output explains, so the output is shown unfolded.
const EXPLAINED_BY_OUTPUT = ["hook_failed", "teardown_failed"];

function outcomeOf({ kind, state, done, problem }: Job): string {
  if (problem) return sentenceOf(problem);
  if (done) return doneInWords(done);
  return state === "waiting" ? t.branch.job.waiting : t.branch.job.running[kind];
}

/** A job as it goes, and then how it ended. */
export function JobCard({
  job,
  output,
  onDismiss,
}: {
  job: Job;
  output: string;
  onDismiss(): void;
}): JSX.Element {
  const { call } = useService();
  const { id: run } = useRun();
  const stopping = useAction(job.job);
  const { done, problem } = job;
  const [words, isOver] = [t.branch.job, Boolean(done || problem)];
  const showsOutput = !isOver || EXPLAINED_BY_OUTPUT.includes(problem?.code ?? "");
  const stop = (): unknown => stopping.attempt(() => call({ type: "stop_job", run }), words.stop);
  return (
    <div class={`branch-notice job ${job.state}`}>
      {done ? <Check /> : problem ? <CircleAlert /> : <Spinner />}
      <div class="stack">
        <div class="headline">
          <p role="status">
            {outcomeOf(job)}{" "}
            {done?.address && (
              <a href={done.address} target="_blank" rel="noreferrer">
                {words.address} <ExternalLink />
              </a>
            )}
          </p>
          {!isOver && <Elapsed since={job.started_at} />}
          {isOver ? (
            <IconButton icon={X} label={t.common.dismiss} onClick={onDismiss} />
          ) : (
            <Button tone="quiet" label={words.stop} onClick={stop} />
          )}
        </div>
        {problem?.details[0] && !showsOutput && (
          <Paths
            paths={problem.code === "worktree_has_work" ? problem.details.map(wordLoss) : problem.details}
          />
        )}
        {output.trim() && showsOutput && <OutputEnd text={output} />}
        {output.trim() && !showsOutput && problem?.code !== "conflict" && (
          <Fold label={words.output}>
            <OutputEnd text={output} />
          </Fold>
        )}
        {problem?.code === "conflict" && (
          <AskAgent
            label={t.branch.resolve}
            compose={() => resolvePrompt(problem.subject, problem.details)}
          />
        )}
        {problem?.code === "hook_failed" && (
          <AskAgent label={t.branch.send} compose={() => hookPrompt(problem.subject, output)} />
        )}
        {problem?.code === "push_rejected" && (
          <AskAgent label={t.branch.send} compose={() => rejectedPrompt(output)} />
        )}
        <Refusal of={stopping} />
      </div>
    </div>
  );
}

function OutputEnd({ text }: { text: string }): JSX.Element {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  return <Output text={text.trimEnd()} box={box} />;
}
