import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Link, runAddress } from "../browser/routing";
import { Button } from "../design/buttons";
import { sentenceOf } from "../design/sentenceOf";
import { toneOf } from "../design/standings";
import { type Firing, MISSED_COUNTED, type Run } from "../protocol";
import { useService } from "../service/context";
import { t } from "../wording/schedules";
import { Moment } from "./Moment";
import { momentInWords } from "./times";

const PAGE = 10;
const LATE_SECONDS = 60;

/** The tones of the results that only a firing can have. Its other results are standings of its run. */
const TONES = {
  sending: "working",
  queued: "working",
  sent: "",
  missed: "waiting",
  skipped: "waiting",
  refused: "failed",
};

const isOwn = (result: string): result is keyof typeof TONES => result in TONES;

export function Result({ of: { result } }: { of: Firing }): JSX.Element {
  const [tone, name] = isOwn(result)
    ? [TONES[result], t.firings.results[result]]
    : [toneOf(result), t.states[result]];
  return <span class={`status ${tone}`}>{name}</span>;
}

function notesOn(firing: Firing, run: Run | undefined, now: number): string {
  const { at, result, problem, count, until, by_hand, fired_at } = firing;
  const late = (fired_at ?? at) - at;
  const notes = [
    by_hand && t.firings.byHand,
    until && count > 1 && t.firings.series(count, count >= MISSED_COUNTED, momentInWords(until, now)),
    late >= LATE_SECONDS && t.firings.late(t.common.delay(late)),
    result === "queued" && run?.waits_since && t.firings.noPlace,
    problem ? sentenceOf(problem) : result === "missed" && t.firings.missed,
  ];
  return notes.filter(Boolean).join(" ");
}

/** The latest first. Each leads to its run, if it reached one. */
export function Firings({ firings }: { firings: Firing[] }): JSX.Element {
  const { clock, listing } = useService();
  const [shown, setShown] = useState(PAGE);
  if (firings.length === 0) return <p class="muted">{t.firings.none}</p>;
  const rows = firings.map((firing, index) => {
    const notes = notesOn(firing, firing.run ? listing.find(firing.run) : undefined, clock.now.peek());
    // A skipped firing links to the run that was in its way.
    const run = firing.result === "skipped" ? firing.problem?.subject : firing.run;
    const content = (
      <>
        <span class="what">
          <Moment at={firing.at} /> {notes && <span class="small muted wrapped">{notes}</span>}
        </span>{" "}
        {firing.cost > 0 && <span class="aside muted">{t.common.dollars(firing.cost)}</span>}{" "}
        <Result of={firing} />
      </>
    );
    return (
      <li key={index}>
        {run ? <Link href={runAddress({ run, session: null })}>{content}</Link> : <div>{content}</div>}
      </li>
    );
  });
  return (
    <>
      <ol class="rows firings card plain-list">{rows.reverse().slice(0, shown)}</ol>
      {rows.length > shown && (
        <Button tone="more" label={t.inbox.more(rows.length - shown)} onClick={() => setShown(rows.length)} />
      )}
    </>
  );
}
