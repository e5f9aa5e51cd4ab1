/** Time on the service's clock, from which a phone's can be minutes away. */

import { signal } from "@preact/signals";

let offset = 0;
const read = (): number => Date.now() / 1000 + offset;

/** In seconds. It ticks, so whatever shows it redraws by itself. */
export const now = signal(read());

export function setClock(serviceNow: number): void {
  offset = serviceNow - Date.now() / 1000;
  now.value = read();
}

setInterval(() => {
  now.value = read();
}, 500);
