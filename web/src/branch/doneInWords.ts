import type { Done } from "../protocol";
import { t } from "../wording/branch";

/** What a job did, in the page's language. */
export const doneInWords = ({ summary, notes }: Done): string => [summary, ...notes].map(t.told).join(" ");
