import { agents } from "./agents";
import { alerts } from "./alerts";
import { away } from "./away";
import { composer } from "./composer";
import { failures } from "./failures";
import { opening } from "./opening";
import { panel } from "./panel";
import { panes } from "./panes";
import { remote } from "./remote";
import { requests } from "./requests";
import { sandbox } from "./sandbox";
import { session } from "./session";
import { shell } from "./shell";
import { terminal } from "./terminal";
import { thread } from "./thread";
import { workspace } from "./workspace";

export const en = {
  /** What the service has said in English, in the page's language. */
  told: (text: string): string => text,
  ...shell,
  ...opening,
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
  ...terminal,
  ...away,
  ...composer,
  ...workspace,
};
