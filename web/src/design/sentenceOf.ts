import { signal } from "@preact/signals";
import type { FailureCode } from "../service/Failure";
import { t } from "../wording";
import type { Sentences } from "../wording/en/failures";
import { hostStatus, tryToLoad } from "./onDemand";

const others = signal<Partial<Sentences>>({});

/** English leaves most failures out of the first load. Other languages are whole. */
export async function prefetchSentences(): Promise<void> {
  const fetched = await tryToLoad(() => import("../wording/en/otherFailures"));
  if (fetched) others.value = fetched.otherFailures;
}

/** A failure in words. A component that calls this is drawn again once they have been fetched. */
export function sentenceOf({ code, subject }: { code: FailureCode; subject: string }): string {
  const sentence = (t.failures as Partial<Sentences>)[code] ?? others.value[code];
  if (sentence) return sentence(subject);
  if (hostStatus.value === "offline") return `${code} ${subject}`;
  prefetchSentences();
  return t.common.loading;
}
