import type { Run } from "../protocol";

export function can(run: Run, capability: Run["capabilities"][number]): boolean {
  return run.capabilities.includes(capability);
}

/** A worker of the first release, still live after an upgrade, tells only whether its run is in a terminal. */
export function withCapabilities(run: Run): Run {
  if (run.capabilities) return run;
  if (run.terminal) return { ...run, capabilities: ["screen", "own_trust"] };
  return { ...run, capabilities: ["listings", "stop_command", "restore_files", "prompt_ids"] };
}
