import { Check, CircleAlert, CircleDashed, X } from "lucide-preact";
import type { JSX } from "preact";
import { doneInWords } from "../branch/doneInWords";
import { JobCard } from "../branch/JobCard";
import { IconButton } from "../design/buttons";
import { Fold } from "../design/Fold";
import { Spinner } from "../design/Placeholder";
import { sentenceOf } from "../design/sentenceOf";
import type { Keeping, KeepStep } from "../protocol";
import { useLastRead, usePolled } from "../service/useLookup";
import { t } from "../wording/groups";
import { type Column, InColumn } from "./columns";

const ICONS = {
  due: CircleDashed,
  skipped: CircleDashed,
  running: Spinner,
  done: Check,
  failed: CircleAlert,
};

interface Props {
  keeping: Keeping;
  columns: Column[];
  /** Undefined for a run that had left the list before this screen was opened. */
  nameOf(run: string): string | undefined;
  onDismiss(): void;
}

/** The progress of a keep, which merges the chosen run and finishes the others, and then its result. */
export function Progress({
  keeping: { run, steps, is_over },
  columns,
  nameOf,
  onDismiss,
}: Props): JSX.Element {
  const words = t.keeping;
  const failed = steps.filter(({ state }) => state === "failed");
  const ending = failed.some((step) => step.run === run) ? "notMerged" : failed.length ? "partly" : "done";
  const Icon = ICONS[is_over ? (failed.length ? "failed" : "done") : "running"];
  const told = ending === "notMerged" ? steps.filter(({ state }) => state !== "skipped") : steps;
  const name = nameOf(run) ?? run;
  return (
    <section class={`keeping ${is_over ? ending : ""}`} aria-label={words.progress} tabIndex={-1}>
      <div class="flex-row">
        <Icon />
        <p role="status">{words[is_over ? ending : "underWay"](name)}</p>
        {is_over && <IconButton icon={X} label={t.common.dismiss} onClick={onDismiss} />}
      </div>
      <Fold key={is_over && !failed.length} label={words.steps} startsOpen={!is_over || failed.length > 0}>
        <ol class="plain-list">
          {told.map((step) => (
            <Step
              key={`${step.run} ${step.kind}`}
              step={step}
              name={nameOf(step.run) ?? step.run}
              column={columns.find((each) => each.run === step.run)}
              onDismiss={onDismiss}
            />
          ))}
        </ol>
      </Fold>
    </section>
  );
}

interface StepProps {
  step: KeepStep;
  name: string;
  column: Column | undefined;
  onDismiss(): void;
}

function Step({
  step: { run, kind, state, job, done, problem },
  name,
  column,
  onDismiss,
}: StepProps): JSX.Element {
  const Icon = ICONS[state];
  // The job's own card has its output, a way to stop it, and the remedies for its failure.
  const question = column?.shown && job ? ({ type: "read_job", run, job } as const) : undefined;
  const running = usePolled(state === "running" ? question : undefined).value;
  const failed = useLastRead(state === "failed" ? question : undefined).value;
  const progress =
    failed ?? (running?.output.trim() || running?.job.state === "waiting" ? running : undefined);
  const outcome = done
    ? doneInWords(done)
    : problem && !progress
      ? sentenceOf(problem)
      : state === "skipped" && t.keeping.skipped;
  return (
    <li class={state}>
      <Icon />
      <div>
        <strong>
          {name} · {t.keeping.kinds[kind]}
        </strong>{" "}
        <span class="muted">{outcome}</span>
        {column && progress && (
          <InColumn of={column}>
            <JobCard job={progress.job} output={progress.output} onDismiss={onDismiss} />
          </InColumn>
        )}
      </div>
    </li>
  );
}
