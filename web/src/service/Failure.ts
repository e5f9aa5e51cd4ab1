import type { Power, Problem, Run, ServiceEvent } from "../protocol";

export type FailureCode = Problem["code"] | "offline" | "too_old";

/** Why a command failed: the service refused it, or could not be reached. */
export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    readonly subject = "",
    readonly powers: Power[] = [],
  ) {
    super(code);
  }
}

export function asFailure(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure("internal", String(error));
}

/** Whether the event, with the runs that are `live` after it, shows that the cause of the failure has gone. */
export function isResolvedBy({ code, subject }: Failure, event: ServiceEvent, live: Run[]): boolean {
  const isNews = event.type === "listing" || event.type === "listing_changed";
  switch (code) {
    case "offline":
    case "shutting_down":
      return event.type === "welcome";
    case "too_many_runs":
      return isNews && live.length < Number(subject);
    case "no_answer":
    case "worker_hung":
    case "other_version":
      return isNews && !live.some(({ run, trouble }) => run === subject && trouble);
    default:
      return false;
  }
}
