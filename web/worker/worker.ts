/**
 * The service worker shows pushed notifications, and follows a tap on one.
 * It answers no request and keeps no cache, so it can never serve a stale page.
 */

declare const self: ServiceWorkerGlobalScope;

interface Pushed {
  title: string;
  body: string;
  run: string | null;
  address: string;
}

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  if (!event.data) return;
  const { title, body, run, address }: Pushed = event.data.json();
  // A run's notification takes the place of its last, and so does a schedule's.
  const tag = run ?? (address || "test");
  const options = { body, tag, renotify: true, icon: "icon-192.png", data: address };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});

async function open(address: string): Promise<unknown> {
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = windows.find((each) => each.url.startsWith(self.registration.scope));
  if (!page) return self.clients.openWindow(self.registration.scope + address);
  page.postMessage(address);
  return page.focus();
}
