import type { JSX } from "preact";
import { Visible } from "../text/Visible";

/** A list of paths. It scrolls when it is long, and leaves none out. */
export function Paths({ paths }: { paths: string[] }): JSX.Element {
  return (
    <p class="branch-paths mono wrapped" tabIndex={paths.length > 3 ? 0 : undefined}>
      <Visible text={paths.join("\n")} />
    </p>
  );
}
