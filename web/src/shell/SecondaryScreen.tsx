/** The screens of History, Usage, Search and Settings. They load together, on demand. */

import "../history/history.css";
import type { JSX } from "preact";
import type { Place } from "../browser/routing";
import { OnMachine } from "../design/OnMachine";
import { Devices } from "../devices/Devices";
import { Diagnostics } from "../diagnostics/Diagnostics";
import { Maintenance } from "../diagnostics/Maintenance";
import { Report } from "../diagnostics/Report";
import { Active } from "../history/Active";
import { Archived } from "../history/Archived";
import { Projects } from "../history/Projects";
import { Search } from "../history/Search";
import { Sessions } from "../history/Sessions";
import { Machines } from "../machines/Machines";
import { SettingsScreen } from "../settings/SettingsScreen";
import { Usage } from "../usage/Usage";

interface Props {
  place: Exclude<Place, "home" | "new" | "compare" | "schedules">;
  query: URLSearchParams;
}

export function SecondaryScreen({ place, query }: Props): JSX.Element {
  const [cwd, session, machine] = [query.get("cwd"), query.get("session"), query.get("machine")];
  switch (place) {
    case "projects":
      return cwd === null ? (
        <Projects />
      ) : (
        <OnMachine name={machine}>
          <Sessions key={cwd} cwd={cwd} />
        </OnMachine>
      );
    case "active":
      return <Active />;
    case "archived":
      return <Archived />;
    case "settings":
      return (
        <OnMachine name={machine}>
          <SettingsScreen />
        </OnMachine>
      );
    case "usage":
      return <Usage />;
    case "search":
      return <Search text={query.get("q") ?? ""} cwd={cwd ?? undefined} machine={machine} />;
    case "machines":
      return <Machines />;
    case "devices":
      return <Devices />;
    case "diagnostics":
      return (
        <OnMachine name={machine}>
          {session ? <Report key={session} session={session} /> : <Diagnostics />}
        </OnMachine>
      );
    case "maintenance":
      return (
        <OnMachine name={machine}>
          <Maintenance />
        </OnMachine>
      );
  }
}
