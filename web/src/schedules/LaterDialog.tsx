import "./in-run.css";
import { Repeat } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { navigate } from "../browser/routing";
import { newUuid } from "../browser/uuid";
import { Button } from "../design/buttons";
import { Refusal } from "../design/Callout";
import { Dialog } from "../design/Dialog";
import { SCHEDULED_CHARS } from "../protocol";
import { upload } from "../service/Attachments";
import { useHub, useRun, useService } from "../service/context";
import { Failure } from "../service/Failure";
import { isPending } from "../service/ScheduleList";
import { useAction } from "../service/useAction";
import { t } from "../wording/schedules";
import { addAddress } from "./addresses";
import { prepareDraft } from "./draft";
import { Input } from "./fields";
import { Moment } from "./Moment";
import { asField, fromField, offersAt } from "./moments";
import { ownZone } from "./times";

/** The last try, whose reply may have been lost. */
interface Tried {
  key: string;
  message: string;
}

/** Sends what is in the message box at a later time. It stays in the box until the service has it. */
export function LaterDialog({ onClose }: { onClose(): void }): JSX.Element {
  const [service, hub] = [useService(), useHub()];
  const { call, clock, store } = service;
  const { id: run, outbox } = useRun();
  const { attachments } = outbox;
  const [offers] = useState(() => offersAt(clock.now.peek()));
  const [chosen, setChosen] = useState(() => asField(offers.at(-1)?.[1] ?? 0));
  const action = useAction();

  async function schedule(at: number): Promise<void> {
    await attachments.ready;
    const [text, attached] = [outbox.draft.peek(), attachments.all.peek()];
    if (text.length > SCHEDULED_CHARS) throw new Failure("limit", t.scheduleEditor.tooLong(SCHEDULED_CHARS));
    const message = JSON.stringify([text, attached.map(({ size }) => size)]);
    const tried = store.load<Tried>(`later.${run}`);
    const key = tried?.message === message ? tried.key : newUuid();
    store.save(`later.${run}`, { key, message });
    const added = await call({
      type: "add_schedule",
      run,
      text,
      at,
      zone: ownZone,
      key,
      ...(await upload(service, attached)),
    });
    // If the time differs, an earlier try whose reply was lost has already made this schedule.
    const isRetimed = added.at !== at;
    if (isRetimed && isPending(added)) await call({ type: "edit_schedule", schedule: added.id, at });
    store.save(`later.${run}`, undefined);
    if (isRetimed && !isPending(added)) throw new Failure("already_sent");
    if (outbox.draft.peek() === text) outbox.setDraft("");
    if (attached.length) attachments.set([]);
    onClose();
  }

  const sendAt = (at: number): unknown => action.busy || action.attempt(() => schedule(at), t.composer.later);

  function sendAtChosen(event: Event): void {
    event.preventDefault();
    sendAt(fromField(chosen));
  }

  function repeat(): void {
    const text = outbox.draft.peek();
    prepareDraft(hub.store, run, { text, taken: text, target: "run", run });
    onClose();
    navigate(addAddress(service, run));
  }

  const footer = <Button tone="quiet" icon={Repeat} label={t.later.repeat} onClick={repeat} />;
  return (
    <Dialog title={t.composer.later} footer={footer} onClose={onClose}>
      <ul class="rows offers card plain-list">
        {offers.map(([offer, at]) => (
          <li key={offer}>
            <button type="button" onClick={() => sendAt(at)}>
              <span class="what">{t.later.offers[offer]}</span>{" "}
              <span class="muted">
                <Moment at={at} />
              </span>
            </button>
          </li>
        ))}
      </ul>
      <form class="schedule-fields" onSubmit={sendAtChosen}>
        <Input
          label={t.later.chosen}
          look="wide"
          type="datetime-local"
          required
          value={chosen}
          onInput={setChosen}
        />
        <Button type="submit" label={t.later.confirm} busy={action.busy} />
      </form>
      <Refusal of={action} />
    </Dialog>
  );
}
