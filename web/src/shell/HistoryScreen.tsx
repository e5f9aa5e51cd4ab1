/** The screens that look at the whole machine. They load together, on demand. */

import "../history/history.css";
import type { JSX } from "preact";
import type { Place } from "../browser/routing";
import { Devices } from "../devices/Devices";
import { Diagnostics } from "../diagnostics/Diagnostics";
import { Maintenance } from "../diagnostics/Maintenance";
import { Report } from "../diagnostics/Report";
import { Active } from "../history/Active";
import { Archived } from "../history/Archived";
import { Projects } from "../history/Projects";
import { Search } from "../history/Search";
import { Sessions } from "../history/Sessions";
import { Usage } from "../usage/Usage";
import { SettingsScreen } from "./SettingsScreen";

interface Props {
  place: Exclude<Place, "home" | "new" | "schedules">;
  query: URLSearchParams;
}

export function HistoryScreen({ place, query }: Props): JSX.Element {
  const [cwd, session] = [query.get("cwd"), query.get("session")];
  switch (place) {
    case "projects":
      return cwd === null ? <Projects /> : <Sessions key={cwd} cwd={cwd} />;
    case "active":
      return <Active />;
    case "archived":
      return <Archived />;
    case "settings":
      return <SettingsScreen />;
    case "usage":
      return <Usage />;
    case "search":
      return <Search text={query.get("q") ?? ""} cwd={cwd ?? undefined} />;
    case "devices":
      return <Devices />;
    case "diagnostics":
      return session ? <Report key={session} session={session} /> : <Diagnostics />;
    case "maintenance":
      return <Maintenance />;
  }
}
