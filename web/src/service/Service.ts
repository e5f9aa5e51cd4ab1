import { signal } from "@preact/signals";
import { placeAddress, replayAddress, runAddress } from "../browser/routing";
import type { Run, Shell } from "../protocol";
import { Answers } from "./Answers";
import { Connection } from "./Connection";
import { clearForgottenRuns } from "./forgottenRuns";
import type { Held } from "./Held";
import { Outbox } from "./Outbox";
import { rescueOrphanedDrafts } from "./orphanedDrafts";
import type { Reading } from "./Reading";
import { RunFeeds } from "./RunFeed";
import { RunListing } from "./RunListing";
import { ScheduleList } from "./ScheduleList";

/** One machine's service: the connection to it, and all that the page holds about it. Components get it by `useService`. */
export abstract class Service extends Connection {
  abstract readonly held: Held;
  /** The runs of this machine alone. The hub fills it. */
  readonly listing = new RunListing();
  /** Undefined until the hub has sent the list. */
  readonly runList = this.listing.byLife;
  /** The shells of every run. Undefined until the service has sent them. */
  readonly shells = signal<Shell[] | undefined>(undefined);
  readonly schedules = new ScheduleList();
  readonly feeds = new RunFeeds(this, this.listing);
  readonly answers: Answers = new Answers(this, (run, text) => this.outboxOf(run).giveBack(text));
  /** Where the reader is in each background command's output, so that its dialog opens there again. */
  readonly readings = new Map<string, Reading>();
  private catchingUp: Promise<unknown> | undefined;
  private readonly outboxes = new Map<string, Outbox>();

  override connect(): void {
    rescueOrphanedDrafts(this.answers, this.runList);
    this.listen((event) => {
      if (event.type === "welcome") this.catchUp();
      if (event.type === "shells") this.shells.value = event.shells;
      if (event.type === "schedules") this.schedules.receive(event);
    });
    super.connect();
  }

  readonly outboxOf = (run: string): Outbox => {
    const outbox = this.outboxes.get(run) ?? new Outbox(run, this, this.outboxOf);
    this.outboxes.set(run, outbox);
    return outbox;
  };

  /** Puts what an ended run never sent in the message box of its successor. Nothing is replayed unasked. */
  readonly offerBack = async (ended: string, to: Run): Promise<void> => {
    await this.outboxOf(to.run).takeOver(this.outboxOf(ended));
  };

  readonly withoutTilde = (path: string): string => {
    const { home } = this;
    return home && path.startsWith("~/") ? home + path.slice(1) : path;
  };

  /** Shortens a path that lies in the home folder of the service's user. */
  readonly withTilde = (path: string): string => shortened(path, this.home);

  // A machine does not know the name that the hub has for it, so these add it to the address.
  readonly runAddress: typeof runAddress = (run) => runAddress({ ...run, machine: this.machine });
  readonly replayAddress: typeof replayAddress = (session, at) =>
    replayAddress(session, { ...at, machine: this.machine });
  readonly placeAddress: typeof placeAddress = (place, query) =>
    placeAddress(place, { ...query, machine: this.machine });

  /** Waits for the shells and the schedules, which a socket that has just been opened does not have yet. */
  async caughtUp(): Promise<void> {
    await this.call({ type: "ping" });
    await this.catchingUp;
  }

  protected get home(): string | undefined {
    return this.welcome.value?.home;
  }

  /** Takes this machine's rows from those of all. Its list stands still while only other machines' rows change. */
  takeRows(all: Run[]): void {
    const [own, before] = [
      all.filter((run) => (run.machine ?? null) === this.machine),
      this.listing.runs.peek(),
    ];
    if (!before) clearForgottenRuns(this.store, own);
    if (before?.length !== own.length || own.some((run, index) => run !== before[index]))
      this.listing.runs.value = own;
  }

  /** On each new connection, sends all that was waiting for one, whichever screen is shown. */
  protected catchUp(): void {
    this.catchingUp = Promise.allSettled([
      this.call({ type: "watch_shells" }),
      this.call({ type: "watch_schedules" }),
    ]);
    this.deliverUnsent();
  }

  protected deliverUnsent(): void {
    const stored = this.store.keysFrom("unsent.").map((key) => key.split(".")[1] ?? "");
    for (const run of new Set([...this.outboxes.keys(), ...stored])) this.outboxOf(run).deliverAll();
    this.answers.deliverUnsent();
  }
}

export function shortened(path: string, home: string | null | undefined): string {
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
