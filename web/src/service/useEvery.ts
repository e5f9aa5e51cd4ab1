import { useEffect } from "preact/hooks";

/** Repeats `look` while the tab is visible, unless `ms` is false. It starts over when an input changes. */
export function useEvery(ms: number | false, look: () => unknown, inputs: unknown[]): void {
  useEffect(() => {
    if (ms === false) return;
    const timer = setInterval(() => document.hidden || look(), ms);
    return () => clearInterval(timer);
  }, [ms, ...inputs]);
}
