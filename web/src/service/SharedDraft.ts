import type { Signal } from "@preact/signals";
import type { Connection } from "./Connection";

const PUSH_MS = 600;
// For this long after a key, the box belongs to whoever is typing in it.
const QUIET_MS = 2000;
const TRIES_KEPT = 8;

/** What this browser knows of the service's copy. Texts are held as fingerprints, since they can be long. */
interface Ledger {
  /** The last text that both had. If the draft differs from it, the draft is the newer. */
  agreed: string;
  /** The texts sent since, which the service may or may not have. */
  tried: string[];
  editedAt: number;
}

function fingerprint(text: string): string {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return `${text.length}.${hash}`;
}

/** For two drafts that were written apart. Nothing of either is lost. */
function joined(theirs: string, ours: string): string {
  if (ours.includes(theirs)) return ours;
  return theirs.includes(ours) ? theirs : `${theirs}\n\n${ours}`;
}

/** Keeps a run's draft the same here and in the service, and so on the person's other devices. */
export class SharedDraft {
  // The ledger is read from storage, where other tabs write too. This copy is for a browser that forbids storage.
  private held: Ledger = { agreed: fingerprint(""), tried: [], editedAt: 0 };
  // The service's copy. Undefined while it could have changed without our hearing of it.
  private heard: string | undefined;
  // Earlier texts of this browser. The service can echo a text after it has acknowledged the next one.
  private past: string[] = [];
  private pushes = 0;
  private pushing: ReturnType<typeof setTimeout> | undefined;
  private listening: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly run: string,
    private readonly connection: Pick<Connection, "store" | "status" | "call" | "stateOf">,
    private readonly draft: Signal<string>,
    private readonly adopt: (text: string) => void,
  ) {
    connection.status.subscribe(() => {
      this.heard = undefined;
    });
  }

  private get ledger(): Ledger {
    return this.connection.store.load<Ledger>(`shared.${this.run}`) ?? this.held;
  }

  private note(change: Partial<Ledger>): void {
    this.past = [...new Set([this.ledger.agreed, ...this.ledger.tried, ...this.past])].slice(
      0,
      2 * TRIES_KEPT,
    );
    this.held = { ...this.ledger, ...change };
    this.connection.store.save(`shared.${this.run}`, this.held);
  }

  /** Whether the service has nothing to learn from this browser. */
  get isSettled(): boolean {
    const { agreed, tried } = this.ledger;
    return tried.length === 0 && agreed === fingerprint(this.draft.peek());
  }

  /** Whether that text came from this browser, or was shown in it. */
  knows(text: string): boolean {
    const { agreed, tried } = this.ledger;
    return [agreed, ...tried, ...this.past].includes(fingerprint(text));
  }

  edited(): void {
    this.note({ editedAt: Date.now() });
    const { agreed, tried } = this.ledger;
    // The first words are pushed without waiting for a pause in typing, since they make the service prepare to wake
    // the run.
    if (this.pushing && agreed === fingerprint("") && tried.length === 0) return;
    clearTimeout(this.pushing);
    this.pushing = setTimeout(() => this.push(), PUSH_MS);
  }

  /** If this fails, the draft stays unsettled, and goes with the next key or connection. */
  async push(): Promise<void> {
    clearTimeout(this.pushing);
    this.pushing = undefined;
    if (this.isSettled || this.connection.status.peek() !== "online") return;
    if (this.heard === undefined) {
      const state = await this.connection.stateOf(this.run).catch(() => undefined);
      if (!state || this.isSettled) return;
      this.heard ??= state.draft ?? "";
    }
    if (!this.knows(this.heard)) this.adopt(joined(this.heard, this.draft.peek()));
    clearTimeout(this.listening);
    const [text, turn] = [this.draft.peek(), ++this.pushes];
    const sent = fingerprint(text);
    this.heard = text;
    this.note({ tried: [...this.ledger.tried, sent].slice(-TRIES_KEPT) });
    this.connection.call({ type: "set_draft", run: this.run, text }).then(
      () => turn === this.pushes && this.note({ agreed: sent, tried: [] }),
      () => {},
    );
  }

  /** Takes the service's copy, unless the box holds something newer. */
  hear(text: string): void {
    this.heard = text;
    clearTimeout(this.listening);
    const wait = Math.min(this.ledger.editedAt + QUIET_MS - Date.now(), QUIET_MS);
    if (wait > 0) this.listening = setTimeout(() => this.hear(text), wait);
    else if (!this.isSettled) this.push();
    else if (text !== this.draft.peek()) {
      this.note({ agreed: fingerprint(text) });
      this.adopt(text);
    }
  }

  /** Forgets the service's copy, which can change unseen once the run is no longer followed. */
  stopListening(): void {
    this.heard = undefined;
    clearTimeout(this.listening);
  }

  /** For a draft that has gone on to another run. */
  abandon(): void {
    clearTimeout(this.pushing);
    this.pushing = undefined;
    this.stopListening();
    this.note({ agreed: fingerprint(""), tried: [] });
    this.adopt("");
  }
}
