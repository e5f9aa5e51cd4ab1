import type { Alert, Run } from "../../protocol";
import type { Sentence } from "../terms";
import { shell } from "./shell";

export const alerts = {
  troubles: {
    worker_hung: () => "This run's worker does not answer. Wait for it, or stop the run and resume it.",
    cli_hung: (agent) => `${agent} does not answer. Wait for it, or stop the run and resume it.`,
    other_version: () => "Another version of Établi started this run. Stop it and resume it to go on.",
  } as Record<NonNullable<Run["trouble"]>, Sentence>,

  alerts: {
    mode_refused: (mode, agent) =>
      `${agent} did not start in ${shell.modes[mode as Run["mode"]].name} mode: this model or your settings rule it out.`,
    box_taken: () => "The next message waits until the terminal’s prompt box is showing and empty.",
    rewind_not_followed: () =>
      "The terminal was rewound, but Établi cannot tell to which message. Send a new message before you move or stop this session, or the rewound turns will come back.",
    not_stored: (file, agent) =>
      `${agent} has not stored part of this conversation, so a resume will not have it. Its disk may be full. ${
        file ? `The text is kept in ${file}.` : "Free some space before you stop this run."
      }`,
    images_unwritten: (why) =>
      `The next message waits, because its images cannot be saved for the terminal (${why}). Free some disk space, or withdraw it.`,
    images_lost: () =>
      "A queued message has lost its images, so the queue is paused. Withdraw it and attach them again, or go on without them.",
    held_back: (files, agent) =>
      `A change to ${files} needs your consent, so ${agent} keeps the settings and skills that it had. To review it, stop this run and resume it.`,
    forgotten: () =>
      "The agent may not remember the start of this conversation: its transcript has a gap that could not be closed. Free some disk space or stop the session’s other run, then resume or fork it again.",
    settings_ignored: (files) =>
      `Claude Code ignores all of ${files}, deny rules included. Correct what is named in parentheses, then stop and resume this run.`,
    cli_says: (words, agent) => `${agent} says: ${words}`,
    not_json: (line, agent) => `${agent} printed something that is not JSON-RPC. It was skipped: ${line}`,
    mode_undone: (_, agent) => `${agent} switched to a mode that Établi does not offer, and was put back.`,
    no_extra_folders: (_, agent) => `${agent} takes no extra folders, so it was given only this run’s own.`,
    effort_dropped: (why) => `The effort that you chose is not used: ${why}.`,
    other_folder: (folder) => `This session began in ${folder}, and now goes on in another folder.`,
    unknown_message: (type, agent) =>
      `${agent} sent a message that Établi does not know (${type}). It was skipped.`,
  } as Record<Alert["code"], (subject: string, agent: string) => string>,
};
