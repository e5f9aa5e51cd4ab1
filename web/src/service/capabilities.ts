import { CAPABILITIES, FIRST_CAPABILITIES, MOVES_TO, type Open, type Run } from "../protocol";

type Capability = Run["capabilities"][number];

export function can(run: Run, capability: Capability): boolean {
  return run.capabilities.includes(capability);
}

/** Whether the run that this opens would have the capability. */
export function wouldHave(wish: Pick<Open, "driver" | "terminal">, capability: Capability): boolean {
  return Boolean(CAPABILITIES[driverOf(wish)]?.includes(capability));
}

/** What to pass to `open`, so that a resume or a fork goes on as the run did, or as it was moved to. */
export function nextDriver(run: Run): string | undefined {
  return run.ending?.reason === "moved" ? MOVES_TO[run.driver] : run.driver;
}

function driverOf({ driver, terminal }: Pick<Open, "driver" | "terminal">): string {
  return driver ?? (terminal ? "claude-terminal" : "claude-sdk");
}

/** A worker of the first release, still live after an upgrade, tells only whether its run is in a terminal. */
export function withCapabilities(run: Run): Run {
  const driver = driverOf(run);
  return run.capabilities ? run : { ...run, driver, capabilities: FIRST_CAPABILITIES[driver] ?? [] };
}
