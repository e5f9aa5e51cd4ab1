import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Service } from "../service/Service";
import { type Group, grouped } from "./lines";

/** What is typed in the filter. It outlives the sidebar, which a phone draws on its home screen only. */
export const filter = signal("");

/** Whether the keys' modifiers are held, so that rows show their numbers. */
export const showsNumbers = signal(false);

export const groupsOf = ({ listing }: Service): ReadonlySignal<Group[]> =>
  computed(() => grouped(listing.runs.value ?? [], filter.value));
