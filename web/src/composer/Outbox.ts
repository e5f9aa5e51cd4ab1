import { signal } from "@preact/signals";
import { checkedImage } from "../images/formats";
import { PENDING_IMAGE_BYTES, type Queued } from "../protocol";
import { asFailure, call, Failure, listen, upload } from "../service/connection";
import { follow, keysFrom, load, loadAll, loadImages, save, saveImages } from "../service/storage";
import { t } from "../wording";

export interface Unsent {
  prompt: string;
  text: string;
  images: number;
  at: number;
}

const RETRY_MS = 2000;

// Plain HTTP beyond localhost has no crypto.randomUUID.
function newUuid(): string {
  const digits = [...crypto.getRandomValues(new Uint8Array(32))].map((byte) => (byte % 16).toString(16));
  return digits
    .with(12, "4")
    .with(16, "8")
    .join("")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/**
 * What a person has written for one run, until the run has it: the draft, and messages not yet
 * acknowledged. Both survive a reload. A message keeps its id, so sending it again delivers it once.
 */
class Outbox {
  readonly draft = signal("");
  readonly images = signal<Blob[]>([]);
  readonly unsent = signal<Unsent[]>([]);
  readonly failure = signal<Failure | undefined>(undefined);
  /** Settles once every image offered so far is in the draft, or refused. */
  attaching: Promise<void>;
  private readonly unsentImages = new Map<string, Blob[]>();
  private delivering = false;

  constructor(readonly run: string) {
    this.unsent.value = loadAll<Unsent>(`unsent.${run}.`).sort((a, b) => a.at - b.at);
    this.attaching = Promise.resolve();
    // Tabs of one browser share the draft, or each would overwrite the other's.
    follow<string>(`draft.${run}`, (text) => {
      this.draft.value = text ?? "";
    });
    follow<number>(`imagesAt.${run}`, (at) => {
      this.attaching = this.attaching.then(async () => {
        this.images.value = at ? await loadImages(`draft.${run}`) : [];
      });
    });
  }

  setDraft(text: string): void {
    this.draft.value = text;
    save(`draft.${this.run}`, text || undefined);
  }

  async setImages(images: Blob[]): Promise<void> {
    this.images.value = images;
    await saveImages(`draft.${this.run}`, images);
    save(`imagesAt.${this.run}`, images.length ? Date.now() : undefined);
  }

  /** Puts texts before whatever is being written. */
  addToDraft(texts: string[]): void {
    this.setDraft([...texts, this.draft.peek()].filter(Boolean).join("\n\n"));
  }

  /** One that is refused costs only itself. */
  attach(files: File[]): void {
    this.failure.value = undefined;
    for (const file of files) {
      this.attaching = this.attaching
        .then(async () => {
          const image = await checkedImage(file);
          const images = [...this.images.peek(), image];
          if (images.reduce((bytes, each) => bytes + each.size, 0) > PENDING_IMAGE_BYTES) {
            throw new Failure("limit", t.images.tooMany(PENDING_IMAGE_BYTES));
          }
          this.setImages(images);
        })
        .catch((error) => {
          this.failure.value = asFailure(error);
        });
    }
  }

  /** Takes what an ended run never got. Several tabs can ask, and it is done once. */
  async takeOver(ended: Outbox, queue: Queued[]): Promise<void> {
    const waiting = load(`offered.${ended.run}`) ? [] : queue.map((prompt) => prompt.text);
    if (waiting.length) save(`offered.${ended.run}`, true);
    this.addToDraft([...waiting, ended.draft.peek()]);
    ended.setDraft("");
    await Promise.all([this.attaching, ended.attaching]);
    if (ended.images.peek().length === 0) return;
    await this.setImages([...ended.images.peek(), ...this.images.peek()]);
    await ended.setImages([]);
  }

  send(text: string, images: Blob[] = []): void {
    const message = { prompt: newUuid(), text, images: images.length, at: Date.now() };
    this.failure.value = undefined;
    this.unsent.value = [...this.unsent.value, message];
    this.unsentImages.set(message.prompt, images);
    if (images.length) saveImages(this.keyOf(message), images);
    save(this.keyOf(message), message);
    this.deliverAll();
  }

  /** One at a time, so that a message never overtakes the upload of the one before. */
  async deliverAll(): Promise<void> {
    if (this.delivering) return;
    this.delivering = true;
    for (let message = this.unsent.peek()[0]; message; message = this.unsent.peek()[0]) {
      const failure = await this.deliver(message);
      if (failure?.code === "offline") break;
      // The worker may have it. Only the same id can ask again without the risk of a double.
      if (failure?.code === "no_answer" || failure?.code === "worker_hung") {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      } else {
        this.settle(message, failure);
      }
    }
    this.delivering = false;
  }

  private async deliver(message: Unsent): Promise<Failure | undefined> {
    const { prompt, text } = message;
    try {
      const blobs =
        this.unsentImages.get(prompt) ?? (message.images ? await loadImages(this.keyOf(message)) : []);
      this.unsentImages.set(prompt, blobs);
      if (blobs.length < message.images) return new Failure("bad_image", t.images.notKept);
      const images = [];
      for (const blob of blobs) images.push(await upload(blob));
      await call({ type: "send", run: this.run, prompt, text, images });
      return undefined;
    } catch (error) {
      return asFailure(error);
    }
  }

  private settle(message: Unsent, failure: Failure | undefined): void {
    if (failure) {
      this.failure.value = failure;
      // Another tab may have been refused the same message.
      if (!this.draft.peek().startsWith(message.text)) this.addToDraft([message.text]);
      if (message.images)
        this.setImages([...(this.unsentImages.get(message.prompt) ?? []), ...this.images.peek()]);
    }
    this.unsent.value = this.unsent.value.filter((other) => other !== message);
    this.unsentImages.delete(message.prompt);
    save(this.keyOf(message), undefined);
    if (message.images) saveImages(this.keyOf(message), []);
  }

  // One key each, so that two tabs never overwrite one another's.
  private keyOf(message: Unsent): string {
    return `unsent.${this.run}.${message.prompt}`;
  }
}

export type { Outbox };

const outboxes = new Map<string, Outbox>();

export function outboxOf(run: string): Outbox {
  const outbox = outboxes.get(run) ?? new Outbox(run);
  outboxes.set(run, outbox);
  return outbox;
}

// On each new connection, whichever screen is shown.
listen((event) => {
  if (event.type !== "welcome") return;
  const stored = keysFrom("unsent.").map((key) => key.split(".")[1] ?? "");
  for (const run of new Set([...outboxes.keys(), ...stored])) outboxOf(run).deliverAll();
});
