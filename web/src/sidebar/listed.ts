import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Hub } from "../service/Hub";
import { type Group, grouped } from "./lines";

/** What is typed in the filter. It outlives the sidebar, which a phone draws on its home screen only. */
export const filter = signal("");

/** Whether the keys' modifiers are held, so that rows show their numbers. */
export const showsNumbers = signal(false);

export const groupsOf = ({ everywhere }: Hub): ReadonlySignal<Group[]> =>
  computed(() => grouped(everywhere.runs.value ?? [], filter.value));
