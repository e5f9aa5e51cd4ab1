import { signal, untracked } from "@preact/signals";
import type { Store } from "../browser/storage";
import { newUuid } from "../browser/uuid";
import type { HeldMessage } from "../protocol";
import { t } from "../wording";
import { Attachments, upload } from "./Attachments";
import { asFailure, Failure, type FailureCode } from "./Failure";
import type { Holdable } from "./Held";
import { hasArrived, type Place, type Unsent } from "./hasArrived";
import { QueueEditor } from "./QueueEditor";
import { SharedDraft } from "./SharedDraft";

/** A message as it is stored. Its `images` counts its files too. */
type Message = Unsent & { steer?: boolean };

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
  readonly unsent = signal<Message[]>([]);
  readonly failure = signal<Failure | undefined>(undefined);
  readonly attachments: Attachments;
  readonly shared: SharedDraft;
  readonly editor: QueueEditor;
  private readonly store: Store;
  private readonly unsentImages = new Map<string, Blob[]>();
  private delivering = false;
  /**
   * Whether the hub took the last message. Its list of held messages can arrive after its reply, too late for the
   * next.
   */
  private hasHandedOver = false;

  constructor(
    readonly run: string,
    private readonly connection: Holdable,
    private readonly outboxOf: (run: string) => Outbox,
  ) {
    this.store = connection.store;
    this.editor = new QueueEditor(run, connection);
    this.unsent.value = this.store.loadAll<Unsent>(`unsent.${run}.`).sort((a, b) => a.at - b.at);
    // Tabs of one browser share the draft, or each would overwrite the other's.
    this.store.follow<string>(`draft.${run}`, (text) => {
      this.draft.value = text ?? "";
    });
    this.shared = new SharedDraft(run, connection, this.draft, (text) => this.keepDraft(text));
    this.attachments = new Attachments(connection, run, this.failure);
  }

  /** Whether the message box holds words or attachments. */
  get hasDraft(): boolean {
    return Boolean(this.draft.peek().trim()) || this.attachments.all.peek().length > 0;
  }

  setDraft(text: string): void {
    this.shared.edited();
    this.keepDraft(text);
  }

  private keepDraft(text: string): void {
    this.draft.value = text;
    this.store.save(`draft.${this.run}`, text || undefined);
  }

  /** Puts texts before whatever is being written. */
  addToDraft(texts: string[]): void {
    this.setDraft([...texts, this.draft.peek()].filter(Boolean).join("\n\n"));
  }

  /** Puts a review comment after whatever is being written. */
  addComment(comment: string): void {
    this.setDraft([this.draft.peek().trimEnd(), comment].filter(Boolean).join("\n\n"));
  }

  /** Adds a comment that was being written when the first release's page was closed. */
  recoverComment(): void {
    const comment = this.store.load<string>(`comment.${this.run}`);
    if (comment) this.addComment(comment);
    this.store.save(`comment.${this.run}`, undefined);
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

  /**
   * Moves what this browser holds for an ended run into this one, once, even if several tabs do this. The
   * service itself gives a successor the queue, and the draft as far as it knew it.
   */
  async takeOver(ended: Outbox): Promise<void> {
    if (ended === this) return;
    this.store.save(`heir.${ended.run}`, this.run);
    const state = await this.connection.stateOf(this.run).catch(() => undefined);
    const [inherited, left, edit] = [state?.draft ?? "", ended.draft.peek(), ended.editor.edit.peek()];
    const isPassedOn = state !== undefined && state.run.work !== this.run && ended.shared.isSettled;
    if (state) this.shared.hear(inherited);
    if (!isPassedOn && this.draft.peek() === inherited && ended.shared.knows(inherited)) this.setDraft(left);
    else if (!isPassedOn) this.giveBack(left);
    ended.shared.abandon();
    if (edit) this.editor.setEdit(edit);
    ended.editor.setEdit(undefined);
    await Promise.all([this.attachments.ready, ended.attachments.ready]);
    const attached = ended.attachments.all.peek();
    if (attached.length === 0) return;
    await Promise.all([
      this.attachments.set([...attached, ...this.attachments.all.peek()]),
      ended.attachments.set([]),
    ]);
  }

  send(text: string, images: Blob[], place: Place, steer = false): void {
    const message = { prompt: newUuid(), text, images: images.length, at: Date.now(), place, steer };
    this.failure.value = undefined;
    this.unsent.value = [...this.unsent.value, message];
    this.unsentImages.set(message.prompt, images);
    if (images.length) this.store.saveImages(this.keyOf(message), images);
    this.store.save(this.keyOf(message), message);
    this.deliverAll();
  }

  /** Sends the messages one at a time, so that a message never overtakes the upload of the one before. */
  async deliverAll(): Promise<void> {
    // The emptied draft is pushed first. Otherwise the service could keep the sent text as a draft.
    this.shared.push();
    if (this.delivering) return;
    this.delivering = true;
    for (let message = this.unsent.peek()[0]; message; message = this.unsent.peek()[0]) {
      const failure = await this.deliverOrHandOver(message).catch(asFailure);
      if (failure?.code === "offline") break;
      if (failure && TEMPORARY.includes(failure.code)) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      } else {
        this.settle(message, failure);
      }
    }
    this.delivering = this.hasHandedOver = false;
  }

  /** Puts a message that the hub holds back in the box, unless it has already left. */
  async takeBack({ id, text }: HeldMessage): Promise<void> {
    try {
      await this.connection.held.dismiss(id);
      this.giveBack(text);
    } catch (error) {
      this.failure.value = asFailure(error);
    }
  }

  /**
   * Gives a text to the hub if the machine is out of reach, or if the hub still holds earlier ones, to keep their
   * order.
   */
  private async deliverOrHandOver(message: Message): Promise<Failure | undefined> {
    const { held, machine, status } = this.connection;
    if (!machine) return this.deliver(message);
    if (!this.hasHandedOver && untracked(() => held.messagesFor(this.run)).length === 0) {
      const failure = await this.deliver(message).catch(asFailure);
      if (failure?.code !== "offline" || !held.standsInFor(this.connection)) return failure;
    }
    const { prompt, text, steer, images } = message;
    const hold = { type: "hold_message", machine, run: this.run, prompt, text, steer } as const;
    this.hasHandedOver = !images && (await held.hub.call(hold).then(Boolean, () => false));
    // A message that the hub did not take stays here. It is retried when the machine is back, or after the held ones.
    return this.hasHandedOver ? undefined : new Failure(status.peek() === "online" ? "no_answer" : "offline");
  }

  private async deliver(message: Message): Promise<Failure | undefined> {
    const { prompt, text, steer } = message;
    try {
      const blobs =
        this.unsentImages.get(prompt) ??
        (message.images ? await this.store.loadImages(this.keyOf(message)) : []);
      this.unsentImages.set(prompt, blobs);
      if (blobs.length < message.images) return new Failure("bad_image", t.images.notKept);
      // With nothing to wait for, the message leaves before the page is drawn again.
      const cited = blobs.length ? await upload(this.connection, blobs) : {};
      const reply = this.connection.call({ type: "send", run: this.run, prompt, text, steer, ...cited });
      // The sooner a stalled link is noticed, the sooner the hub has the message, and the tab can be closed.
      if (this.connection.machine) this.connection.check();
      await reply;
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
        latest.attachments.set([
          ...(this.unsentImages.get(message.prompt) ?? []),
          ...latest.attachments.all.peek(),
        ]);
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
