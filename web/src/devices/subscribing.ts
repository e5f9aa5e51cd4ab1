/** Turns this browser's notifications on and off, and keeps its push subscription. It loads on demand. */

import type { Service } from "../service/Service";
import { t } from "../wording";
import { choice, choose } from "./choice";
import { registration } from "./registration";

// A browser that cannot reach its push service may never say so.
const PUSH_PATIENCE_MS = 8000;

async function subscription(service: Service): Promise<PushSubscription> {
  const { pushManager } = await registration();
  const { key } = await service.call({ type: "push_key" });
  const options = { userVisibleOnly: true, applicationServerKey: key };
  return pushManager.subscribe(options).catch(async (error) => {
    // This error means that the browser's subscription was made with a key that the service no longer has.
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
  // The push service has dropped this subscription, though the browser still offers it. So a new one is made.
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
export async function renew(service: Service, details: boolean): Promise<void> {
  const endpoint = await register(service, details);
  // The person may have turned notifications off during the wait.
  if (choice.peek()) choose({ details, endpoint });
}

export async function turnOff(service: Service): Promise<void> {
  const endpoint = choice.peek()?.endpoint;
  if (endpoint) await service.call({ type: "unsubscribe", endpoint });
  choose(undefined);
  await (await (await registration()).pushManager?.getSubscription())?.unsubscribe();
}
