/** The second run on the screen. It belongs to the tab, so it stays while the address changes. */

import { signal } from "@preact/signals";
import { ROOT } from "./root";
import { ifAllowed } from "./storage";

const STORAGE_KEY = `etabli${ROOT}beside`;

export const beside = signal(ifAllowed(() => sessionStorage.getItem(STORAGE_KEY)) || undefined);

export function showBeside(run: string | undefined): void {
  beside.value = run;
  ifAllowed(() => sessionStorage.setItem(STORAGE_KEY, run ?? ""));
}
