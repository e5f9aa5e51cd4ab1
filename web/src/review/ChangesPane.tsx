import type { JSX } from "preact";
import type { PaneProps } from "../service/OpenPane";
import { Review } from "./Review";
import { useComparison } from "./useComparison";

/** The review, which takes the height that the branch's controls under it leave. */
export function ChangesPane({ target, isShown }: PaneProps<"changes">): JSX.Element {
  const watched = useComparison(isShown);
  return <Review watched={watched} target={target} />;
}
