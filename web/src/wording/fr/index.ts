// The space before a colon, a semicolon or a question mark is a no-break one.

import type { failures as english } from "../en/failures";
import { phrasebook } from "../phrasebook";
import { agents } from "./agents";
import { alerts } from "./alerts";
import { away } from "./away";
import { branch } from "./branch";
import { changes } from "./changes";
import { composer } from "./composer";
import { devices } from "./devices";
import { failures } from "./failures";
import { filesPane } from "./filesPane";
import { groups } from "./groups";
import { history } from "./history";
import { limits } from "./limits";
import { machinesScreen } from "./machinesScreen";
import { newRun } from "./newRun";
import { opening } from "./opening";
import { outOfReach } from "./outOfReach";
import { panel } from "./panel";
import { panelTabs } from "./panelTabs";
import { panes } from "./panes";
import { remote } from "./remote";
import { replay } from "./replay";
import { requests } from "./requests";
import { sandbox } from "./sandbox";
import { schedules } from "./schedules";
import { session } from "./session";
import { settings } from "./settings";
import { setup } from "./setup";
import { shell } from "./shell";
import { shells } from "./shells";
import { terminal } from "./terminal";
import { terminalPane } from "./terminalPane";
import { thread } from "./thread";
import { workspace } from "./workspace";

const books = import.meta.glob<Record<string, string>>("./phrases/*.json", {
  import: "default",
  eager: true,
});

const told = phrasebook(Object.assign({}, ...Object.values(books)));

const refusals = Object.entries(failures.failures).map(([code, sentence]) => [
  code,
  (subject: string) => sentence(told(subject)),
]);

export const fr = {
  told,
  ...shell,
  ...opening,
  ...setup,
  ...filesPane,
  ...thread,
  ...session,
  ...agents,
  ...alerts,
  ...remote,
  ...requests,
  ...sandbox,
  ...panel,
  ...panes,
  ...failures,
  failures: Object.fromEntries(refusals) as typeof english.failures,
  ...changes,
  ...devices,
  ...newRun,
  ...panelTabs,
  ...replay,
  ...outOfReach,
  ...history,
  ...machinesScreen,
  ...branch,
  ...groups,
  ...schedules,
  ...limits,
  ...terminal,
  ...terminalPane,
  ...shells,
  ...away,
  ...composer,
  ...settings,
  ...workspace,
};
