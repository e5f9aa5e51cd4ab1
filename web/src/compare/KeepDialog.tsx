import { Unanswered } from "../design/Unanswered";
import "../branch/branch.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Paths } from "../branch/Paths";
import { MessageField, StepDialog } from "../branch/StepDialog";
import { newUuid } from "../browser/uuid";
import { Callout } from "../design/Callout";
import { Segments } from "../design/Segments";
import { sentenceOf } from "../design/sentenceOf";
import { Tick } from "../design/Tick";
import { wordLoss } from "../opening/Worktrees";
import type { Keeping, Parting, Run } from "../protocol";
import { useService } from "../service/context";
import { standingOf } from "../service/standing";
import { useLookup } from "../service/useLookup";
import { Visible } from "../text/Visible";
import { t } from "../wording/groups";
import type { Column } from "./columns";

type Way = keyof typeof t.keeping.ways;

interface Props {
  kept: Column;
  /** The whole group, reviewers included. */
  members: Run[];
  nameOf(run: string): string;
  onStarted(keeping: Keeping): void;
  onClose(): void;
}

export function KeepDialog({ kept, members, nameOf, onStarted, onClose }: Props): JSX.Element {
  const { call, store } = useService();
  const words = t.keeping;
  const news = members.map((each) => `${each.run} ${standingOf(each)} ${each.added} ${each.removed}`).join();
  const { value: plan, failure, refresh } = useLookup({ type: "preview_keep", run: kept.run }, news);
  // The state of the files that the person saw as they pressed Keep. The dialog then covers any later change.
  const [seen] = useState(kept.compared?.after);
  const [picked, pick] = useState<Way>(store.load<boolean>("squashes") ? "squash" : "merge");
  const [typed, setTyped] = useState<string | undefined>(undefined);
  const [save, setSave] = useState(true);
  const [wantsTeardown, setWantsTeardown] = useState(true);

  const [branch, others] = [plan?.branch, plan?.others ?? []];
  const way = branch?.base_is_local === false ? "leave" : picked;
  const message = typed ?? plan?.message ?? "";
  const needsMessage = way === "squash" || (way === "merge" && Boolean(branch?.uncommitted));
  const lossesOf = (other: Parting): string[] => (save ? other.unsaveable : other.plan.losses);
  const losing = others.filter((other) => lossesOf(other).length > 0);
  const working = others.filter((other) => other.is_at_work);
  const rivals = members.filter(({ run, reviews }) => !reviews && run !== kept.run);
  const reviewers = members.length - rivals.length - 1;
  const problem = others.find((other) => other.plan.teardown_problem)?.plan.teardown_problem;
  const teardowns = [...new Set(others.flatMap((other) => other.plan.teardown ?? []))];
  const teardown = wantsTeardown && !problem;

  async function keep(): Promise<void> {
    if (way !== "leave") store.save("squashes", way === "squash");
    const discard = Object.fromEntries(losing.map((other) => [other.run, lossesOf(other)]));
    const merging = { merge: way !== "leave", squash: way === "squash", message, seen };
    const parting = { save, discard, interrupt: working.length > 0, teardown };
    try {
      onStarted(await call({ type: "keep", run: kept.run, keep: newUuid(), ...merging, ...parting }));
    } catch (error) {
      refresh();
      throw error;
    }
  }

  const [name, base] = [branch?.name ?? "", branch?.base ?? ""];
  const [verb, discardVerb] =
    way === "leave" ? [words.verb, words.discardVerb] : [words.mergeVerb, words.discardMergeVerb];
  const effects = [
    way !== "leave" && branch?.uncommitted && words.commits(branch.uncommitted),
    { merge: words.merges(name, base), squash: words.squashes(name, base), leave: words.leaves }[way],
    rivals.length > 0 && words.finishes(rivals.map(({ run }) => nameOf(run))),
    reviewers > 0 && words.reviewers(reviewers),
  ];
  const warnings = [
    ...working.map(({ run }) => words.stops(nameOf(run))),
    ...rivals.flatMap(({ run, work }) =>
      store.load<unknown[]>(`review.${work}`)?.length ? words.unsentComments(nameOf(run)) : [],
    ),
    ...(problem ? [`${sentenceOf(problem)} ${t.branch.finish.noTeardown}`] : []),
  ];
  return (
    <StepDialog
      title={words.title(kept.name)}
      verb={losing.length ? discardVerb : verb}
      isReady={plan !== undefined && !(needsMessage && !message.trim())}
      isDestructive={losing.length > 0}
      work={keep}
      onClose={onClose}
    >
      <Unanswered of={{ value: plan, failure }} />
      {branch?.base_is_local && (
        <Segments
          label={words.how}
          segments={Object.entries(words.ways).map(([value, name]) => ({ value: value as Way, name }))}
          chosen={way}
          onPick={pick}
        />
      )}
      {plan && needsMessage && (
        <MessageField label={t.branch.commit.message} value={message} onInput={setTyped} />
      )}
      {plan && (
        <ul class="effects">{effects.map((effect) => (effect ? <li key={effect}>{effect}</li> : null))}</ul>
      )}
      {others.some((other) => other.uncommitted) && (
        <Tick checked={save} onChange={setSave}>
          {words.save}
        </Tick>
      )}
      {teardowns.length > 0 && (
        <Tick checked={teardown} onChange={setWantsTeardown}>
          <span>
            {t.branch.finish.teardown}{" "}
            <span class="mono wrapped">
              <Visible text={teardowns.join("\n")} />
            </span>
          </span>
        </Tick>
      )}
      {warnings.map((warning) => (
        <Callout key={warning} tone="warning">
          {warning}
        </Callout>
      ))}
      {losing.map((other) => (
        <Callout key={other.run} tone="danger">
          <strong>{words.loses(nameOf(other.run))}</strong>
          <Paths paths={lossesOf(other).map(wordLoss)} />
        </Callout>
      ))}
    </StepDialog>
  );
}
