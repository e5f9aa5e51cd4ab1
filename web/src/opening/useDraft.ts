import { useRef, useState } from "preact/hooks";
import { newUuid } from "../browser/uuid";
import { Attachments } from "../service/Attachments";
import type { Connection } from "../service/Connection";
import { useService } from "../service/context";
import type { Choices } from "./choices";

const KEY = "newRun";

// Each follows the browser's storage for good, so a service has only one.
const attached = new WeakMap<Connection, Attachments>();

/** All that is in the box, except variables: their values can be secrets, so they are never stored. */
export interface Draft {
  folder: string;
  text: string;
  picked: Choices;
  extraFolders: string;
  /** The last try, whose reply may have been lost. */
  tried?: { prompt: string; wish: string };
}

interface DraftState {
  draft: Draft;
  attachments: Attachments;
  change(fields: Partial<Draft>): void;
  /** The same id for the same wish, so that a second try finds the run that the first one started. */
  promptFor(wish: unknown): string;
  /** Keeps only the folder, for the next run. */
  clear(): void;
}

/** The new run that is being written. It survives a reload, and leaving the screen. */
export function useDraft(): DraftState {
  const service = useService();
  const { store } = service;
  const attachments = attached.get(service) ?? new Attachments(service, KEY);
  attached.set(service, attachments);
  const empty = { folder: "", text: "", picked: {}, extraFolders: "", tried: undefined };
  const [draft, show] = useState<Draft>(() => ({ ...empty, ...store.load<Draft>(KEY) }));
  // A change can come after an await, when `draft` is out of date.
  const latest = useRef(draft);

  function change(fields: Partial<Draft>): void {
    latest.current = { ...latest.current, ...fields };
    store.save(KEY, latest.current);
    show(latest.current);
  }

  function promptFor(described: unknown): string {
    const [{ tried }, wish] = [latest.current, JSON.stringify(described)];
    const prompt = tried?.wish === wish ? tried.prompt : newUuid();
    change({ tried: { prompt, wish } });
    return prompt;
  }

  function clear(): void {
    change({ ...empty, folder: latest.current.folder });
    attachments.failure.value = undefined;
    attachments.set([]);
  }

  return { draft, attachments, change, promptFor, clear };
}
