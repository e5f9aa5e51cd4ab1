import { ROOT } from "../browser/root";

/** The service worker is installed at its first use, since that would slow the page's first load. */
export async function registration(): Promise<ServiceWorkerRegistration> {
  // While the service is away, the worker that is already installed will do.
  navigator.serviceWorker.register(`${ROOT}worker.js`).catch(() => {});
  return navigator.serviceWorker.ready;
}
