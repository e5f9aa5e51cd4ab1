import { useSaved } from "../../design/useSaved";
import "./findings.css";
import { Check, CornerUpLeft, ScanSearch } from "lucide-preact";
import type { JSX } from "preact";
import { Link } from "../../browser/routing";
import { Button } from "../../design/buttons";
import { Refusal } from "../../design/Callout";
import type { Findings, Run } from "../../protocol";
import { useService } from "../../service/context";
import { isInTurn, takesMessages } from "../../service/standing";
import { useAction } from "../../service/useAction";
import { useLastRead } from "../../service/useLookup";
import { agentTitle } from "../../wording/agents";
import { titleOf } from "../../wording/format";
import { t } from "../../wording/groups";

/** What the reviewer said last. None while it works. */
export function useFindings(reviewer: Run): Findings | undefined {
  const isDue = !isInTurn(reviewer) && reviewer.outcome !== null;
  return useLastRead(isDue ? { type: "read_findings", run: reviewer.run } : undefined, reviewer.active_at)
    .value;
}

interface Props {
  reviewer: Run;
  author: Run;
  findings: Findings;
}

/** The service sends the same findings once, so another browser's second press does no harm. */
export function SendFindings({ reviewer, author, findings }: Props): JSX.Element | null {
  const { call, store } = useService();
  const [sent, setSent] = useSaved<string>(store, `findingsSent.${reviewer.work}`);
  const action = useAction(findings.id);
  const [isSent, label] = [sent === findings.id, t.reviewer.send(agentTitle(author.agent))];

  async function send(): Promise<void> {
    await call({ type: "send_findings", run: reviewer.run, text: t.reviewer.preface, seen: findings.id });
    setSent(findings.id);
  }

  if (!takesMessages(author)) return null;
  return (
    <>
      <Button
        icon={isSent ? Check : CornerUpLeft}
        label={isSent ? t.reviewer.sent : label}
        busy={action.busy}
        aria-disabled={isSent}
        onClick={() => isSent || action.busy || action.attempt(send, label)}
      />
      <Refusal of={action} />
    </>
  );
}

/** On a reviewer's own screen: whose work it reviews, and the way to hand its findings back. */
export function ReviewOf({ run }: { run: Run }): JSX.Element | null {
  const { listing, runAddress } = useService();
  const author = listing.runs.value?.find(({ work }) => work === run.reviews);
  const findings = useFindings(run);
  if (!author) return null;
  return (
    <section class="review-of card" aria-label={t.reviewer.findings}>
      <p class="flex-row">
        <ScanSearch class="muted" />
        <span class="ellipsis">
          {t.reviewer.reviews} <Link href={runAddress(author)}>{titleOf(author)}</Link>
        </span>
      </p>
      {findings && <SendFindings reviewer={run} author={author} findings={findings} />}
    </section>
  );
}
