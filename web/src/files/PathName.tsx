import type { JSX } from "preact";

/** A path that keeps its name in sight where there is no room for its folders. */
export function PathName({ path }: { path: string }): JSX.Element {
  const cut = path.replace(/\/$/, "").lastIndexOf("/") + 1;
  return (
    <span class="path-name">
      <span class="ellipsis muted">{path.slice(0, cut)}</span>
      <span class="ellipsis">{path.slice(cut)}</span>
    </span>
  );
}
