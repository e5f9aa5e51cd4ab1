import type { Problem } from "../../protocol";
import type { Sentence } from "../terms";
import { count } from "./figures";

export type Sentences = Record<Problem["code"] | "offline" | "too_old", Sentence>;

/** What can befall a message or an answer, which must be told even while the service is away. */
export const failures = {
  failures: {
    offline: (machine: string) =>
      `Not sent: ${machine || "the service"} could not be reached. Try again once it is back.`,
    too_old: (machine: string) =>
      `The Établi on ${machine} is too old for this. Upgrade it in Settings, under Machines.`,
    bad_message: (why) => `The service did not understand: ${why}.`,
    limit: (which) => `Over a limit: ${which}.`,
    too_many_runs: (most) =>
      `The limit of ${count(Number(most), "live run")} is reached. Stop one to make room.`,
    shutting_down: () => "The service is shutting down or reloading. Try again in a moment.",
    state_unwritable: (why) => `Établi cannot write to its state folder: ${why}.`,
    unknown_run: () => "This run is gone.",
    run_ended: () => "This run has ended.",
    run_archived: () => "This run is archived. Bring it back to go on.",
    run_replaced: () => "This run goes on under another address.",
    bad_file: (why) => `The file is refused: ${why}.`,
    over_budget: () => "The run has reached its spending cap. Raise the cap to go on.",
    no_answer: () => "The run's worker did not answer. If it recovers, it may still do this.",
    worker_hung: () => "The run's worker does not answer, so this was not done.",
    session_elsewhere: (pid) =>
      `Another Claude Code (process ${pid}) has this session, and it can have one writer only.`,
    empty_message: () => "The message is empty.",
    bad_image: (why) => `The image is refused: ${why}.`,
    already_sent: () => "Too late: that message has already left the queue, as it was.",
    unknown_request: () => "This run never had that request.",
    bad_answer: (why) => `The answer does not fit the request: ${why}.`,
    cli_refused: (why) => `Claude Code refused: ${why}`,
    not_delivered: () => "The service was stopped as it sent the message, which may not have arrived.",
    machine_unreachable: (name) => `${name} is out of reach. Établi keeps trying.`,
    link_lost: (name) => `The link to ${name} was cut. Check the network, and that the machine is on.`,
    link_stalled: (name) => `${name} does not answer. Check the network, and that the machine is awake.`,
    internal: (what) => `Établi met an error of its own: ${what}`,
  } satisfies Partial<Sentences>,
};
