import "./in-run.css";
import { ArrowUp, Clock, Paperclip, Repeat, Undo2 } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Link } from "../browser/routing";
import { IconButton, InlineButton } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Confirmation, type Proposal } from "../design/Confirmation";
import { isRepeatedClick } from "../design/clicks";
import { sentenceOf } from "../design/sentenceOf";
import type { Schedule } from "../protocol";
import { splitAttached } from "../service/attachedFiles";
import { useRun, useService } from "../service/context";
import { asFailure, Failure } from "../service/Failure";
import { useAction } from "../service/useAction";
import { t } from "../wording/schedules";
import { scheduleAddress } from "./addresses";
import { Moment } from "./Moment";
import { nameOf } from "./schedule";

// More would leave the thread no room.
const SHOWN = 4;

/** Above the message box: what will be sent to this run, the soonest first. */
export function RunSchedules({ schedules }: { schedules: Schedule[] }): JSX.Element {
  const { call, status } = useService();
  const { outbox } = useRun();
  const action = useAction();
  const [proposal, propose] = useState<Proposal | undefined>(undefined);
  const [shown, setShown] = useState(SHOWN);

  async function takeBack(listed: Schedule): Promise<void> {
    const { id, text } = listed.is_abridged
      ? await call({ type: "show_schedule", schedule: listed.id })
      : listed;
    const isAsked = status.peek() === "online";
    try {
      await call({ type: "remove_schedule", schedule: id, unsent: true });
    } catch (error) {
      // The link dropped after the request left. The service may have removed the schedule, so the text is saved
      // here.
      if (isAsked && asFailure(error).code === "offline") outbox.giveBack(text);
      throw error;
    }
    outbox.giveBack(text);
  }

  function askBack(schedule: Schedule): void {
    const work = (): Promise<void> => takeBack(schedule);
    const details = <p>{t.later.imagesLostWhy}</p>;
    if (schedule.images) propose({ title: t.later.imagesLost, verb: t.later.takeBack, details, work });
    else action.attempt(work, t.later.takeBack);
  }

  async function sendNow({ id }: Schedule): Promise<void> {
    const { firings, paused } = await call({ type: "fire_schedule", schedule: id });
    const problem = firings.at(-1)?.problem;
    // If it has paused, its row says why.
    if (problem && !paused) throw new Failure(problem.code, problem.subject);
  }

  const sorted = schedules.toSorted((a, b) => (a.next ?? 0) - (b.next ?? 0));
  return (
    <>
      <ol class="queue scheduled plain-list" aria-label={t.later.waiting}>
        {sorted.slice(0, shown).map((schedule) => (
          <li key={schedule.id}>
            <Summary schedule={schedule} />
            {!schedule.cron && (
              <>
                <IconButton
                  icon={ArrowUp}
                  label={t.later.sendNow}
                  onClick={(event) =>
                    isRepeatedClick(event) || action.attempt(() => sendNow(schedule), t.later.sendNow)
                  }
                />
                <IconButton
                  icon={Undo2}
                  label={t.later.takeBack}
                  hint={t.later.takeBackHint}
                  onClick={(event) => isRepeatedClick(event) || askBack(schedule)}
                />
              </>
            )}
          </li>
        ))}
        {sorted.length > shown && (
          <li>
            <InlineButton
              label={t.inbox.more(sorted.length - shown)}
              onClick={() => setShown(shown + 5 * SHOWN)}
            />
          </li>
        )}
      </ol>
      <Refusal of={action} />
      {proposal && <Confirmation proposal={proposal} onClose={() => propose(undefined)} />}
    </>
  );
}

function Summary({ schedule }: { schedule: Schedule }): JSX.Element {
  const service = useService();
  const { id, cron, text, images, next, problem } = schedule;
  const attached = images + splitAttached(text).files.length;
  return (
    <>
      {cron ? <Repeat role="img" aria-label={t.panel.repeats} /> : <Clock />}
      <Link href={scheduleAddress(service, id)}>
        <span class="ellipsis">{nameOf(schedule)}</span>{" "}
        {attached > 0 && (
          <span class="tag">
            <Paperclip role="img" aria-label={t.files.attached} /> {attached}
          </span>
        )}{" "}
        <span class={problem ? "when fault" : "when"}>
          {problem ? (
            `${cron ? t.schedule.stuck : t.later.notSent} ${sentenceOf(problem)}`
          ) : next ? (
            <Moment at={next} />
          ) : (
            t.schedules.paused
          )}
        </span>
      </Link>
    </>
  );
}
