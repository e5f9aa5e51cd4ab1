/** This browser's notifications: by Web Push where it has that, and otherwise from an open tab. */

import { signal } from "@preact/signals";
import { ROOT } from "../browser/root";
import { navigate } from "../browser/routing";
import { preferences } from "../browser/storage";
import type { NotificationEvent } from "../protocol";
import type { Service } from "../service/Service";
import { t } from "../wording";
import { shortTitle } from "../wording/agents";

export interface Choice {
  details: boolean;
  /** The address of this browser's push subscription, if it has one. */
  endpoint?: string;
}

// A browser that cannot reach its push service may never say so.
const PUSH_PATIENCE_MS = 8000;

/** Undefined while they are off. */
export const choice = signal<Choice | undefined>(undefined);
export const canNotify = "serviceWorker" in navigator && "Notification" in window;

function choose(value: Choice | undefined): void {
  choice.value = value;
  preferences.save("notifications", value);
}

async function subscription(service: Service): Promise<PushSubscription> {
  const { pushManager } = await navigator.serviceWorker.ready;
  const { key } = await service.call({ type: "push_key" });
  const options = { userVisibleOnly: true, applicationServerKey: key };
  return pushManager.subscribe(options).catch(async (error) => {
    // It was made for a key that the service no longer has.
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
}

async function register(service: Service, details: boolean, mayRenew = true): Promise<string | undefined> {
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PUSH_PATIENCE_MS));
  const made = await Promise.race([subscription(service).catch(() => undefined), late]);
  const { endpoint, keys: { p256dh = "", auth = "" } = {} } = made?.toJSON() ?? {};
  if (!endpoint || !choice.peek()) return choice.peek()?.endpoint;
  const titles = t.inbox.notifications;
  const { expired } = await service.call({ type: "subscribe", endpoint, p256dh, auth, details, titles });
  if (!expired) return endpoint;
  // The push service has dropped it, and this browser does not know.
  choose({ details });
  await made?.unsubscribe();
  return mayRenew ? register(service, details, false) : undefined;
}

export async function turnOn(service: Service, details: boolean): Promise<void> {
  if (Notification.permission !== "granted" && (await Notification.requestPermission()) !== "granted") return;
  choose({ ...choice.peek(), details });
  await renew(service, details);
}

/** Asks for no permission: without a gesture, WebKit answers "denied" even where it was granted. */
async function renew(service: Service, details: boolean): Promise<void> {
  const endpoint = await register(service, details);
  // They can have been turned off in the meantime.
  if (choice.peek()) choose({ details, endpoint });
}

export async function turnOff(service: Service): Promise<void> {
  const endpoint = choice.peek()?.endpoint;
  if (endpoint) await service.call({ type: "unsubscribe", endpoint });
  choose(undefined);
  await (await (await navigator.serviceWorker.ready).pushManager?.getSubscription())?.unsubscribe();
}

export async function show({
  occasion,
  run,
  address,
  folder,
  text,
  agent,
}: Omit<NotificationEvent, "type" | "request">): Promise<void> {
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
  await (await navigator.serviceWorker.ready).showNotification(title, options);
}

/** Closes the notifications of one run, or of all runs, once the person is looking there. */
export async function dismiss(run: string | undefined): Promise<void> {
  if (!choice.peek()) return;
  const shown = await (await navigator.serviceWorker.ready).getNotifications({ tag: run });
  for (const each of shown) if (each.tag !== "test") each.close();
}

export function startNotifications(service: Service): void {
  if (!canNotify) return;
  navigator.serviceWorker.register(`${ROOT}worker.js`).catch(() => {});
  navigator.serviceWorker.onmessage = ({ data: address }) => navigate(ROOT + address);
  preferences.follow<Choice>("notifications", (value) => {
    choice.value = Notification.permission === "granted" ? value : undefined;
  });
  service.listen((event) => {
    const chosen = choice.peek();
    // A browser can replace its subscription, and the language can have changed.
    if (event.type === "welcome" && chosen) renew(service, chosen.details).catch(() => {});
    if (event.type === "notification" && chosen) show(event).catch(() => {});
  });
}
