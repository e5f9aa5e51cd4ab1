/** Tells the service what the person looks at. A page left on screen stops counting a minute after its last use. */

import { effect } from "@preact/signals";
import { route } from "../browser/routing";
import { LOOK_SECONDS, type Look } from "../protocol";
import type { Service } from "../service/Service";
import { dismiss } from "./notifications";

const RENEWAL_MS = (LOOK_SECONDS * 1000) / 4;

export function followAttention({ status, tell }: Service): void {
  let told = { look: "", at: 0 };
  let usedAt = Date.now();

  function report(): void {
    const here = route.peek();
    const isThere = !document.hidden && document.hasFocus() && Date.now() - usedAt < LOOK_SECONDS * 1000;
    const run = isThere && here.screen === "session" ? here.run : undefined;
    const look: Look = { type: "look", run, inbox: isThere && here.screen === "home" };
    if (JSON.stringify(look) === told.look && Date.now() - told.at < RENEWAL_MS) return;
    told = { look: JSON.stringify(look), at: Date.now() };
    tell(look);
    if (run || look.inbox) dismiss(run).catch(() => {});
  }

  function used(): void {
    usedAt = Date.now();
    report();
  }

  for (const type of ["focus", "keydown", "pointerdown", "pointermove", "wheel"])
    addEventListener(type, used, { passive: true, capture: type !== "focus" });
  addEventListener("blur", report);
  document.addEventListener("visibilitychange", used);
  effect(() => {
    if (status.value !== "online") told = { look: "", at: 0 };
    else if (route.value) report();
  });
}
