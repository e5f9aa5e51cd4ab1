import { signal } from "@preact/signals";
import { CircleQuestionMark } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { type Route, route } from "../browser/routing";
import { IconButton, InlineButton } from "../design/buttons";
import { Dialog } from "../design/Dialog";
import { hostStatus, lazy } from "../design/onDemand";
import type { Run } from "../protocol";
import { can } from "../service/capabilities";
import { useHub } from "../service/context";
import { t } from "../wording";

const Manual = lazy(async () => (await import("./Manual")).Manual, Unfetched);

const PAGE_OF_SCREEN: Record<Route["screen"], string> = {
  home: "workspace",
  new: "opening",
  compare: "comparing",
  archived: "workspace",
  settings: "workspace",
  session: "session",
  replay: "replay",
  projects: "history",
  active: "history",
  search: "history",
  schedules: "schedules",
  usage: "usage",
  machines: "machines",
  devices: "remote",
  diagnostics: "upkeep",
  maintenance: "upkeep",
};

function pageFor(here: Route, runs?: Run[]): string {
  if (here.screen === "home" && runs?.length === 0) return "tutorial";
  const run = here.screen === "session" && runs?.find((each) => each.run === here.run);
  return run && can(run, "screen") ? "terminal" : PAGE_OF_SCREEN[here.screen];
}

const shown = signal<"screen" | "tutorial" | null>(null);

export function showManual(): void {
  shown.value = "screen";
}

function hideManual(): void {
  shown.value = null;
}

function Unfetched(): JSX.Element | null {
  if (hostStatus.value !== "offline") return null;
  return (
    <Dialog title={t.manual.title} onClose={hideManual}>
      <p>{t.manual.unfetched}</p>
    </Dialog>
  );
}

export function TutorialLink(): JSX.Element {
  function show(): void {
    shown.value = "tutorial";
  }
  return <InlineButton label={t.manual.tutorial} onClick={show} />;
}

function obeyKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (event.key === "?" && !isTyping) showManual();
}

export function HelpButton(): JSX.Element {
  return (
    <IconButton icon={CircleQuestionMark} label={t.manual.title} hint={t.manual.hint} onClick={showManual} />
  );
}

/** The manual, at the page for the present screen, once it is asked for. */
export function Help(): JSX.Element | null {
  const { byLife: runList } = useHub().everywhere;
  useEffect(() => {
    addEventListener("keydown", obeyKey);
    return () => removeEventListener("keydown", obeyKey);
  }, []);
  if (!shown.value) return null;
  const first = shown.value === "screen" ? pageFor(route.value, runList.value?.runs) : shown.value;
  return <Manual first={first} onClose={hideManual} />;
}
