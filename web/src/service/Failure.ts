import type { Power, Problem, ServiceEvent } from "../protocol";

export type FailureCode = Problem["code"] | "offline";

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

/** Whether the event shows that the cause of the failure has gone. */
export function isResolvedBy({ code, subject }: Failure, event: ServiceEvent): boolean {
  switch (code) {
    case "offline":
    case "shutting_down":
      return event.type === "welcome";
    case "too_many_runs":
      return event.type === "runs" && event.runs.length < Number(subject);
    case "no_answer":
    case "worker_hung":
    case "other_version":
      return event.type === "runs" && !event.runs.some(({ run, trouble }) => run === subject && trouble);
    default:
      return false;
  }
}
