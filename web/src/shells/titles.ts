import type { Shell } from "../protocol";
import { t } from "../wording/shells";

/** A shell's title: what it is running, or at a prompt its number among the interactive shells. */
export function titleOf(shell: Shell, all: Shell[]): string {
  const interactive = all.filter((each) => each.command === null);
  return shell.script ?? shell.command ?? (shell.foreground || t.shells.nth(interactive.indexOf(shell) + 1));
}
