import "./shell.css";
import { FlaskConical, WifiOff } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { followWithFocus } from "../browser/arrival";
import { route } from "../browser/routing";
import { recall, useRememberedOnLeaving, visit } from "../browser/visits";
import { lazy } from "../design/onDemand";
import { Loading } from "../design/Placeholder";
import { UnusedCode } from "../devices/UnusedCode";
import { Home } from "../home/Home";
import { Help } from "../manual/Help";
import { PaletteHost } from "../palette/PaletteButton";
import { Replay } from "../replay/Replay";
import { UnsentAnswers } from "../requests/UnsentAnswers";
import { useService } from "../service/context";
import { t } from "../wording";
import { Frame } from "./Frame";
import { RunScreen } from "./RunScreen";
import { SignIn } from "./SignIn";

const HistoryScreen = lazy(async () => (await import("./HistoryScreen")).HistoryScreen, Loading);

export function App(): JSX.Element {
  const { status, welcome } = useService();
  if (status.value === "signedOut") return <SignIn />;
  return (
    <>
      <aside aria-label={t.service.label}>
        {welcome.value?.demo && (
          <p class="strip demo">
            <FlaskConical /> {t.service.demo}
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
      <Screen />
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

// Keyed, so that nothing of one run can stay on the screen of the next.
function Screen(): JSX.Element {
  const current = route.value;
  // A move or a rewind puts another run on the screen within one visit.
  useFocusOnArrival(`${visit.value} ${"run" in current ? current.run : ""}`);
  switch (current.screen) {
    case "session":
      return <RunScreen key={current.run} id={current.run} session={current.session} />;
    case "replay":
      return <Replay key={visit.value} session={current.session} query={current.query} />;
    default:
      return (
        <Frame place={current.screen}>
          {current.screen === "home" ? (
            <Home folder={current.query.get("folder")} />
          ) : (
            <HistoryScreen place={current.screen} query={current.query} />
          )}
        </Frame>
      );
  }
}
