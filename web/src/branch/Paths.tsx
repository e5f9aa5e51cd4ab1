import type { JSX } from "preact";
import { Visible } from "../text/Visible";

/** Every one of them, in a box that scrolls. */
export function Paths({ paths }: { paths: string[] }): JSX.Element {
  return (
    <p class="branch-paths mono wrapped" tabIndex={paths.length > 3 ? 0 : undefined}>
      <Visible text={paths.join("\n")} />
    </p>
  );
}
