import { signal } from "@preact/signals";
import type { Runs } from "../protocol";
import { listen, tell } from "./Connection";

/** Undefined until the service has told them. */
export const runList = signal<Runs | undefined>(undefined);

listen((event) => {
  if (event.type === "welcome") tell({ type: "watch_runs" });
  if (event.type === "runs") runList.value = event;
});
