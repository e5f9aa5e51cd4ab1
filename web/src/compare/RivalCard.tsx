import { CircleCheck, MessageSquareText, ScanSearch, Trophy } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { FinishDialog } from "../branch/FinishDialog";
import { Link } from "../browser/routing";
import { newUuid } from "../browser/uuid";
import { Button, IconLink } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Caveats } from "../design/Caveats";
import { Fold } from "../design/Fold";
import { LineCounts } from "../design/LineCounts";
import { StatusBadge } from "../design/StatusBadge";
import { sentenceOf } from "../design/sentenceOf";
import { withCode } from "../design/withCode";
import type { Run } from "../protocol";
import { Requests } from "../requests/Requests";
import { useReviewingOf } from "../review/Reviewing";
import { SendFindings, useFindings } from "../review/reviewer/Findings";
import { ReviewDialog } from "../review/reviewer/ReviewDialog";
import { useComparison } from "../review/useComparison";
import { RunContext, useFeed, useRun, useService } from "../service/context";
import { nameAmong } from "../service/groups";
import { OpenPane } from "../service/OpenPane";
import { isInTurn } from "../service/standing";
import { Markdown } from "../text/Markdown";
import { modelName } from "../wording/format";
import { t } from "../wording/groups";
import type { Followed } from "./columns";
import { useMarkedRead } from "./useMarkedRead";

interface Props {
  run: Run;
  name: string;
  series: number;
  reviewers: Run[];
  /** `frozen` while a keep removes worktrees, and `alone` once the group has no other run to choose from. */
  standing: "rival" | "frozen" | "alone";
  isKept: boolean;
  onFollow(followed: Followed): void;
  onKeep(): void;
}

/** One run of the group: where it stands, what it asks, and what can be done with it. */
export function RivalCard(props: Props): JSX.Element {
  const { run, name, series, reviewers, isKept } = props;
  const { outboxOf, store, runAddress } = useService();
  const feed = useFeed(run.run, true);
  const state = feed.state.value;
  const shown = useMemo(() => {
    const [id, { pages, isShown }] = [run.run, feed];
    return state && { id, state, pages, isShown, outbox: outboxOf(id), pane: new OpenPane(id, store) };
  }, [feed, state]);
  useMarkedRead(run);
  return (
    <section class="rival" aria-label={name} data-series={series}>
      <header class="flex-row">
        <h2 class="whose ellipsis" title={name}>
          {name}
        </h2>
        {isKept && <span class="tag">{t.comparing.kept}</span>}
        <StatusBadge run={run} />
        <IconLink icon={MessageSquareText} label={t.comparing.open} href={runAddress(run)} />
      </header>
      {shown && (
        <RunContext value={shown}>
          <Work {...props} />
        </RunContext>
      )}
      {reviewers.map((reviewer) => (
        <Reviewer key={reviewer.run} reviewer={reviewer} author={run} />
      ))}
    </section>
  );
}

function Work({ run, name, standing, onFollow, onKeep }: Props): JSX.Element {
  const { call } = useService();
  const shown = useRun();
  const words = t.comparing;
  const reviewing = useReviewingOf(run.work);
  const { compared, failure } = useComparison(standing !== "frozen", "run");
  useLayoutEffect(() => onFollow({ shown, reviewing, compared }), [shown, reviewing, compared]);
  const [dialog, setDialog] = useState<"review" | "finish" | undefined>(undefined);
  const onClose = (): void => setDialog(undefined);
  const cost = shown.state.cost.value;
  const facts = [
    compared && words.fileCount(compared.files.length + compared.more),
    cost === null ? run.outcome && !isInTurn(run) && words.unknownCost : t.common.dollars(cost),
    run.model && !name.includes(modelName(run.model)) && modelName(run.model),
  ];
  return (
    <>
      <p class="facts small muted ellipsis" title={run.model ?? undefined}>
        {compared?.files[0] && (
          <>
            <LineCounts {...compared.lines} /> ·{" "}
          </>
        )}
        {facts.filter(Boolean).join(" · ")}
      </p>
      {compared?.more ? <p class="small muted">{words.more(compared.more)}</p> : null}
      <div class="actions">
        {standing === "alone" ? (
          <Button icon={CircleCheck} label={t.branch.steps.finish} onClick={() => setDialog("finish")} />
        ) : (
          <Button
            icon={Trophy}
            label={words.keep}
            disabled={standing === "frozen" || !compared}
            onClick={onKeep}
          />
        )}
        <Button
          tone="quiet"
          icon={ScanSearch}
          label={t.reviewer.ask}
          disabled={standing === "frozen" || !compared?.files.length}
          onClick={() => setDialog("review")}
        />
      </div>
      <Caveats agent={run.agent} caveats={run.caveats.filter(({ code }) => code === "may_not_ask")} />
      {standing !== "frozen" && <Refusal of={{ failure }} />}
      <Requests run={run.run} requests={shown.state.requests.value} />
      <Holdup run={run} />
      {!isInTurn(run) && <LastAnswer />}
      {dialog === "review" && <ReviewDialog {...{ run, name, onClose }} />}
      {dialog === "finish" && (
        <FinishDialog start={(command) => call({ ...command, job: newUuid() })} onClose={onClose} />
      )}
    </>
  );
}

/** What the run is doing, or why it has stopped. The buttons that deal with that are on the run's own screen. */
function Holdup({ run }: { run: Run }): JSX.Element | null {
  const { obstacle, ending, state, activity, cwd } = run;
  if (state === "working") return <p class="small muted ellipsis">{activity.replace(`${cwd}/`, "")}</p>;
  const cause = obstacle ? sentenceOf(obstacle) : state === "failed" && ending?.cause;
  return cause ? <p class="small wrapped">{withCode(t.told(cause))}</p> : null;
}

function LastAnswer(): JSX.Element | null {
  const last = useRun().state.thread.value.findLast(({ kind }) => kind === "text" || kind === "prompt");
  if (last?.kind !== "text") return null;
  return (
    <Fold label={t.comparing.answer}>
      <Said text={last.text} />
    </Fold>
  );
}

const Said = ({ text }: { text: string }): JSX.Element => (
  <div class="said" tabIndex={0}>
    <Markdown text={text} />
  </div>
);

function Reviewer({ reviewer, author }: { reviewer: Run; author: Run }): JSX.Element {
  const { runAddress } = useService();
  const requests = useFeed(reviewer.run, true).state.value?.requests.value ?? [];
  const [findings, name] = [useFindings(reviewer), nameAmong(reviewer, [])];
  useMarkedRead(reviewer);
  return (
    <section class="reviewer" aria-label={name}>
      <header class="flex-row">
        <ScanSearch class="muted" />
        <h3 class="ellipsis">
          <Link href={runAddress(reviewer)}>{name}</Link>
        </h3>
        <StatusBadge run={reviewer} />
      </header>
      <Requests run={reviewer.run} requests={requests} />
      <Holdup run={reviewer} />
      {findings && <Said text={findings.text} />}
      {findings && <SendFindings {...{ reviewer, author, findings }} />}
    </section>
  );
}
