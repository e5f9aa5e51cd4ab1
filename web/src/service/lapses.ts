import type { ServiceEvent } from "../protocol";
import type { Failure } from "./Connection";

/** Whether the event ends the state of things that the failure tells of. */
export function isLapsedBy({ code, subject }: Failure, event: ServiceEvent): boolean {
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
