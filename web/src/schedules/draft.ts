/** A schedule as it is being written. It survives a reload, and leaving the screen. */

import type { Store } from "../browser/storage";
import { useSavedFields } from "../design/useSaved";
import type { Choices } from "../opening/choices";
import type { Schedule } from "../protocol";
import { useHub } from "../service/context";
import { asField } from "./moments";
import { type Rule, ruleOf, USUAL_RULE } from "./rule";
import { ownZone } from "./times";

/** All that is in the editor, except variables: their values can be secrets, so they are never stored. */
export interface Draft {
  /** The key of a try whose reply was lost. Sending it again keeps the next try from making a second schedule. */
  key?: string;
  /** What was copied from a run's message box, which is emptied once the schedule is made. */
  taken?: string;
  text: string;
  rule: Rule;
  zone: string;
  /** The time of a schedule that fires once, as its field holds it. */
  at: string | null;
  target: "new" | "run";
  run: string;
  /** The machine that keeps it, and on which its runs are. Null is the hub. */
  machine: string | null;
  folder: string;
  choices: Choices;
  extraFolders: string;
  cap: string;
}

export const BLANK_DRAFT: Draft = {
  text: "",
  rule: USUAL_RULE,
  zone: ownZone,
  at: null,
  target: "new",
  run: "",
  machine: null,
  folder: "",
  choices: {},
  extraFolders: "",
  cap: "",
};

export function draftOf({ text, cron, zone, at, run, opening, budget }: Schedule): Draft {
  const common = { ...BLANK_DRAFT, text, zone, cap: String(budget ?? "") };
  const when = cron ? { rule: ruleOf(cron) } : { at: asField(at ?? 0) };
  if (!opening) return { ...common, ...when, target: "run", run: run ?? "" };
  const { type, id, folder, extra_folders = [], variables, trust, agreed, ...choices } = opening;
  return { ...common, ...when, folder, choices, extraFolders: extra_folders.join("\n") };
}

const keyOf = (name: string): string => `schedule.${name}`;

/** Sets some fields of the draft `name`, for the editor to find. */
export function prepareDraft(store: Store, name: string, fields: Partial<Draft>): void {
  store.save(keyOf(name), { ...store.load<Draft>(keyOf(name)), ...fields, key: undefined });
}

interface DraftState {
  draft: Draft;
  change(fields: Partial<Draft>): void;
  discard(): void;
}

/** Only the fields that were changed are stored, so an old draft does not undo a later change to another. */
export function useScheduleDraft(name: string, initial: Draft): DraftState {
  const { store, on } = useHub();
  const [changes, change] = useSavedFields<Partial<Draft>>(store, keyOf(name), () => {
    const stored = store.load<Partial<Draft>>(keyOf(name)) ?? {};
    const text = stored.text ?? initial.text;
    // If the try whose reply was lost did make a schedule, the draft is dropped. Its key would overwrite that
    // schedule.
    const isIt = (each: Schedule): boolean =>
      each.is_abridged ? text.startsWith(each.text) : each.text === text;
    if (!stored.key) return stored;
    const { schedules } = on(stored.machine ?? initial.machine);
    return schedules.all.peek()?.some(isIt) ? {} : stored;
  });
  return { draft: { ...initial, ...changes }, change, discard: () => store.save(keyOf(name), undefined) };
}
