/** A schedule as it is being written. It survives a reload, and leaving the screen. */

import { useRef, useState } from "preact/hooks";
import type { Store } from "../browser/storage";
import { newUuid } from "../browser/uuid";
import type { Choices } from "../opening/choices";
import type { Schedule } from "../protocol";
import { useService } from "../service/context";
import { asField } from "./moments";
import { type Rule, ruleOf, USUAL_RULE } from "./rule";
import { ownZone } from "./times";

/** All that is in the editor, except variables: their values can be secrets, so they are never stored. */
export interface Draft {
  /** Names the new schedule, so that a try whose reply was lost makes no second one. */
  key: string;
  /** Whether the reply to a try was lost. */
  mayExist?: boolean;
  /** What was copied from a run's message box, which is emptied once the schedule is made. */
  taken?: string;
  text: string;
  rule: Rule;
  zone: string;
  /** The time of a schedule that fires once, as its field holds it. */
  at: string | null;
  target: "new" | "run";
  run: string;
  folder: string;
  choices: Choices;
  extraFolders: string;
  cap: string;
}

export const blankDraft = (): Draft => ({
  key: newUuid(),
  text: "",
  rule: USUAL_RULE,
  zone: ownZone,
  at: null,
  target: "new",
  run: "",
  folder: "",
  choices: {},
  extraFolders: "",
  cap: "",
});

export function draftOf({ text, cron, zone, at, run, opening, budget }: Schedule): Draft {
  const common = { ...blankDraft(), text, zone, cap: String(budget ?? "") };
  const when = cron ? { rule: ruleOf(cron) } : { at: asField(at ?? 0) };
  if (!opening) return { ...common, ...when, target: "run", run: run ?? "" };
  const { type, id, folder, extra_folders = [], variables, trust, agreed, ...choices } = opening;
  return { ...common, ...when, folder, choices, extraFolders: extra_folders.join("\n") };
}

const keyOf = (name: string): string => `schedule.${name}`;

/** Sets some fields of the draft `name`, for the editor to find. */
export function prepareDraft(store: Store, name: string, fields: Partial<Draft>): void {
  store.save(keyOf(name), { ...store.load<Draft>(keyOf(name)), ...fields, key: newUuid(), mayExist: false });
}

interface DraftState {
  draft: Draft;
  change(fields: Partial<Draft>): void;
  discard(): void;
}

export function useScheduleDraft(name: string, initial: () => Draft): DraftState {
  const { store, schedules } = useService();
  const [draft, show] = useState<Draft>(() => {
    const stored = store.load<Draft>(keyOf(name));
    // A draft that did become a schedule is spent: under its key, the next one would overwrite it.
    const isMade = stored?.mayExist && schedules.all.peek()?.some(({ text }) => text === stored.text);
    return { ...initial(), ...(!isMade && stored) };
  });
  // A change can come after an await, when `draft` is out of date.
  const latest = useRef(draft);

  function change(fields: Partial<Draft>): void {
    latest.current = { ...latest.current, ...fields };
    store.save(keyOf(name), latest.current);
    show(latest.current);
  }

  return { draft, change, discard: () => store.save(keyOf(name), undefined) };
}
