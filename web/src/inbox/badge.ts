import { effect } from "@preact/signals";
import icon from "../../public/icon.svg?raw";
import type { Hub } from "../service/Hub";

/** The address of the product's icon, with a badge unless the count is zero. */
export function iconWith(count: number): string {
  const badge = `<circle cx="21" cy="11" r="11" fill="#f5b63f"/><text x="21" y="17" text-anchor="middle" font-family="sans-serif" font-size="17" font-weight="700">${count > 9 ? "+" : count}</text>`;
  return `data:image/svg+xml,${encodeURIComponent(count ? icon.replace("</svg>", `${badge}</svg>`) : icon)}`;
}

/** Shows how many requests wait on the tab's icon, and on that of the installed app. */
export function followCount({ requests }: Hub): void {
  effect(() => {
    document.querySelector("link[rel=icon]")?.setAttribute("href", iconWith(requests.count.value));
    navigator.setAppBadge?.(requests.count.value).catch(() => {});
  });
}
