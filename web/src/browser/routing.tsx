import { batch, signal } from "@preact/signals";
import type { ComponentProps, JSX } from "preact";
import { ROOT } from "./root";
import { changeVisit, newEntry } from "./visits";

export const PLACES = [
  "home",
  "new",
  "compare",
  "projects",
  "active",
  "archived",
  "schedules",
  "usage",
  "search",
  "settings",
  "machines",
  "devices",
  "diagnostics",
  "maintenance",
] as const;
export type Place = (typeof PLACES)[number];

export type Route =
  | { screen: Place; query: URLSearchParams }
  | { screen: "session"; run: string; session: string | null; machine: string | null }
  | { screen: "replay"; session: string; query: URLSearchParams };

function read(): Route {
  const query = new URLSearchParams(location.search);
  const path = location.pathname.slice(ROOT.length);
  const place = PLACES.find((each) => path === each);
  if (place) return { screen: place, query };
  const run = query.get("run");
  const session = path.match(/^replay\/([^/]+)$/)?.[1] ?? query.get("session");
  if (run) return { screen: "session", run, session, machine: query.get("machine") };
  return session ? { screen: "replay", session, query } : { screen: "home", query };
}

export const route = signal(read());

function arrive(): void {
  batch(() => {
    changeVisit();
    route.value = read();
  });
}

addEventListener("popstate", arrive);

/** Without its `machine`, a run is looked for in the hub's list. */
export function runAddress({
  run,
  session,
  machine,
}: {
  run: string;
  session: string | null;
  machine?: string | null;
}): string {
  return withQuery(ROOT, { run, session: session || null, machine });
}

type Query = Record<string, string | string[] | null | undefined>;

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => [key, each]),
  );
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export function placeAddress(place: Place, query: Query = {}): string {
  return withQuery(place === "home" ? ROOT : ROOT + place, query);
}

/** It can open at a passage: `items/passage.ts` reads these. */
export function replayAddress(
  session: string,
  at: { item?: string; inner?: string[]; part?: "result"; mark?: string[]; machine?: string | null } = {},
): string {
  return withQuery(`${ROOT}replay/${encodeURIComponent(session)}`, at);
}

export function navigate(address: string, { replace = false } = {}): void {
  if (replace || new URL(address, location.href).href === location.href) {
    history.replaceState(history.state, "", address);
    route.value = read();
  } else {
    history.pushState(newEntry(), "", address);
    arrive();
  }
}

/** Leaves a screen that Back should not return to, such as a form that has been sent. */
export function leaveFor(address: string): void {
  history.replaceState(newEntry(), "", address);
  arrive();
}

type LinkProps = { href: string } & Pick<
  ComponentProps<"a">,
  "children" | "class" | "title" | "aria-label" | "aria-current" | "tabIndex" | "onPointerDown"
>;

export function Link(props: LinkProps): JSX.Element {
  function follow(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(props.href);
  }
  return <a {...props} href={props.href} onClick={follow} />;
}

/** The screens that share one entry of the sidebar, which leads to the first. */
const SECTIONS: Place[][] = [
  ["projects", "active", "archived"],
  ["settings", "machines", "devices", "diagnostics", "maintenance"],
];

export const sectionOf = (screen: Route["screen"]): Place[] | undefined =>
  SECTIONS.find((section) => section.includes(screen as Place));
