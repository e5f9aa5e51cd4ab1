import { useEffect } from "preact/hooks";
import { useHub } from "../service/context";
import { t } from "../wording";

export function useTitle(subject?: string): void {
  const { requests } = useHub();
  // An effect of its own: a hidden tab draws nothing, and that is when the count matters.
  useEffect(
    () =>
      requests.count.subscribe((count) => {
        document.title = `${count ? `(${count}) ` : ""}${subject ? `${subject} · ` : ""}${t.name}`;
      }),
    [requests, subject],
  );
}
