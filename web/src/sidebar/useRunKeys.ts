import { effect } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { navigate, placeAddress, route, runAddress } from "../browser/routing";
import { holdsModifiers, type Shortcut, shortcutOf } from "../browser/shortcuts";
import { hasRoomForSidebar } from "../browser/viewport";
import type { Run } from "../protocol";
import { useHub } from "../service/context";
import type { Hub } from "../service/Hub";
import { grouped, neighbour, nextNeeding } from "./lines";
import { filter, showsNumbers } from "./listed";

/** The runs that this tab has shown, the latest first. */
let trail: string[] = [];

/** Where the key for the next run that needs the person has led. Going elsewhere starts a new round. */
let tour: ReturnType<typeof nextNeeding> | undefined;

function presentRun(): string | undefined {
  const here = route.value;
  return here.screen === "session" ? here.run : undefined;
}

function goTo(run: Run | undefined): void {
  if (run) navigate(runAddress(run));
}

export function obey({ everywhere }: Hub, shortcut: Shortcut | number): void {
  const inOrder = (typed: string): Run[] =>
    grouped(everywhere.runs.peek() ?? [], typed).flatMap(({ runs }) => runs);
  const present = presentRun();
  switch (shortcut) {
    case "next":
    case "previous":
      goTo(neighbour(inOrder(filter.peek()), present, shortcut === "next" ? 1 : -1));
      break;
    case "needed":
      tour = nextNeeding(inOrder(""), present, tour && tour.run?.run === present ? tour.round : []);
      goTo(tour.run);
      break;
    case "back":
      goTo(trail.map((run) => everywhere.find(run)).find((run) => run && run.run !== present));
      break;
    case "new": {
      const run = everywhere.find(present ?? "");
      navigate(placeAddress("new", { folder: run?.repository, machine: run?.machine }));
      break;
    }
    case "filter":
      if (!hasRoomForSidebar.peek()) navigate(placeAddress("home"));
      queueMicrotask(() => document.querySelector<HTMLInputElement>(".run-filter input")?.focus());
      break;
    default:
      goTo(inOrder(filter.peek())[shortcut - 1]);
  }
}

export function useRunKeys(): void {
  const hub = useHub();
  useLayoutEffect(() => {
    function follow(event: KeyboardEvent): void {
      showsNumbers.value = holdsModifiers(event);
      const shortcut = event.type === "keydown" ? shortcutOf(event) : undefined;
      if (shortcut === undefined) return;
      event.preventDefault();
      // Or a terminal that has the focus would get it too.
      event.stopPropagation();
      obey(hub, shortcut);
    }
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("keydown", follow, options);
    addEventListener("keyup", follow, options);
    addEventListener("blur", () => (showsNumbers.value = false), { signal: listening.signal });
    const stopTrailing = effect(() => {
      const run = presentRun();
      if (run) trail = [run, ...trail.filter((other) => other !== run)];
    });
    return () => {
      listening.abort();
      stopTrailing();
    };
  }, [hub]);
}
