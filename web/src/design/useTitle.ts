import { useEffect } from "preact/hooks";
import { waitingCount } from "../service/WaitingRequests";
import { t } from "../wording";

export function useTitle(subject?: string): void {
  // An effect of its own: a hidden tab draws nothing, and that is when the count matters.
  useEffect(
    () =>
      waitingCount.subscribe((count) => {
        document.title = `${count ? `(${count}) ` : ""}${subject ? `${subject} · ` : ""}${t.name}`;
      }),
    [subject],
  );
}
