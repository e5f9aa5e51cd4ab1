import { signal } from "@preact/signals";
import type { ComponentProps, JSX } from "preact";
import { ROOT } from "../service/root";

export const PLACES = [
  "home",
  "projects",
  "active",
  "usage",
  "search",
  "devices",
  "diagnostics",
  "maintenance",
] as const;
export type Place = (typeof PLACES)[number];

export type Route =
  | { screen: Place; query: URLSearchParams }
  | { screen: "session"; run: string; session: string | null }
  | { screen: "replay"; session: string; query: URLSearchParams };

function read(): Route {
  const query = new URLSearchParams(location.search);
  const path = location.pathname.slice(ROOT.length);
  const place = PLACES.find((each) => path === each);
  if (place) return { screen: place, query };
  const run = query.get("run");
  const session = path.match(/^replay\/([^/]+)$/)?.[1] ?? query.get("session");
  if (run) return { screen: "session", run, session };
  return session ? { screen: "replay", session, query } : { screen: "home", query };
}

export const route = signal(read());

addEventListener("popstate", () => {
  route.value = read();
});

export function runAddress({ run, session }: { run: string; session: string | null }): string {
  return `${ROOT}?${new URLSearchParams(session ? { run, session } : { run })}`;
}

type Query = Record<string, string | undefined>;

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]]));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export function placeAddress(place: Place, query: Query = {}): string {
  return withQuery(place === "home" ? ROOT : ROOT + place, query);
}

/** It can open at an `item`, and `mark` some of its text. */
export function replayAddress(session: string, at: { item?: string; mark?: string } = {}): string {
  return withQuery(`${ROOT}replay/${encodeURIComponent(session)}`, at);
}

export function navigate(address: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  route.value = read();
}

type LinkProps = { href: string } & Pick<
  ComponentProps<"a">,
  "children" | "class" | "title" | "aria-label" | "aria-current"
>;

export function Link(props: LinkProps): JSX.Element {
  function follow(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(props.href);
  }
  return <a {...props} href={props.href} onClick={follow} />;
}
