import { alerts } from "./alerts";
import { away } from "./away";
import { failures } from "./failures";
import { opening } from "./opening";
import { panel } from "./panel";
import { requests } from "./requests";
import { review } from "./review";
import { session } from "./session";
import { shell } from "./shell";
import { terminal } from "./terminal";
import { thread } from "./thread";

export const en = {
  /** What the service has said in English, in the page's language. */
  told: (text: string): string => text,
  ...shell,
  ...opening,
  ...thread,
  ...session,
  ...alerts,
  ...requests,
  ...panel,
  ...failures,
  ...terminal,
  ...away,
  ...review,
};
