/** The screens that look at the whole machine. They load together, on demand. */

import "./history.css";
import type { JSX } from "preact";
import { Devices } from "../devices/Devices";
import type { Place } from "../shell/routing";
import { Diagnostics } from "../upkeep/Diagnostics";
import { Maintenance } from "../upkeep/Maintenance";
import { Report } from "../upkeep/Report";
import { Usage } from "../usage/Usage";
import { Active } from "./Active";
import { Projects } from "./Projects";
import { Search } from "./Search";
import { Sessions } from "./Sessions";

export interface HistoryProps {
  place: Exclude<Place, "home">;
  query: URLSearchParams;
}

export function HistoryScreen({ place, query }: HistoryProps): JSX.Element {
  const [cwd, session] = [query.get("cwd"), query.get("session")];
  switch (place) {
    case "projects":
      return cwd === null ? <Projects /> : <Sessions key={cwd} cwd={cwd} />;
    case "active":
      return <Active />;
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
