import {
  CAPABILITIES,
  DEFAULT_AGENT,
  DEFAULT_TITLE,
  FIRST_CAPABILITIES,
  MOVES_TO,
  type Open,
  type Run,
  SPLIT_FROM,
  UNTOLD_CAPABILITIES,
} from "../protocol";
import { isDefaultAgent } from "../wording/agents";

export type Capability = Run["capabilities"][number];

type Wish = Pick<Open, "driver" | "terminal" | "agent">;

export function can(run: Run, capability: Capability): boolean {
  return run.capabilities.includes(capability);
}

/** Whether the run that this opens would have the capability. */
export function wouldHave(wish: Wish, capability: Capability): boolean {
  return Boolean(CAPABILITIES[driverOf(wish)]?.includes(capability));
}

/** What to pass to `open`, so that a resume or a fork goes on as the run did, or as it was moved to. */
export function nextDriver(run: Run): string | undefined {
  return run.ending?.reason === "moved" ? MOVES_TO[run.driver] : run.driver;
}

function driverOf({ driver, terminal, agent }: Wish): string {
  return driver ?? (isDefaultAgent(agent) ? (terminal ? "claude-terminal" : "claude-sdk") : "acp");
}

/**
 * An older worker, still live after an upgrade or on another machine, does not name all that it can do.
 * One of the first release tells only whether its run is in a terminal.
 */
export function withCapabilities(run: Run): Run {
  if (run.agent_title) return run;
  const driver = driverOf(run);
  const told = run.capabilities ?? FIRST_CAPABILITIES[driver] ?? [];
  const split = Object.entries(SPLIT_FROM).flatMap(([part, whole]) =>
    told.includes(whole) ? [part as Capability] : [],
  );
  const capabilities = [...told, ...UNTOLD_CAPABILITIES, ...split];
  return { ...run, agent: DEFAULT_AGENT, agent_title: DEFAULT_TITLE, caveats: [], driver, capabilities };
}
