import { useLayoutEffect, useState } from "preact/hooks";
import { useSaved } from "../design/useSaved";
import type { Item, Job } from "../protocol";
import { useRun, useService } from "../service/context";
import { useSend } from "../service/useSend";
import { t } from "../wording/branch";
import { useIsPending } from "./AskAgent";
import { listOf } from "./prompts";

export interface CommitMessage {
  text: string;
  isBeingDrafted: boolean;
  write(text: string): void;
  /** Asks the agent. Its answer goes after what is already written. */
  draft(paths: string[]): void;
  /** Keeps the text until this job has succeeded, so that a failing hook or a reload does not lose it. */
  handTo(job: Job): void;
}

interface Kept {
  text: string;
  job?: string;
}

// Matches an answer that is one fenced block, perhaps after "Here it is:". A block within a longer message is kept.
const FENCED = /^(?:.*:\s+)?(`{3,}).*\n([\s\S]*?)\n\1$/;

/** The agent's last words in the turn of the last such prompt, without the fence that it may have added. */
export function answerTo(prompt: string, thread: Item[]): string | undefined {
  const at = thread.findLastIndex((item) => item.kind === "prompt" && item.text.trim() === prompt);
  const later = at < 0 ? [] : thread.slice(at + 1);
  const next = later.findIndex((item) => item.kind === "prompt" && !item.steered);
  const said = (next < 0 ? later : later.slice(0, next))
    .findLast((item) => item.kind === "text")
    ?.text.trim();
  return said && (FENCED.exec(said)?.[2] ?? said);
}

export function useCommitMessage(latest: Job | undefined): CommitMessage {
  const { store } = useService();
  const { id: run, state } = useRun();
  const [kept, keep] = useSaved<Kept>(store, `commit.${run}`);
  const [asked, setAsked] = useState<{ prompt: string; after?: string } | undefined>(undefined);
  const [send, isPending] = [useSend(), useIsPending(asked?.prompt)];
  const text = kept?.text ?? "";

  const isCommitted = latest?.state === "done" && latest.job === kept?.job;
  useLayoutEffect(() => {
    if (isCommitted) keep(undefined);
  }, [isCommitted]);

  const thread = asked && !isPending ? state.thread.value : [];
  const answer =
    asked && answerTo(asked.prompt, thread.slice(1 + thread.findIndex(({ id }) => id === asked.after)));
  useLayoutEffect(() => {
    if (!answer) return;
    // If the turn was interrupted or failed, its last words are not a commit message.
    if (["done", "asked"].includes(state.run.peek().outcome ?? "done"))
      keep({ text: [text.trim(), answer].filter(Boolean).join("\n\n") });
    setAsked(undefined);
  }, [answer]);

  function draft(paths: string[]): void {
    const prompt = t.branch.prompts.draft(listOf(paths));
    setAsked({ prompt, after: state.thread.peek().at(-1)?.id });
    send(prompt);
  }

  return {
    text,
    isBeingDrafted: isPending,
    write: (text) => keep(text ? { text } : undefined),
    draft,
    handTo: ({ job }) => keep({ text, job }),
  };
}
