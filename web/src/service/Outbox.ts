import { signal } from "@preact/signals";
import { follow, keysFrom, load, loadAll, loadImages, save, saveImages } from "../browser/storage";
import { newUuid } from "../browser/uuid";
import { PENDING_IMAGE_BYTES, type Queued } from "../protocol";
import { t } from "../wording";
import { asFailure, call, Failure, type FailureCode, listen, upload } from "./Connection";
import { clearStrays } from "./forgottenRuns";
import { hasArrived, type Place } from "./hasArrived";
import { checkedImage } from "./images";
import { edits, withEdit } from "./QueueEditor";

export interface Unsent {
  prompt: string;
  text: string;
  images: number;
  at: number;
  place?: Place;
}

const RETRY_MS = 2000;
// The worker may have the message, or soon can. Only the same id can ask again without the risk of a double.
const PASSING: FailureCode[] = ["no_answer", "worker_hung", "shutting_down"];
// These say nothing of an earlier try, whose acknowledgement may have been lost.
const FINAL: FailureCode[] = ["run_ended", "unknown_run", "other_version"];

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

  /** This one, or that of the run which took over from it. */
  private get heir(): Outbox {
    const run = load<string>(`heir.${this.run}`);
    return run ? outboxOf(run).heir : this;
  }

  /** Puts in the box a text that has lost its place. Several tabs can do so, and it is there once. */
  giveBack(text: string): void {
    const { heir } = this;
    const isThere = `\n\n${heir.draft.peek()}\n\n`.includes(`\n\n${text}\n\n`);
    if (text.trim() && !isThere) heir.addToDraft([text]);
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
    const waiting = withEdit(load(`offered.${ended.run}`) ? [] : queue, edits.get(ended.run));
    if (queue.length) save(`offered.${ended.run}`, true);
    if (ended !== this) save(`heir.${ended.run}`, this.run);
    edits.set(ended.run, undefined);
    this.addToDraft([...waiting, ended.draft.peek()]);
    ended.setDraft("");
    await Promise.all([this.attaching, ended.attaching]);
    if (ended.images.peek().length === 0) return;
    await this.setImages([...ended.images.peek(), ...this.images.peek()]);
    await ended.setImages([]);
  }

  send(text: string, images: Blob[], place: Place): void {
    const message = { prompt: newUuid(), text, images: images.length, at: Date.now(), place };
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
      const failure = await this.deliver(message).catch(asFailure);
      if (failure?.code === "offline") break;
      if (failure && PASSING.includes(failure.code)) {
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
      const failure = asFailure(error);
      return FINAL.includes(failure.code) && (await hasArrived(this.run, message)) ? undefined : failure;
    }
  }

  private settle(message: Unsent, failure: Failure | undefined): void {
    if (failure) {
      const { heir } = this;
      this.failure.value = failure;
      this.giveBack(message.text);
      if (message.images)
        heir.setImages([...(this.unsentImages.get(message.prompt) ?? []), ...heir.images.peek()]);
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

const stopListening = listen((event) => {
  if (event.type !== "runs") return;
  stopListening();
  clearStrays(event);
});

// On each new connection, whichever screen is shown.
listen((event) => {
  if (event.type !== "welcome") return;
  const stored = keysFrom("unsent.").map((key) => key.split(".")[1] ?? "");
  for (const run of new Set([...outboxes.keys(), ...stored])) outboxOf(run).deliverAll();
});
