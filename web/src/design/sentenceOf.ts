import { signal } from "@preact/signals";
import type { FailureCode } from "../service/Failure";
import { t } from "../wording";
import type { Sentences } from "../wording/en/failures";
import { hostStatus, tryToLoad } from "./onDemand";

const others = signal<Partial<Sentences>>({});
const hasFetchFailed = signal(false);

/** English leaves most failures out of the first load. Other languages are whole. */
export async function prefetchSentences(): Promise<void> {
  const fetched = await tryToLoad(() => import("../wording/en/otherFailures"));
  if (fetched) others.value = fetched.otherFailures;
  else hasFetchFailed.value = true;
}

/** A failure in words. A component that calls this is drawn again once they have been fetched. */
export function sentenceOf({ code, subject }: { code: FailureCode; subject: string }): string {
  const sentence = (t.failures as Partial<Sentences>)[code] ?? others.value[code];
  if (sentence) return sentence(subject);
  const isOffline = hostStatus.value === "offline";
  if (!isOffline) prefetchSentences();
  return isOffline || hasFetchFailed.value ? `${code} ${subject}` : t.common.loading;
}

/** The same for a read, which sends nothing and is tried again by itself after an outage. */
export function whyUnread(failure: { code: FailureCode; subject: string }): string {
  if (failure.code !== "offline") return sentenceOf(failure);
  return failure.subject ? t.remote.unread(failure.subject) : t.refusal.unread;
}
