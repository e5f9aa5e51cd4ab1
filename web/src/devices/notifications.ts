/** This browser's notifications: by Web Push where it has that, and otherwise from an open tab. */

import { ROOT } from "../browser/root";
import { navigate } from "../browser/routing";
import { preferences } from "../browser/storage";
import type { NotificationEvent } from "../protocol";
import type { Service } from "../service/Service";
import { t } from "../wording";
import { shortTitle } from "../wording/agents";
import { type Choice, choice } from "./choice";
import { registration } from "./registration";

export const canNotify = "serviceWorker" in navigator && "Notification" in window;

export async function show({
  occasion,
  run,
  address,
  folder,
  text,
  agent,
}: Omit<NotificationEvent, "type" | "request" | "schedule">): Promise<void> {
  const body = choice.peek()?.details ? [folder, text].filter(Boolean).join(" · ") : "";
  // If a push is coming too, it will ring and replace this one.
  const silent = choice.peek()?.endpoint !== undefined;
  const options = {
    body,
    tag: run ?? (address || "test"),
    renotify: !silent,
    silent,
    icon: `${ROOT}icon-192.png`,
    data: address,
  };
  const title = t.inbox.notifications[occasion].replace("{agent}", () => shortTitle(agent));
  await (await registration()).showNotification(title, options);
}

/** Closes the notifications of one run, or of all runs, once the person is looking there. */
export async function dismiss(run: string | undefined): Promise<void> {
  if (!choice.peek()) return;
  const shown = await (await registration()).getNotifications({ tag: run });
  for (const each of shown) if (each.tag !== "test") each.close();
}

export function startNotifications(service: Service): void {
  if (!canNotify) return;
  navigator.serviceWorker.onmessage = ({ data: address }) => navigate(ROOT + address);
  preferences.follow<Choice>("notifications", (value) => {
    choice.value = Notification.permission === "granted" ? value : undefined;
  });
  service.listen((event) => {
    const chosen = choice.peek();
    // The subscription is renewed at each connection: the browser may have replaced it, or the language may have
    // changed.
    if (event.type === "welcome" && chosen)
      import("./subscribing").then(({ renew }) => renew(service, chosen.details)).catch(() => {});
    if (event.type === "notification" && chosen) show(event).catch(() => {});
  });
}
