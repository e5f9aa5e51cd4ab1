import type { Shell } from "../protocol";
import { t } from "../wording/shells";

/** A shell goes by what it runs. At a prompt, it goes by its place among the interactive ones. */
export function titleOf(shell: Shell, all: Shell[]): string {
  const interactive = all.filter((each) => each.command === null);
  return shell.script ?? shell.command ?? (shell.foreground || t.shells.nth(interactive.indexOf(shell) + 1));
}
