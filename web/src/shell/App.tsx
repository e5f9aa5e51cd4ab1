import "./shell.css";
import { FlaskConical, WifiOff } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { atNextGesture, followWithFocus } from "../browser/arrival";
import { type Route, route } from "../browser/routing";
import { hasRoomForSidebar } from "../browser/viewport";
import { recall, useRememberedOnLeaving, visit } from "../browser/visits";
import { Fetching } from "../design/Fetching";
import { OnMachine } from "../design/OnMachine";
import { lazy } from "../design/onDemand";
import { PartingHost } from "../design/Parting";
import { prefetchSentences } from "../design/sentenceOf";
import { UnusedCode } from "../devices/UnusedCode";
import { Home, NewRun, OpenForm } from "../home/Home";
import { Help, TutorialLink } from "../manual/Help";
import { PaletteHost } from "../palette/PaletteButton";
import { UnsentAnswers } from "../requests/UnsentAnswers";
import { useService } from "../service/context";
import { Sidebar } from "../sidebar/Sidebar";
import { useRunKeys } from "../sidebar/useRunKeys";
import { language, t } from "../wording";
import { Frame } from "./Frame";
import { Runs } from "./Runs";
import { SignIn } from "./SignIn";

const Replay = lazy(async () => (await import("../replay/Replay")).Replay, Fetching);
const SecondaryScreen = lazy(async () => (await import("./SecondaryScreen")).SecondaryScreen, Fetching);
const CompareScreen = lazy(async () => (await import("../compare/CompareScreen")).CompareScreen, Fetching);
const SchedulesScreen = lazy(
  async () => (await import("../schedules/SchedulesScreen")).SchedulesScreen,
  Fetching,
);

/** Fetches the first screen's code while the socket signs in. Call it once the wording is loaded. */
export function prefetchScreens(): void {
  const { screen } = route.peek();
  if (screen === "replay") Replay.prefetch();
  if (screen === "home" || screen === "new") OpenForm.prefetch();
  // So that the box for a new run comes at once, and takes a draft even if the service has gone by then.
  else atNextGesture(OpenForm.prefetch);
  if (language === "en") atNextGesture(prefetchSentences);
}

export function App(): JSX.Element {
  const { status, welcome } = useService();
  if (status.value === "signedOut") return <SignIn />;
  return (
    <>
      <aside aria-label={t.service.label}>
        {welcome.value?.demo && (
          <p class="strip demo">
            <FlaskConical />
            <span>
              {t.service.demo} <TutorialLink />
            </span>
          </p>
        )}
        <div role="status">
          {status.value === "offline" && (
            <p class="strip warning">
              <WifiOff /> {t.service.offline}
            </p>
          )}
          <UnsentAnswers />
          <UnusedCode />
        </div>
      </aside>
      <Stage />
      <PartingHost />
      <Help />
      <PaletteHost />
    </>
  );
}

function useFocusOnArrival(screen: string): void {
  const isFirst = useRef(true);
  useRememberedOnLeaving("link", () => document.activeElement?.closest<HTMLAnchorElement>("main a")?.href);
  useLayoutEffect(() => {
    // A page that has just loaded is read from its top.
    const stop = isFirst.current ? undefined : followWithFocus(recall("link"));
    isFirst.current = false;
    return stop;
  }, [screen]);
}

/** The sidebar, and beside it the present screen. With no room for both, the sidebar is the home screen. */
function Stage(): JSX.Element {
  const current = route.value;
  useRunKeys();
  // A move or a rewind puts another run on the screen within one visit.
  useFocusOnArrival(`${visit.value} ${"run" in current ? current.run : ""}`);
  return (
    <div class="stage">
      {hasRoomForSidebar.value && <Sidebar />}
      <Runs />
      <Screen of={current} />
    </div>
  );
}

function Screen({ of: current }: { of: Route }): JSX.Element | null {
  if (current.screen === "session") return null;
  if (current.screen === "replay")
    return (
      <OnMachine name={current.query.get("machine")}>
        <Replay key={visit.value} session={current.session} query={current.query} />
      </OnMachine>
    );
  const { screen, query } = current;
  if (screen === "compare")
    return (
      <OnMachine name={query.get("machine")}>
        <CompareScreen key={query.get("group")} group={query.get("group") ?? ""} />
      </OnMachine>
    );
  const preset = { folder: query.get("folder"), machine: query.get("machine") };
  const home = <Home {...preset} />;
  if (screen === "home" && !hasRoomForSidebar.value) return <Sidebar>{home}</Sidebar>;
  return (
    <Frame place={screen}>
      {screen === "home" ? (
        home
      ) : screen === "new" ? (
        <NewRun {...preset} />
      ) : screen === "schedules" ? (
        <SchedulesScreen query={query} />
      ) : (
        <SecondaryScreen place={screen} query={query} />
      )}
    </Frame>
  );
}
