import { signal } from "@preact/signals";
import type { Store } from "../browser/storage";
import { newUuid } from "../browser/uuid";
import { PENDING_IMAGE_BYTES, type Queued } from "../protocol";
import { t } from "../wording";
import type { Connection } from "./Connection";
import { asFailure, Failure, type FailureCode } from "./Failure";
import { hasArrived, type Place, type Unsent } from "./hasArrived";
import { checkedImage } from "./images";
import { QueueEditor } from "./QueueEditor";

const RETRY_MS = 2000;
// After these failures the message is sent again. It keeps its id, so a worker that has it ignores the copy.
const TEMPORARY: FailureCode[] = ["no_answer", "worker_hung", "shutting_down"];
// After these the message is looked for, since an earlier try may have arrived and lost its acknowledgement.
const FINAL: FailureCode[] = ["run_ended", "unknown_run", "other_version"];

/**
 * What a person has written for one run, until the run has it: the draft, and messages not yet
 * acknowledged. Both survive a reload. A message keeps its id, so sending it again delivers it once.
 */
export class Outbox {
  readonly draft = signal("");
  readonly images = signal<Blob[]>([]);
  readonly unsent = signal<Unsent[]>([]);
  readonly failure = signal<Failure | undefined>(undefined);
  /** Settles once every image offered so far is in the draft, or refused. */
  attaching = Promise.resolve();
  readonly editor: QueueEditor;
  private readonly store: Store;
  private readonly unsentImages = new Map<string, Blob[]>();
  private delivering = false;

  constructor(
    readonly run: string,
    private readonly connection: Connection,
    private readonly outboxOf: (run: string) => Outbox,
  ) {
    this.store = connection.store;
    this.editor = new QueueEditor(run, connection);
    this.unsent.value = this.store.loadAll<Unsent>(`unsent.${run}.`).sort((a, b) => a.at - b.at);
    // Tabs of one browser share the draft, or each would overwrite the other's.
    this.store.follow<string>(`draft.${run}`, (text) => {
      this.draft.value = text ?? "";
    });
    this.store.follow<number>(`imagesAt.${run}`, (at) => {
      this.attaching = this.attaching.then(async () => {
        this.images.value = at ? await this.store.loadImages(`draft.${run}`) : [];
      });
    });
  }

  setDraft(text: string): void {
    this.draft.value = text;
    this.store.save(`draft.${this.run}`, text || undefined);
  }

  async setImages(images: Blob[]): Promise<void> {
    this.images.value = images;
    await this.store.saveImages(`draft.${this.run}`, images);
    this.store.save(`imagesAt.${this.run}`, images.length ? Date.now() : undefined);
  }

  /** Puts texts before whatever is being written. */
  addToDraft(texts: string[]): void {
    this.setDraft([...texts, this.draft.peek()].filter(Boolean).join("\n\n"));
  }

  /** Puts a review comment after whatever is being written. */
  addComment(comment: string): void {
    this.setDraft([this.draft.peek().trimEnd(), comment].filter(Boolean).join("\n\n"));
  }

  /** Stores the review comment that is being written, as it would read in the message. */
  keepUnfinishedComment(comment: string | undefined): void {
    this.store.save(`comment.${this.run}`, comment);
  }

  /** Adds a comment that a reload or a closed tab cut short. */
  recoverComment(): void {
    const comment = this.store.load<string>(`comment.${this.run}`);
    if (comment) this.addComment(comment);
    this.keepUnfinishedComment(undefined);
  }

  /** The outbox of the last run that took over from this one, or else this outbox. */
  private get latest(): Outbox {
    const run = this.store.load<string>(`heir.${this.run}`);
    return run ? this.outboxOf(run).latest : this;
  }

  /** Returns a text that could not be sent to the message box. It is added once, even if several tabs do this. */
  giveBack(text: string): void {
    const { latest } = this;
    const isThere = `\n\n${latest.draft.peek()}\n\n`.includes(`\n\n${text}\n\n`);
    if (text.trim() && !isThere) latest.addToDraft([text]);
  }

  /** Adds images to the draft. A file that is refused does not stop the others. */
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

  /** Moves the queue and the draft of an ended run into this draft, once, even if several tabs do this. */
  async takeOver(ended: Outbox, queue: Queued[]): Promise<void> {
    const waiting = ended.editor.textsOf(this.store.load(`offered.${ended.run}`) ? [] : queue);
    if (queue.length) this.store.save(`offered.${ended.run}`, true);
    if (ended !== this) this.store.save(`heir.${ended.run}`, this.run);
    ended.editor.setEdit(undefined);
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
    if (images.length) this.store.saveImages(this.keyOf(message), images);
    this.store.save(this.keyOf(message), message);
    this.deliverAll();
  }

  /** Sends the messages one at a time, so that a message never overtakes the upload of the one before. */
  async deliverAll(): Promise<void> {
    if (this.delivering) return;
    this.delivering = true;
    for (let message = this.unsent.peek()[0]; message; message = this.unsent.peek()[0]) {
      const failure = await this.deliver(message).catch(asFailure);
      if (failure?.code === "offline") break;
      if (failure && TEMPORARY.includes(failure.code)) {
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
        this.unsentImages.get(prompt) ??
        (message.images ? await this.store.loadImages(this.keyOf(message)) : []);
      this.unsentImages.set(prompt, blobs);
      if (blobs.length < message.images) return new Failure("bad_image", t.images.notKept);
      const images = [];
      for (const blob of blobs) images.push(await this.connection.upload(blob));
      await this.connection.call({ type: "send", run: this.run, prompt, text, images });
      return undefined;
    } catch (error) {
      const failure = asFailure(error);
      return FINAL.includes(failure.code) && (await hasArrived(this.connection, this.run, message))
        ? undefined
        : failure;
    }
  }

  private settle(message: Unsent, failure: Failure | undefined): void {
    if (failure) {
      const { latest } = this;
      this.failure.value = failure;
      this.giveBack(message.text);
      if (message.images)
        latest.setImages([...(this.unsentImages.get(message.prompt) ?? []), ...latest.images.peek()]);
    }
    this.unsent.value = this.unsent.value.filter((other) => other !== message);
    this.unsentImages.delete(message.prompt);
    this.store.save(this.keyOf(message), undefined);
    if (message.images) this.store.saveImages(this.keyOf(message), []);
  }

  // Each message has its own key, so that two tabs never overwrite each other's.
  private keyOf(message: Unsent): string {
    return `unsent.${this.run}.${message.prompt}`;
  }
}
