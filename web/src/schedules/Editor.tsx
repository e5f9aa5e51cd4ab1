import "./editor.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { leaveFor, placeAddress } from "../browser/routing";
import { newUuid } from "../browser/uuid";
import { Button } from "../design/buttons";
import { OnMachine } from "../design/OnMachine";
import { readAmount } from "../opening/amount";
import { checkOffered } from "../opening/ChosenAgent";
import { readExtras } from "../opening/extras";
import { useStillListed } from "../opening/MachineChoice";
import { type AddSchedule, SCHEDULED_CHARS, type Schedule } from "../protocol";
import { Heading, Section } from "../screens/layout";
import { wouldHave } from "../service/capabilities";
import { useHub, useService } from "../service/context";
import { asFailure, Failure } from "../service/Failure";
import { useAction } from "../service/useAction";
import { t } from "../wording/schedules";
import { scheduleAddress } from "./addresses";
import { Consent } from "./Consent";
import { type Draft, useScheduleDraft } from "./draft";
import { CapField, Input } from "./fields";
import { fromField } from "./moments";
import { RuleFields } from "./RuleFields";
import { cronOf } from "./rule";
import { TargetFields } from "./TargetFields";

interface Props {
  /** What its draft is stored under. */
  name: string;
  initial: Draft;
  /** The schedule that is being edited. A new one has none. */
  schedule?: Schedule;
}

type Wish = Pick<AddSchedule, "text" | "cron" | "zone" | "at" | "run" | "opening" | "budget">;

function wishOf(draft: Draft, variables: string, agreed: string[] | undefined): Wish {
  const { text, rule, zone, at, run, folder, choices, extraFolders, cap } = draft;
  if (text.length > SCHEDULED_CHARS) throw new Failure("limit", t.scheduleEditor.tooLong(SCHEDULED_CHARS));
  const when = at === null ? { cron: cronOf(rule), zone: zone.trim() } : { at: fromField(at) };
  const common = { text, ...when, budget: readAmount(cap) };
  if (draft.target === "run") return { ...common, run };
  const extras = readExtras(extraFolders, variables);
  return {
    ...common,
    opening: { ...choices, ...extras, type: "open", folder, trust: Boolean(agreed), agreed },
  };
}

export function Editor({ name, initial, schedule }: Props): JSX.Element {
  const origin = useService();
  const { draft, change, discard } = useScheduleDraft(name, initial);
  const service = useHub().on(useStillListed(draft.machine));
  const { call, schedules } = service;
  // The page is never sent the variables' values. One that is saved empty keeps the value that it has.
  const [variables, setVariables] = useState(
    Object.keys(schedule?.opening?.variables ?? {})
      .map((variable) => `${variable}=`)
      .join("\n"),
  );
  const action = useAction();
  const words = t.scheduleEditor;
  const verb = schedule ? t.common.save : words.create;

  function edit({ id }: Schedule, { run, at, ...wish }: Wish): Promise<Schedule> {
    // The run and the time are sent only if they changed: the service would refuse a stopped run or a past time.
    const changed = { ...(run !== initial.run && { run }), ...(draft.at !== initial.at && { at }) };
    return call({ type: "edit_schedule", schedule: id, ...wish, ...changed });
  }

  async function add(wish: Wish): Promise<Schedule> {
    const key = draft.key ?? newUuid();
    change({ key });
    const added = await call({ type: "add_schedule", key, ...wish }).catch((error) => {
      if (asFailure(error).code !== "offline") change({ key: draft.key });
      throw error;
    });
    // If an earlier try made the schedule, the service has just returned it as it was. So later changes are sent as
    // an edit.
    return draft.key ? edit(added, wish) : added;
  }

  const { agent } = (draft.target === "new" ? draft.choices : service.listing.find(draft.run)) ?? {};
  // A cap that was typed stays in sight, so that it can be taken out.
  const takesCap = wouldHave({ agent }, "budget") || draft.cap !== "";

  function save(agreed?: string[]): void {
    if (action.busy) return;
    action.attempt(async () => {
      const wish = wishOf(draft, variables, agreed);
      if (wish.opening) await checkOffered(service, wish.opening);
      const saved = await (schedule ? edit(schedule, wish) : add(wish));
      schedules.expect(saved);
      const outbox = draft.taken && origin.outboxOf(name);
      if (outbox && outbox.draft.peek() === draft.taken) outbox.setDraft("");
      leave(scheduleAddress(service, saved.id));
    }, verb);
  }

  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    if (draft.at !== null || cronOf(draft.rule)) save();
    else event.currentTarget.querySelector<HTMLElement>(".days button")?.focus();
  }

  function leave(address: string): void {
    discard();
    leaveFor(address);
  }

  return (
    <>
      <OnMachine name={service.machine}>
        <Heading title={schedule ? words.editTitle : t.schedules.add} />
      </OnMachine>
      <form class="schedule-editor stack" onSubmit={submit}>
        <label class="named prompt-field">
          <span>{t.schedule.prompt}</span>
          <textarea
            class="field"
            rows={4}
            required
            placeholder={words.promptHint}
            value={draft.text}
            onInput={(event) => change({ text: event.currentTarget.value })}
          />
        </label>
        <Section title={words.when}>
          {draft.at === null ? (
            <RuleFields rule={draft.rule} zone={draft.zone} onChange={change} />
          ) : (
            <div class="card schedule-fields">
              <Input
                label={words.time}
                type="datetime-local"
                required
                value={draft.at}
                onInput={(at) => change({ at })}
              />
            </div>
          )}
        </Section>
        <Section title={words.where}>
          <TargetFields
            draft={{ ...draft, machine: service.machine }}
            // A schedule cannot change machines once it exists, or may exist because a reply was lost.
            canMove={!schedule && !draft.key}
            variables={{ value: variables, onChange: setVariables }}
            isFolderRefused={action.failure?.code.startsWith("folder_") ?? false}
            onChange={change}
          />
        </Section>
        {takesCap && (
          <Section title={words.cap}>
            <div class="card schedule-fields">
              <CapField label={words.capField} value={draft.cap} onInput={(cap) => change({ cap })} />
              <p class="small muted">{words.capHint}</p>
            </div>
          </Section>
        )}
        <footer class="stack">
          <OnMachine name={service.machine}>
            <Consent
              of={action}
              opening={draft.target === "new" ? draft.choices : null}
              verb={words.agree}
              onAgree={save}
            />
          </OnMachine>
          <div class="actions">
            <Button
              label={t.common.cancel}
              onClick={() =>
                leave(schedule ? scheduleAddress(service, schedule.id) : placeAddress("schedules"))
              }
            />
            <Button type="submit" tone="primary" label={verb} busy={action.busy} />
          </div>
        </footer>
      </form>
    </>
  );
}
