import { signal } from "@preact/signals";
import { CircleQuestionMark } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { type Route, route } from "../browser/routing";
import { IconButton } from "../design/buttons";
import { lazy } from "../design/onDemand";
import type { Run } from "../protocol";
import { can } from "../service/capabilities";
import { useHub } from "../service/context";
import { t } from "../wording";

const Manual = lazy(async () => (await import("./Manual")).Manual);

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
  devices: "away",
  diagnostics: "upkeep",
  maintenance: "upkeep",
};

function pageFor(here: Route, runs: Run[] = []): string {
  const run = here.screen === "session" && runs.find((each) => each.run === here.run);
  return run && can(run, "screen") ? "terminal" : PAGE_OF_SCREEN[here.screen];
}

const shown = signal(false);

export function showManual(): void {
  shown.value = true;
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
export function Help(): JSX.Element | false {
  const { byLife: runList } = useHub().everywhere;
  useEffect(() => {
    addEventListener("keydown", obeyKey);
    return () => removeEventListener("keydown", obeyKey);
  }, []);
  function close(): void {
    shown.value = false;
  }
  return shown.value && <Manual first={pageFor(route.value, runList.value?.runs)} onClose={close} />;
}
