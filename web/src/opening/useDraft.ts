import { newUuid } from "../browser/uuid";
import { useSavedFields } from "../design/useSaved";
import type { Place, Rival } from "../protocol";
import { Attachments } from "../service/Attachments";
import type { Connection } from "../service/Connection";
import { useHub } from "../service/context";
import type { Choices } from "./choices";

const KEY = "newRun";

// An `Attachments` never stops listening to the browser's storage, so each service reuses one.
const attached = new WeakMap<Connection, Attachments>();

/** All that is in the box, except variables: their values can be secrets, so they are never stored. */
export interface Draft {
  folder: string;
  /** A name, `ANY_MACHINE`, or none for the hub. */
  machine?: string | null;
  text: string;
  picked: Choices;
  /** The other runs that the prompt is to start. */
  rivals: Rival[];
  extraFolders: string;
  /** The last try, whose reply may have been lost. */
  tried?: Try;
}

interface Try {
  prompt: string;
  wish: string;
  /** The machine and folder of that try. A retry must go there too, or it could start a second run elsewhere. */
  place?: Where;
}

export type Where = Pick<Place, "machine" | "folder">;

export interface DraftState {
  draft: Draft;
  attachments: Attachments;
  change(fields: Partial<Draft>): void;
  /**
   * Gives the prompt's id and place. An unchanged form gets those of its last try, so that a retry starts no second
   * run.
   */
  tryFor(wish: unknown, findPlace: () => Promise<Where>): Promise<Try>;
  /** Keeps only the folder and its machine, for the next run. */
  clear(): void;
}

/** The new run that is being written. It survives a reload, and leaving the screen. */
export function useDraft(): DraftState {
  const service = useHub();
  const { store } = service;
  const attachments = attached.get(service) ?? new Attachments(service, KEY);
  attached.set(service, attachments);
  const empty = { folder: "", text: "", picked: {}, rivals: [], extraFolders: "", tried: undefined };
  const [draft, change, latest] = useSavedFields<Draft>(store, KEY, () => ({
    ...empty,
    ...store.load<Draft>(KEY),
  }));
  async function tryFor(described: unknown, findPlace: () => Promise<Where>): Promise<Try> {
    const [{ tried: last }, wish] = [latest(), JSON.stringify(described)];
    const tried = last?.wish === wish ? last : { prompt: newUuid(), wish, place: await findPlace() };
    change({ tried });
    return tried;
  }

  function clear(): void {
    change({ ...empty, folder: latest().folder });
    attachments.failure.value = undefined;
    attachments.set([]);
  }

  return { draft, attachments, change, tryFor, clear };
}
